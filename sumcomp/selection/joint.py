"""The default method: sentences and their cuts, chosen in one optimisation."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from sumcomp.extraction.ranking import NEAR_COPY, similarities
from sumcomp.extraction.sequences import Sequences, bounds_of
from sumcomp.selection.appraisal import Appraisal
from sumcomp.selection.options import Option, Options, marks_of
from sumcomp.selection.pile import Kept
from sumcomp.selection.readability import FLAWED
from sumcomp.selection.search import Candidate, Redundancy, Room, search
from sumcomp.selection.tidiness import SHORTEST_CUT

WELL_USED = 0.85  # of the budget
SPARE_WORDS = 15  # so many may go unused rather than take a flawed sentence
ROUND_WORDS = 400  # a larger budget is spent in rounds, so that time stays linear
PATIENCE = 3  # rounds that a sentence stays on the shortlist


class JointSelection:
    """`chosen` maps rows of the pile to their options, and grows round by round."""

    def __init__(self, appraisal: Appraisal, options: Options) -> None:
        self.appraisal, self.options = appraisal, options
        self.pile, self.budget, self.settings = options.pile, options.budget, appraisal.settings
        self.chosen: dict[int, Option] = {}
        self._is_chosen = np.zeros(len(self.pile), bool)
        self._sizes = self.pile.terms.words.lengths
        self._compressing = options.compressor is not None
        sample = np.unique(np.linspace(0, len(self.pile) - 1, 12).astype(int)).tolist()
        costs = sum(options.whole(row).cost for row in sample)
        self._word_cost = max(costs, 1) / max(self._sizes[sample].sum(), 1)

    def run(self, required: Sequence[int] = ()) -> Kept:
        """Empty if nothing fits, or the required rows do not."""
        queue, window = self._queue(), list(required)
        rounds: Counter[int] = Counter()
        step = max(1, round(ROUND_WORDS * self._word_cost))
        step += sum(self.options.whole(row).cost for row in required)
        enough = max((1 - WELL_USED) * self.budget.limit, (SHORTEST_CUT - 1) * self._word_cost)
        left, is_fresh = self.budget.limit, True
        while left > 0:
            is_last = left <= step
            if is_last and self.chosen:
                left = self.budget.limit - self._count({})
            limit = left if is_last else min(step, left - step // 2)
            self._fill(window, queue, limit)
            picks = self._solve(window, required, limit, is_last)
            self._commit(picks)
            left -= sum(option.cost for option in picks.values())
            if required and not picks:
                break
            if self.chosen and is_last and left <= enough:
                break
            if not picks:
                if is_fresh:
                    break
                queue, window = self._queue(), []  # those passed over get another chance
            rounds.update(window)
            window = [row for row in window if row not in picks and rounds[row] < PATIENCE]
            required, is_fresh = (), not picks
        # A tokenizer may count the whole as more than its parts, even those of earlier rounds.
        while left < 0 and self._count({}) > self.budget.limit:
            self.chosen.popitem()
        return {row: option.kept for row, option in self.chosen.items()}

    def _queue(self) -> Iterator[int]:
        rows = np.flatnonzero(~self.pile.is_repeat & ~self._is_chosen)
        if self.budget.unit == "sentences":
            return self.appraisal.shortlist(rows, 0.0)
        return self.appraisal.shortlist(rows, 0.6 if self._compressing else 0.8)

    def _fill(self, window: list[int], queue: Iterator[int], limit: int) -> None:
        """Lengthen the shortlist, by sentences of which some form might fit."""
        words = limit / self._word_cost
        wanted = self.settings["shortlist"] + 2 * words
        longest = np.inf if self.budget.unit == "sentences" else 1.5 * words + 5
        if self._compressing:
            longest *= 3
        size = self._sizes[window].sum()
        while size < wanted and (row := next(queue, None)) is not None:
            if row not in window and self._sizes[row] <= longest:
                window.append(row)
                size += max(self._sizes[row], 10)

    def _solve(
        self, window: list[int], required: Sequence[int], limit: int, is_last: bool
    ) -> dict[int, Option]:
        appraisal, stands = self.appraisal, self.pile.standing_alone
        # A sentence that leans on the one before it must be weighed after that one.
        rows = sorted(window, key=lambda r: r if stands[r] < FLAWED and r not in required else -1)
        if not rows or limit < 1:
            return {}
        self.options.parse(rows)
        forms = [self._forms(row, appraisal.worth) for row in rows]
        similarity = similarities(self.pile.terms.content.take(np.array(rows)))
        nearest = self._nearest(rows)
        redundancy = Redundancy(
            self.settings["alpha"],
            self.settings["paraphrase"],
            NEAR_COPY,
            self.settings["repeated"],
        )

        def best(limit: int) -> dict[int, Option]:
            candidates = self._candidates(rows, forms)
            for row, candidate, value in zip(rows, candidates, nearest, strict=True):
                candidate.required, candidate.nearest = row in required, value
            wanted = limit - (1 - WELL_USED) * (self.budget.limit if is_last else limit)
            needed = max(1, min(wanted, limit - SPARE_WORDS * self._word_cost))
            room = Room(limit, wanted, 0 if self.chosen and needed == 1 else needed)
            picks = (
                search(
                    candidates, appraisal.worth, appraisal.is_content, similarity, room, redundancy
                )
                or []
            )
            return {rows[i]: forms[i][cut] for i, cut in enumerate(picks) if cut >= 0}

        picks = best(limit)
        if self._compressing and len(picks) > 1:
            # Decode again, now that each sentence knows what the others will say.
            held = self._concepts_of(list(picks), [[option] for option in picks.values()])
            for place, row in enumerate(picks):
                worth = appraisal.worth.copy()
                worth[held.ids[held.owner != place]] = 0
                forms[rows.index(row)] = sorted({*forms[rows.index(row)], *self._forms(row, worth)})
            picks = best(limit)
        while picks and is_last and (excess := self._count(picks) - self.budget.limit) > 0:
            limit = sum(option.cost for option in picks.values()) - excess
            picks = best(limit) if limit > 0 else {}
        return picks

    def _forms(self, row: int, worth: np.ndarray) -> list[Option]:
        if not self._compressing:
            return [self.options.whole(row)]
        return self.options.cuts(row, self.appraisal.token_bonus(row, worth))

    def _candidates(self, rows: list[int], forms: list[list[Option]]) -> list[Candidate]:
        pile, appraisal, settings = self.pile, self.appraisal, self.settings
        held, edges = self._concepts_of(rows, forms), bounds_of(np.array(list(map(len, forms))))
        candidates = []
        for place, (row, options) in enumerate(zip(rows, forms, strict=True)):
            cost, doubt, gaps, flawed = map(np.array, list(zip(*options, strict=True))[1:])
            price = settings["sentence"] + settings["doubt"] * doubt + settings["gap"] * gaps
            bonus = -appraisal.unit * price
            if appraisal.relevance is not None:
                bonus += appraisal.answer_kept(row, self._marks(row, options))
            follows = row > 0 and pile.follows(row)
            share = 1.0 if follows and row - 1 in self.chosen else pile.standing_alone[row]
            is_stranded = share < FLAWED and not appraisal.is_answer[row]
            before = rows.index(row - 1) if follows and row - 1 in rows[:place] else None
            candidates.append(
                Candidate(
                    cost,
                    held.take(np.arange(edges[place], edges[place + 1])),
                    bonus,
                    flawed | appraisal.flawed[row],
                    np.full(len(options), is_stranded),
                    appraisal.rate[row] * (1.0 if is_stranded else share),
                    before,
                )
            )
        return candidates

    def _marks(self, row: int, options: list[Option]) -> np.ndarray:
        return marks_of([option.kept for option in options], len(self.pile.sentences[row].words))

    def _concepts_of(self, rows: list[int], forms: list[list[Option]]) -> Sequences:
        concepts, terms = self.pile.concepts, self.pile.terms
        if not self._compressing:
            return concepts.held.take(np.array(rows))
        kept = [
            self._marks(row, options)[:, terms.tokens_of(row)].ravel()
            for row, options in zip(rows, forms, strict=True)
        ]
        copies = terms.words.take(np.repeat(rows, list(map(len, forms))))
        return concepts.find(copies.where(np.concatenate(kept)))

    def _nearest(self, rows: list[int]) -> list[float]:
        """Each row's highest similarity to a sentence of an earlier round."""
        if not self.chosen:
            return [0.0] * len(rows)
        content = self.pile.terms.content
        others = {int(np.argmax(self.pile.overlap(content[row]) * self._is_chosen)) for row in rows}
        both = np.array([*rows, *sorted(others & self.chosen.keys())])
        return similarities(content.take(both), len(rows)).max(axis=1, initial=0).tolist()

    def _commit(self, picks: dict[int, Option]) -> None:
        if picks:
            self.chosen |= picks
            self._is_chosen[list(picks)] = True
            held = self._concepts_of(list(picks), [[option] for option in picks.values()])
            self.appraisal.worth[held.ids] = 0

    def _count(self, picks: dict[int, Option]) -> int:
        return self.options.count({row: each.kept for row, each in (self.chosen | picks).items()})
