"""The forms in which a sentence may enter a summary: whole, or as one of its readable cuts."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sumcomp.selection.pile import Kept, Pile
from sumcomp.selection.tidiness import untidy
from sumcomp.text.budget import Budget
from sumcomp.text.cuts import assemble, protected_tokens, realise

if TYPE_CHECKING:
    from sumcomp.compression.analysis import Analysis
    from sumcomp.compression.compressor import Compressor

USUAL_RATIO = 0.7  # what the rewrite model is told to expect


class Option(NamedTuple):
    kept: tuple[int, ...]
    cost: int
    doubt: float = 0.0  # how far the rewrite model's score lies below that of its best cuts
    lean: float = 0.0  # how many more of its words the model would keep than of average ones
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
        rows = [row for row in rows if self.pile.sentences[row].is_cuttable]
        if rows and self.compressor is not None:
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

    def cuts(self, row: int, bonus: np.ndarray, terse: bool = False) -> list[Option]:
        """The best cut at each length under this bonus; `terse` ones may lose their articles."""
        if (analysis := self._analyses.get(row)) is None:
            return [self.whole(row)]
        sentence, source = self.pile.sentences[row], self.pile.sources[row]
        skip = self.pile.skipped[row]
        lengths = Budget("words", 0).token_costs(source)[skip:]
        keep = protected_tokens(sentence, self.pile.keep)
        cuts = (analysis.terse() if terse else analysis).cuts(lengths, bonus, keep)
        marks = marks_of([cut.kept for cut in cuts], len(sentence.words))
        flawed = untidy(analysis.tree, marks).tolist()
        if self.budget.unit == "sentences":  # words are free, so the model says how many stay
            tidy = [cut for cut, is_flawed in zip(cuts, flawed, strict=True) if not is_flawed]
            return [Option(analysis.natural(tidy or cuts[-1:]).kept, 1, flawed=not tidy)]
        prices = lengths if self.budget.unit == "words" else self.budget.token_costs(source)[skip:]
        costs = [*(marks[:-1] * prices).sum(axis=1).tolist(), self.whole(row).cost]
        own = np.array([cut.score for cut in cuts]) - (marks * bonus).sum(axis=1)
        doubts = shortfall(np.array([cut.cost for cut in cuts]), own).tolist()
        leans = (marks * (analysis.keep_probability - USUAL_RATIO)).sum(axis=1).tolist()
        return list(map(Option, [cut.kept for cut in cuts], costs, doubts, leans, flawed))

    def text(self, kept: Kept) -> str:
        choices = [self.pile.choice(row, kept[row]) for row in self.pile.reading_order(kept)]
        return assemble(choices, keep_structure=False)

    def count(self, kept: Kept) -> int:
        """The size of the final text, in which unpunctuated sentences may run together."""
        return max(
            self.budget.count(self.text(kept)), len(kept) * (self.budget.unit == "sentences")
        )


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
    points = zip(lengths.tolist(), scores.tolist(), strict=True)
    hull: list[tuple[int, float]] = []
    for x, y in points:
        while len(hull) > 1:
            (x0, y0), (x1, y1) = hull[-2:]
            if (y1 - y0) * (x - x0) > (y - y0) * (x1 - x0):
                break
            hull.pop()
        hull.append((x, y))
    xs, ys = zip(*hull, strict=True)
    return np.interp(lengths, xs, ys) - scores
