"""The bundled parser: one encoder pass gives a sentence's tree and its dense features."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from sumcomp.storage import Weights, damaged, load_part, save_part
from sumcomp.syntax.chart import best_spans
from sumcomp.syntax.pieces import MAX_PIECES_PER_WORD, Pieces, PieceSplitter
from sumcomp.syntax.repair import repaired
from sumcomp.syntax.shape import MAX_WIDTH, Shape
from sumcomp.syntax.tree import Bracket, Tree

PART = "encoder"
READ_AHEAD = 1024  # sentences; bounds the memory for vectors that wait to be decoded
PHRASE_THRESHOLD = 0.4  # the probability above which a span is worth having


class TreeSource(Protocol):
    """Any parser."""

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]: ...


class Parsed(NamedTuple):
    tree: Tree
    features: np.ndarray  # (words, shape.keep)
    logits: np.ndarray  # (words, 1 + ratio knots): the encoder's own view of what to keep


class Parser:
    """Scores every span, then finds the best tree by CKY (Kitaev and Klein 2018)."""

    def __init__(self, description: dict[str, Any], weights: Weights, device: str = "cpu") -> None:
        self.description, self.weights, self.device = description, weights, device
        self.shape = Shape(**description["shape"])
        self._tags: list[str] = description["tags"].split()
        self._chains = [chain.split("+") for chain in description["labels"].split()]
        self._splitter = PieceSplitter(description["pieces"].split(" "))
        self._window = (self.shape.positions - 2) // MAX_PIECES_PER_WORD
        positions = np.arange(self._window)
        widths = (positions - positions[:, None]).clip(0, MAX_WIDTH - 1)
        self._widths = weights["widths.weight"][widths]
        self._zeros = np.zeros(self.shape.span, np.float32)  # numpy is slower against a scalar

    @staticmethod
    def describe(
        shape: Shape, pieces: Sequence[str], tags: Sequence[str], labels: Sequence[str]
    ) -> dict[str, Any]:
        names = {"tags": tags, "labels": labels, "pieces": pieces}
        return {"shape": asdict(shape), **{key: " ".join(value) for key, value in names.items()}}

    @classmethod
    def load(cls, folder: Path, device: str = "cpu") -> "Parser":
        description, weights = load_part(folder, PART)
        try:
            return cls(description, weights, device)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise damaged(folder, PART, error) from error

    def save(self, folder: Path) -> None:
        save_part(folder, PART, self.description, self.weights)

    @cached_property
    def _engine(self) -> Callable[[Sequence[Pieces]], Iterator[tuple[int, np.ndarray]]]:
        if self.device == "cpu":
            from sumcomp.syntax.cpu_engine import CpuEngine

            return CpuEngine(self.shape, self.weights)
        from sumcomp.syntax.network import TorchEngine

        return TorchEngine(self.shape, self.weights, self.device)

    def word_vectors(self, words: Sequence[str]) -> np.ndarray:
        """Unit vectors from the embedding table alone."""
        table, scales = self.weights["pieces.weight"], self.weights["pieces.weight.scale"]
        vectors = np.zeros((len(words), self.shape.hidden), dtype=np.float32)
        for row, ids in enumerate(map(self._splitter.word_pieces, words)):
            vectors[row] = scales[ids] @ table[ids]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        return [parsed.tree for parsed in self.read(sentences)]

    def read(self, sentences: Sequence[Sequence[str]]) -> list[Parsed]:
        """Trees and dense features."""
        results = dict(self.stream(sentences))
        return [results[place] for place in range(len(sentences))]

    def stream(self, sentences: Sequence[Sequence[str]]) -> Iterator[tuple[int, Parsed]]:
        """Each sentence's place and parse, in any order, while the encoder works on the rest.

        A sentence too long for the encoder is read in windows.
        """
        for start in range(0, len(sentences), READ_AHEAD):
            places = range(start, min(start + READ_AHEAD, len(sentences)))
            windows = {place: list(self._windows(sentences[place])) for place in places}
            flat = [(place, part) for place in places for part in range(len(windows[place]))]
            done: dict[int, dict[int, Parsed]] = {}
            pieces = [self._splitter(windows[place][part]) for place, part in flat]
            for index, outputs in self._engine(pieces):
                place, part = flat[index]
                done.setdefault(place, {})[part] = self._decode(windows[place][part], outputs)
                if len(done[place]) == len(windows[place]):
                    yield place, _joined([parsed for _, parsed in sorted(done.pop(place).items())])

    def _windows(self, words: Sequence[str]) -> Iterator[Sequence[str]]:
        count = -(-len(words) // self._window)
        for part in range(count):
            yield words[part * len(words) // count : (part + 1) * len(words) // count]

    def _decode(self, words: Sequence[str], outputs: np.ndarray) -> Parsed:
        shape, weights, size = self.shape, self.weights, len(words)
        opens, closes = shape.fenceposts(outputs)
        states = opens[:, None, : shape.span] + closes[None, :, : shape.span]
        states += self._widths[:size, :size]
        np.maximum(states, self._zeros, out=states)
        logits = states @ weights["bracket.weight"][0] + weights["bracket.bias"]
        logits += opens[:, shape.span :] @ closes[:, shape.span :].T / shape.match**0.5
        spans = best_spans(0.5 * np.tanh(0.5 * logits) + (0.5 - PHRASE_THRESHOLD))
        chosen = states[spans[:, 0], spans[:, 1] - 1]
        chains = (chosen @ weights["label.weight"].T + weights["label.bias"]).argmax(axis=1)
        brackets = [
            (start, end, label)
            for (start, end), chain in zip(spans.tolist(), chains.tolist(), strict=True)
            for label in self._chains[chain]
        ]
        tags = [self._tags[tag] for tag in shape.tag_scores(outputs).argmax(axis=1).tolist()]
        features = shape.keep_features(outputs)
        keep = features @ weights["keep.weight"].T + weights["keep.bias"]
        return Parsed(repaired(Tree(words, tags, brackets)), features, keep)


def _joined(parts: Sequence[Parsed]) -> Parsed:
    if len(parts) == 1:
        return parts[0]
    words: list[str] = []
    tags: list[str] = []
    brackets: list[Bracket] = []
    for part in parts:
        brackets += [(len(words) + i, len(words) + j, label) for i, j, label in part.tree.brackets]
        words += part.tree.words
        tags += part.tree.tags
    return Parsed(
        Tree(words, tags, brackets),
        np.concatenate([part.features for part in parts]),
        np.concatenate([part.logits for part in parts]),
    )
