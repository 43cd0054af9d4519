"""Sentences in, scored and guarded cuts out."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from sumcomp.compression.cut import Cut
from sumcomp.compression.decoder import Decoder, TangledConstraintsError, by_alpha
from sumcomp.compression.features import TABLE_BITS, extract
from sumcomp.compression.forest import Forest
from sumcomp.compression.guards import guard_constraints, simplified
from sumcomp.jit import compile_from_now_on
from sumcomp.storage import damaged, load_part, save_part
from sumcomp.syntax.parser import Parsed, Parser, TreeSource
from sumcomp.syntax.shape import ratio_weights
from sumcomp.syntax.tree import Tree
from sumcomp.text.model import Sentence

PART = "rewrites"
BATCH_SENTENCES = 512
INTERPRETED_WORDS = 150  # more than this is quicker with compiled loops


class RewriteScorer(Protocol):
    """What the decoder needs from a model: a score for each edge of each forest."""

    settings: "Settings"

    def score(self, forests: Sequence[Forest], dense: "Dense") -> list[np.ndarray]: ...


Dense = Sequence[tuple[np.ndarray, np.ndarray]] | None


@dataclass
class Settings:
    """How a rewrite model scores cuts and chooses a length."""

    local: bool = True  # normalised node by node, not over the tree
    dense: bool = False  # reads the encoder's features
    alpha: float = 0.0  # chooses the length when there are no dense features
    overlap_weight: float = 0.0  # rewards each kept word's keep probability
    length_shift: float = 0.0  # added to the logits when the length is chosen for expected F1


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
        parts = np.split(scores, np.cumsum([len(forest.edges) for forest in forests[:-1]], dtype=int))
        if self.settings.dense and not self.settings.local:
            return parts  # one constant for the whole tree changes no choice
        import torch

        from sumcomp.compression.maxent import Partition

        partition = Partition(forests, self.settings.local, torch.device("cpu"))
        scores[:] = partition.normalise(torch.from_numpy(scores)).numpy()
        return parts


class Analysis:
    """One parsed and scored sentence, ready to be cut in any way."""

    def __init__(
        self, forest: Forest, scores: np.ndarray, logits: np.ndarray, settings: Settings, guards: bool
    ) -> None:
        self.tree = forest.tree
        self.keep_probability = _sigmoid(logits)
        self._logits, self._settings, self._scores = logits, settings, scores
        self._constraints = guard_constraints(self.tree) if guards else []
        self._decoder = Decoder(forest, scores, self._constraints)

    @property
    def tags(self) -> list[str]:
        return self.tree.tags

    def _bonus(self, bonus: Sequence[float] | np.ndarray | None) -> np.ndarray:
        own = self._settings.overlap_weight * (self.keep_probability - 0.5)
        return own if bonus is None else own + bonus

    def cuts(
        self,
        costs: Sequence[int] | None = None,
        bonus: Sequence[float] | np.ndarray | None = None,
        keep: Iterable[int] = (),
    ) -> list[Cut]:
        """The best cut at each cost, cheapest first. The last is the whole sentence."""
        keep, size, gains = tuple(keep), len(self.tree.words), self._bonus(bonus)
        try:
            cuts = self._decoder.cuts(costs, gains, keep)
        except TangledConstraintsError:
            forest = self._decoder.forest
            self._decoder = Decoder(forest, self._scores, simplified(self._constraints))
            cuts = self._decoder.cuts(costs, gains, keep)
        if len(cuts[-1].kept) < size:  # it saved only free punctuation
            cuts[-1] = cuts[-1]._replace(kept=tuple(range(size)))
        return cuts

    def best(
        self,
        count: int,
        costs: Sequence[int] | None = None,
        bonus: Sequence[float] | np.ndarray | None = None,
        keep: Iterable[int] = (),
        *,
        least: int = 0,
        most: float = float("inf"),
    ) -> list[Cut]:
        """The `count` best cuts that cost from `least` to `most`, best first."""
        self.cuts(costs)  # settles which constraints the decoder can carry
        return self._decoder.best(count, costs, self._bonus(bonus), keep, least=least, most=most)

    def natural(self, cuts: Sequence[Cut]) -> Cut:
        """The cut to give when no length is asked for."""
        if not self._settings.dense:
            return by_alpha(cuts, self._settings.alpha)
        chances = _sigmoid(self._logits + self._settings.length_shift).tolist()
        expected = sum(chances)
        return max(cuts, key=lambda c: sum([chances[i] for i in c.kept]) / (len(c.kept) + expected))


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits.astype(np.float64))


def dense_inputs(parsed: Parsed, ratio: float | None) -> tuple[np.ndarray, np.ndarray]:
    """The keep logits for this share of the words, and the vectors that they were read from."""
    return (parsed.logits * ratio_weights(ratio)).sum(axis=1), parsed.features


class Compressor:
    """The bundled encoder with a rewrite model. `trees` replaces the encoder's own parses."""

    def __init__(self, parser: Parser, model: RewriteScorer, trees: TreeSource | None = None) -> None:
        self.parser, self.model, self._trees = parser, model, trees
        self.word_vectors = parser.word_vectors

    def read(self, sentences: Sequence[Sequence[str]]) -> list[Parsed]:
        if sum(map(len, sentences)) > INTERPRETED_WORDS:
            compile_from_now_on()
        parses = self.parser.read(sentences)
        if self._trees is None:
            return parses
        trees = self._trees.parse(sentences)
        return [parsed._replace(tree=tree) for parsed, tree in zip(parses, trees, strict=True)]

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        return (self._trees or self.parser).parse(sentences)

    def analyse(
        self, sentences: Sequence[Sentence], *, guards: bool = True, ratio: float | None = None
    ) -> list[Analysis]:
        """`ratio` is roughly the share of each sentence that the caller means to keep."""
        analyses = []
        for start in range(0, len(sentences), BATCH_SENTENCES):
            parses = self.read([s.words for s in sentences[start : start + BATCH_SENTENCES]])
            analyses += self.analyse_parsed(parses, [ratio] * len(parses), guards=guards)
        return analyses

    def analyse_parsed(
        self, parses: Sequence[Parsed], ratios: Sequence[float | None], *, guards: bool = True
    ) -> list[Analysis]:
        if not parses:
            return []
        settings = self.model.settings
        forests = [Forest(parsed.tree) for parsed in parses]
        dense = [dense_inputs(parsed, ratio) for parsed, ratio in zip(parses, ratios, strict=True)]
        scores = self.model.score(forests, dense if settings.dense else None)
        return [
            Analysis(forest, edges, logits, settings, guards)
            for forest, edges, (logits, _) in zip(forests, scores, dense, strict=True)
        ]
