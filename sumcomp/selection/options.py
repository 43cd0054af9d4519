"""The forms in which a sentence may enter a summary: whole, or as one of its readable cuts."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sumcomp.selection.pile import Kept, Pile
from sumcomp.selection.tidiness import untidy
from sumcomp.text.budget import Budget
from sumcomp.text.cuts import assemble, protected_runs, realise

if TYPE_CHECKING:
    from sumcomp.compression.analysis import Analysis
    from sumcomp.compression.compressor import Compressor

USUAL_RATIO = 0.6  # what the rewrite model is told to expect


class Option(NamedTuple):
    kept: tuple[int, ...]
    cost: int
    doubt: float = 0.0  # how far the rewrite model's score lies below that of its best cuts
    gaps: int = 0
    flawed: bool = False


class Options:
    """Parses a sentence only when asked to, and only once."""

    def __init__(
        self, pile: Pile, budget: Budget, compressor: "Compressor | None", guards: bool = True
    ) -> None:
        self.pile, self.budget, self.compressor, self.guards = pile, budget, compressor, guards
        self._analyses: dict[int, Analysis] = {}
        self._wholes: dict[int, Option] = {}

    def parse(self, rows: Iterable[int]) -> None:
        """Have these rows ready to cut, and forget all others."""
        rows = [row for row in rows if self._can_cut(row)]
        if self.compressor is not None:
            new = [row for row in rows if row not in self._analyses]
            sentences = [self.pile.sentences[row] for row in new]
            found = self.compressor.analyse(sentences, guards=self.guards, ratio=USUAL_RATIO)
            known = self._analyses | dict(zip(new, found, strict=True))
            self._analyses = {row: known[row] for row in rows}

    def whole(self, row: int) -> Option:
        if row not in self._wholes:
            kept = tuple(range(len(self.pile.sentences[row].words)))
            sentence, tokens = self.pile.choice(row, kept)[:2]
            cost = 1
            if self.budget.unit != "sentences":
                joint = "" if sentence.language == "ja" else " "
                cost = self.budget.count(joint + realise(sentence, tokens).text)
            self._wholes[row] = Option(kept, cost)
        return self._wholes[row]

    def cuts(self, row: int, bonus: np.ndarray) -> list[Option]:
        """The best cut at each length under this bonus, shortest first, and last the whole."""
        if (analysis := self._analyses.get(row)) is None:
            return [self.whole(row)]
        sentence, skip = self.pile.sentences[row], self.pile.skipped[row]
        source = self.pile.sources[row]
        lengths = Budget("words", 0).token_costs(source)[skip:]
        keep = [token for run in protected_runs(sentence, self.pile.keep) for token in run]
        cuts = analysis.cuts(lengths, bonus, keep)
        if self.budget.unit == "sentences":
            return [Option(analysis.natural(cuts).kept, 1)]
        costs = lengths if self.budget.unit == "words" else self.budget.token_costs(source)[skip:]
        marks = marks_of([cut.kept for cut in cuts], len(sentence.words))
        own = np.array([cut.score for cut in cuts]) - (marks * bonus).sum(axis=1)
        doubts = shortfall(np.array([cut.cost for cut in cuts]), own)
        gaps = (marks[:, :-1] & ~marks[:, 1:]).sum(axis=1) + ~marks[:, 0]
        fields = (marks * costs).sum(axis=1), doubts, gaps, untidy(analysis.tree, marks)
        rows = zip(cuts[:-1], *(field.tolist() for field in fields), strict=False)
        return [*(Option(cut.kept, *rest) for cut, *rest in rows), self.whole(row)]

    def text(self, kept: Kept) -> str:
        choices = [self.pile.choice(row, kept[row]) for row in self.pile.reading_order(kept)]
        return assemble(choices, keep_structure=False)

    def count(self, kept: Kept) -> int:
        return self.budget.count(self.text(kept))

    def _can_cut(self, row: int) -> bool:
        sentence = self.pile.sentences[row]
        return sentence.language == "en" and sentence.kind != "verbatim"


def marks_of(cuts: Sequence[tuple[int, ...]], size: int) -> np.ndarray:
    """[cuts, tokens]: whether each cut keeps each token."""
    marks = np.zeros((len(cuts), size), bool)
    marks[np.repeat(np.arange(len(cuts)), list(map(len, cuts))), list(chain(*cuts))] = True
    return marks


def shortfall(lengths: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """How far each point lies below the concave hull; `lengths` ascend.

    A cut on the hull is the best one at some price for words. One below it exists only because
    its exact length was asked for, and those are the ungrammatical ones.
    """
    points: Sequence[tuple[int, float]] = list(zip(lengths.tolist(), scores.tolist(), strict=True))
    hull: list[tuple[int, float]] = []
    for x, y in points:
        while len(hull) > 1:
            (x0, y0), (x1, y1) = hull[-2:]
            if (y1 - y0) * (x - x0) > (y - y0) * (x1 - x0):
                break
            hull.pop()
        hull.append((x, y))
    return np.interp(lengths, *zip(*hull, strict=True)) - scores
