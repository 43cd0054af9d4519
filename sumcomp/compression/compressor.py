"""Sentences in, scored and guarded cuts out."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from sumcomp.compression.analysis import Analysis, Settings
from sumcomp.compression.decoder import Constraint
from sumcomp.compression.features import TABLE_BITS, extract
from sumcomp.compression.forest import Forest
from sumcomp.compression.guards import Guards, guard_constraints
from sumcomp.compression.identifiers import unbroken
from sumcomp.jit import compile_from_now_on
from sumcomp.storage import damaged, load_part, save_part
from sumcomp.syntax.parser import Parsed, Parser, TreeSource
from sumcomp.syntax.shape import ratio_weights
from sumcomp.syntax.tree import Tree
from sumcomp.text.model import Sentence

PART = "rewrites"
BATCH_SENTENCES = 32  # small, so that scoring overlaps with the encoder's threads
INTERPRETED_WORDS = 150  # more than this is quicker with compiled loops


class RewriteScorer(Protocol):
    """What the decoder needs from a model: a score for each edge of each forest."""

    settings: Settings

    def score(self, forests: Sequence[Forest], dense: "Dense") -> list[np.ndarray]: ...


Dense = Sequence[tuple[np.ndarray, np.ndarray]] | None


@dataclass
class RewriteModel:
    """Trained weights of the log-linear model, scored in numpy."""

    settings: Settings
    table: np.ndarray
    projection: np.ndarray
    record: dict[str, Any] = field(default_factory=dict)  # config, data and dev scores

    def __post_init__(self) -> None:
        # Half precision is what is saved, and its sums in float64 are exact in any order.
        self.table = self.table.astype(np.float16).astype(np.float64).reshape(1 << TABLE_BITS, 2)

    @classmethod
    def load(cls, folder: Path) -> "RewriteModel":
        description, weights = load_part(folder, PART)
        try:
            settings = Settings(**description["settings"])
            return cls(settings, weights["table"], weights["projection"], description["record"])
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(folder, PART, error) from error

    def save(self, folder: Path) -> None:
        weights = {"table": self.table.astype(np.float16), "projection": self.projection}
        save_part(folder, PART, {"settings": asdict(self.settings), "record": self.record}, weights)

    def score(self, forests: Sequence[Forest], dense: Dense) -> list[np.ndarray]:
        scores = extract(forests, dense).edge_scores(self.table, self.projection)
        parts = np.split(
            scores, np.cumsum([len(forest.edges) for forest in forests[:-1]], dtype=int)
        )
        if self.settings.dense and not self.settings.local:
            return parts  # one constant for the whole tree changes no choice
        import torch

        from sumcomp.compression.maxent import Partition

        partition = Partition(forests, self.settings.local, torch.device("cpu"))
        scores[:] = partition.normalise(torch.from_numpy(scores)).numpy()
        return parts


def dense_inputs(parsed: Parsed, ratio: float | None) -> tuple[np.ndarray, np.ndarray]:
    """The keep logits for this share of the words, and the vectors that they were read from."""
    return (parsed.logits * ratio_weights(ratio)).sum(axis=1), parsed.features


class Compressor:
    """The bundled encoder with a rewrite model. `trees` replaces the encoder's own parses."""

    def __init__(
        self, parser: Parser, model: RewriteScorer, trees: TreeSource | None = None
    ) -> None:
        self.parser, self.model, self.trees = parser, model, trees
        self.word_vectors = parser.word_vectors

    def _stream(self, sentences: Sequence[Sequence[str]]) -> Iterator[tuple[int, Parsed]]:
        if sum(map(len, sentences)) > INTERPRETED_WORDS:
            compile_from_now_on()
        trees = self.trees.parse(sentences) if self.trees and sentences else None
        for place, parsed in self.parser.stream(sentences):
            yield place, parsed._replace(tree=trees[place]) if trees else parsed

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        return (self.trees or self.parser).parse(sentences)

    def analyse(
        self,
        sentences: Sequence[Sentence],
        *,
        guards: bool = True,
        ratio: float | Sequence[float | None] | None = None,
    ) -> list[Analysis]:
        """`ratio` is roughly the share that the caller means to keep, of all or of each."""
        ratios = ratio if isinstance(ratio, Sequence) else [ratio] * len(sentences)
        analyses: dict[int, Analysis] = {}
        stream = self._stream([sentence.words for sentence in sentences])
        while batch := dict(islice(stream, BATCH_SENTENCES)):
            done = self.analyse_parsed(
                list(batch.values()),
                [ratios[place] for place in batch],
                guards=guards,
                fixed=[unbroken(sentences[place]) for place in batch],
            )
            analyses.update(zip(batch, done, strict=True))
        return [analyses[place] for place in range(len(sentences))]

    def analyse_parsed(
        self,
        parses: Sequence[Parsed],
        ratios: Sequence[float | None],
        *,
        guards: bool = True,
        fixed: Sequence[list[Constraint]] = (),
    ) -> list[Analysis]:
        """`fixed` holds each sentence's constraints that apply with or without the guards."""
        if not parses:
            return []
        settings = self.model.settings
        forests = [Forest(parsed.tree) for parsed in parses]
        dense = [dense_inputs(parsed, ratio) for parsed, ratio in zip(parses, ratios, strict=True)]
        scores = self.model.score(forests, dense if settings.dense else None)
        analyses = []
        for place, forest in enumerate(forests):
            rules = guard_constraints(forest.tree) if guards else Guards([], [])
            rules.meaning.extend(fixed[place] if fixed else ())
            analyses.append(Analysis(forest, scores[place], dense[place][0], settings, rules))
        return analyses
