"""One round of the default method: the best cuts of a shortlist, within one limit."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from sumcomp.extraction.ranking import NEAR_COPY, similarities
from sumcomp.extraction.sequences import Sequences, bounds_of
from sumcomp.selection.appraisal import Appraisal
from sumcomp.selection.options import Option, Options, marks_of
from sumcomp.selection.readability import FLAWED
from sumcomp.selection.search import Candidate, Redundancy, Room, search

SHORTEST_ANSWER = 7  # tokens
UNTIDY_ANSWER = 0.01  # the chance of the answer that an untidy cut must add

Picks = dict[int, Option]  # by row of the pile


class Round:
    """`earlier` holds what earlier rounds chose; the `required` rows must be chosen in this one."""

    def __init__(
        self,
        appraisal: Appraisal,
        options: Options,
        shortlist: Sequence[int],
        required: Collection[int],
        earlier: Mapping[int, Option],
    ) -> None:
        self.appraisal, self.options, self.pile = appraisal, options, options.pile
        self._required, self._earlier = required, earlier
        leans = self.pile.standing_alone < FLAWED
        # A sentence that leans on the one before it must be weighed after that one.
        self.rows = sorted(shortlist, key=lambda r: r if leans[r] and r not in required else -1)
        options.parse(self.rows)
        self._similarity = similarities(self.pile.terms.content.take(np.array(self.rows)))
        self._nearest = dict(zip(self.rows, self._nearest_earlier(), strict=True))
        self._forms: dict[int, list[Option]] = {}
        self._candidates: dict[int, Candidate] = {}
        self._offer(dict.fromkeys(self.rows, appraisal.worth))

    def solve(self, room: Room) -> Picks:
        picks = self.search(room)
        is_changed = self._demand_an_opening(picks)
        if self.options.compressor is not None and len(picks) > 1:
            # Decode again, now that each sentence knows what the others will say.
            held, worths = self.concepts_of(picks), {}
            for place, row in enumerate(picks):
                worths[row] = self.appraisal.worth.copy()
                worths[row][held.ids[held.owner != place]] = 0
            self._offer(worths)
            is_changed = True
        return self.search(room) if is_changed else picks

    def search(self, room: Room) -> Picks:
        appraisal, settings = self.appraisal, self.appraisal.settings
        rules = Redundancy(
            settings["alpha"], settings["paraphrase"], NEAR_COPY, settings["repeated"]
        )
        candidates = list(self._candidates.values())
        cuts = search(
            candidates, appraisal.worth, appraisal.is_content, self._similarity, room, rules
        )
        chosen = zip(self.rows, cuts or (), strict=False)
        return {row: self._forms[row][cut] for row, cut in chosen if cut >= 0}

    def concepts_of(self, picks: Picks) -> Sequences:
        return self._held({row: self._marks(row, [option]) for row, option in picks.items()})

    def _offer(self, worths: Mapping[int, np.ndarray]) -> None:
        """Add to each row's candidate the cuts that suit these worths of the concepts."""
        for row, worth in worths.items():
            forms = [self.options.whole(row)]
            if self.options.compressor is not None:
                forms = self.options.cuts(row, self.appraisal.token_bonus(row, worth))
            distinct = {form.kept: form for form in [*forms, *self._forms.get(row, [])]}
            self._forms[row] = list(distinct.values())
        marks = {row: self._marks(row, self._forms[row]) for row in worths}
        held, edges = self._held(marks), bounds_of(np.array(list(map(len, marks.values()))))
        for row, start, end in zip(marks, edges, edges[1:], strict=False):
            self._candidates[row] = self._candidate(
                row, marks[row], held.take(np.arange(start, end))
            )

    def _candidate(self, row: int, marks: np.ndarray, concepts: Sequences) -> Candidate:
        pile, appraisal, forms = self.pile, self.appraisal, self._forms[row]
        follows = row > 0 and pile.follows(row)
        share = 1.0 if follows and row - 1 in self._earlier else float(pile.standing_alone[row])
        flawed = np.array([form.flawed for form in forms])
        values, is_stranded = appraisal.cut_values(row, forms, marks), share < FLAWED
        if appraisal.is_answer[row]:  # then only a scrap is ruled out; other flaws have a price
            values -= flawed * UNTIDY_ANSWER * appraisal.sure_answer
            flawed &= (marks.sum(axis=1) < SHORTEST_ANSWER) & ~marks.all(axis=1)
            is_stranded = False
        weighed = self.rows[: self.rows.index(row)]
        return Candidate(
            np.array([form.cost for form in forms]),
            concepts,
            values,
            flawed | appraisal.flawed[row],
            is_stranded,
            appraisal.rate[row] * (1.0 if is_stranded else share),
            weighed.index(row - 1) if follows and row - 1 in weighed else None,
            self._nearest[row],
            row in self._required,
        )

    def _demand_an_opening(self, picks: Picks) -> bool:
        """A summary of reports should not start in the middle of one. True if this one does."""
        pile = self.pile
        openings = [row for row in picks if pile.layout.position[row] == 0]
        if (
            self._earlier
            or self.appraisal.relevance
            or not openings
            or pile.concepts.reported < 0.5
        ):
            return False
        if (first := pile.reading_order(picks)[0]) in openings:
            return False
        for row in range(min(openings)):
            if row in self._candidates and pile.layout.position[row] > 0:
                self.appraisal.flawed[row] = True
                self._candidates[row].flawed[:] = True
        return first not in self._required

    def _marks(self, row: int, forms: Sequence[Option]) -> np.ndarray:
        return marks_of([form.kept for form in forms], len(self.pile.sentences[row].words))

    def _held(self, marks: Mapping[int, np.ndarray]) -> Sequences:
        """The concepts of every cut, in order."""
        concepts, terms = self.pile.concepts, self.pile.terms
        rows = np.repeat(list(marks), list(map(len, marks.values())))
        if self.options.compressor is None:
            return concepts.held.take(rows)
        kept = [own[:, terms.tokens_of(row)].ravel() for row, own in marks.items()]
        return concepts.find(terms.words.take(rows).where(np.concatenate(kept)))

    def _nearest_earlier(self) -> list[float]:
        """Each row's highest similarity to the earlier choices that share most words with any."""
        if not self._earlier:
            return [0.0] * len(self.rows)
        content, earlier = self.pile.terms.content, np.array(list(self._earlier))
        others = {earlier[self.pile.overlap(content[row])[earlier].argmax()] for row in self.rows}
        both = content.take(np.array([*self.rows, *sorted(others)]))
        return similarities(both, len(self.rows)).max(axis=1).tolist()
