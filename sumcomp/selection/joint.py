"""The default method: sentences and their cuts, chosen in one optimisation.

A budget of more than ROUND_WORDS is spent in rounds, so that time grows with it linearly.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from sumcomp.selection.appraisal import Appraisal
from sumcomp.selection.options import Options
from sumcomp.selection.pile import Kept
from sumcomp.selection.rounds import Picks, Round
from sumcomp.selection.search import Room
from sumcomp.selection.tidiness import SHORTEST_CUT

WELL_USED = 0.85  # of the budget
SPARE_WORDS = 15  # so many may go unused rather than take a flawed sentence
ROUND_WORDS = 400
PATIENCE = 3  # rounds that a sentence stays on the shortlist


class JointSelection:
    def __init__(self, appraisal: Appraisal, options: Options) -> None:
        self.appraisal, self.options = appraisal, options
        self.pile, self.budget = options.pile, options.budget
        self._chosen: Picks = {}
        self._sizes = self.pile.terms.words.lengths
        sample = np.unique(np.linspace(0, len(self.pile) - 1, 12).astype(int)).tolist()
        costs = sum(options.whole(row).cost for row in sample)
        self._word_cost = max(costs, 1) / max(self._sizes[sample].sum(), 1)

    def run(self, required: Sequence[int] = ()) -> Kept:
        """Empty if nothing fits, or the required rows do not."""
        queue, shortlist = self._queue(), list(required)
        rounds: Counter[int] = Counter()
        step = max(2, round(ROUND_WORDS * self._word_cost))
        step += sum(self.options.whole(row).cost for row in required)
        slack = (1 - WELL_USED) * self.budget.limit
        left, was_fruitless, is_short = self.budget.limit, False, False
        while left > 0:
            is_last = left <= step
            if is_last and self._chosen:
                left = self.budget.limit - self._count({})
            limit = left if is_last else min(step, left - step // 2)
            self._lengthen(shortlist, queue, limit)
            wanted = limit - slack if is_last else WELL_USED * limit
            needed = (
                min(wanted, limit - SPARE_WORDS * self._word_cost) if is_last or is_short else 0
            )
            room = Room(limit, wanted, max(needed, 0 if self._chosen else 1))
            picks = self._round(shortlist, required, room, is_last)
            left -= sum(option.cost for option in picks.values())
            is_full = left <= max(slack, (SHORTEST_CUT - 1) * self._word_cost)
            if (is_full and (is_last or not picks)) or (not picks and (required or was_fruitless)):
                break
            if not picks:  # those that were passed over get another chance, flaws and all
                queue, shortlist, is_short = self._queue(), [], True
            rounds.update(shortlist)
            shortlist = [row for row in shortlist if row not in picks and rounds[row] < PATIENCE]
            required, was_fruitless = (), not picks
        # A tokenizer may count the whole as more than its parts, even those of earlier rounds.
        while rounds and self._count({}) > self.budget.limit:
            self._chosen.popitem()
        return {row: option.kept for row, option in self._chosen.items()}

    def _queue(self) -> Iterator[int]:
        rows = np.setdiff1d(np.flatnonzero(~self.pile.is_repeat), list(self._chosen))
        if self.budget.unit == "sentences":
            return self.appraisal.shortlist(rows, 0.0)
        return self.appraisal.shortlist(rows, 0.8 if self.options.compressor is None else 0.6)

    def _lengthen(self, shortlist: list[int], queue: Iterator[int], limit: int) -> None:
        """By the next sentences of which some form might fit."""
        words = limit / self._word_cost
        longest = (1.5 * words + 5) * (1 if self.options.compressor is None else 3)
        missing = self.appraisal.settings["shortlist"] + 2 * words - self._sizes[shortlist].sum()
        while missing > 0 and (row := next(queue, None)) is not None:
            if row not in shortlist and (
                self._sizes[row] <= longest or self.budget.unit == "sentences"
            ):
                shortlist.append(row)
                missing -= max(self._sizes[row], 10)

    def _round(
        self, shortlist: list[int], required: Sequence[int], room: Room, is_last: bool
    ) -> Picks:
        if not shortlist or room.limit < 1:
            return {}
        contest = Round(self.appraisal, self.options, shortlist, required, self._chosen)
        picks = contest.solve(room)
        # Costs are close estimates, and the assembled text has the last word.
        while picks and is_last and (excess := self._count(picks) - self.budget.limit) > 0:
            cost = sum(option.cost for option in picks.values())
            limit = max(cost - excess, cost * 3 // 4)
            picks = contest.search(Room(limit, *(min(each, limit) for each in room[1:])))
        if picks:
            self._chosen |= picks
            self.appraisal.worth[contest.concepts_of(picks).ids] = 0
        return picks

    def _count(self, picks: Picks) -> int:
        return self.options.count({row: each.kept for row, each in (self._chosen | picks).items()})
