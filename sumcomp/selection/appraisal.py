"""What each concept, sentence and token is worth to one summary, and who makes the shortlist."""

import heapq
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from sumcomp.extraction.relevance import Relevance
from sumcomp.selection import readability
from sumcomp.selection.options import Option
from sumcomp.selection.pile import Pile

SCALE = 1 << 12  # worth is kept in whole numbers
SEEN_DISCOUNT = 0.6  # of a concept, each time that a shortlisted sentence holds it
COMMONEST = 0.015  # of all words; any summary holds such a function word several times
ANSWER_WORDS = 3_000  # a sure answer is worth this many ordinary words of summary


class Appraisal:
    def __init__(
        self,
        pile: Pile,
        chances: np.ndarray,
        settings: Mapping[str, float],
        relevance: Relevance | None = None,
    ) -> None:
        self.pile, self.settings, self.relevance = pile, settings, relevance
        concepts = pile.concepts
        by_kind = np.repeat([settings["word"], 1.0, settings["pattern"]], np.diff(concepts.bounds))
        self.worth = np.ceil(
            chances ** settings["sharpness"] * by_kind * SCALE
        )  # falls to 0 once a concept is covered
        self.is_content = np.zeros(len(concepts))  # 1 for a word that is no function word
        self.is_content[: concepts.bounds[1]] = pile.terms.is_content
        uses = np.bincount(pile.terms.words.ids) / max(len(pile.terms.words.ids), 1)
        self._is_commonest = (uses > COMMONEST) & ~pile.terms.is_content
        # Where every sentence has a flaw, as in a transcript, none has.
        form = np.minimum(pile.completeness / np.quantile(pile.completeness, 0.6), 1)
        self.flawed = form < readability.FLAWED
        depth = np.log1p(pile.layout.position)
        self.rate = form * np.exp(-settings["depth"] * concepts.reported * depth)
        self.rate *= 1 + settings["opening"] * concepts.reported * (pile.layout.position == 0)
        held, sizes = concepts.held, pile.terms.words.lengths
        totals = np.bincount(held.owner, self.worth[held.ids], len(pile))
        self._density = totals / (sizes + 5) * self.rate  # the worth of one word of each sentence
        self._unit = max(float(np.sort(totals / (sizes + 5))[-5:].mean()), 1.0)  # and of a good one
        self.sure_answer = ANSWER_WORDS * self._unit
        self.answer, self.is_answer = np.zeros(len(pile)), np.zeros(len(pile), bool)
        if relevance is not None:
            self.rate *= (relevance.sentences / relevance.sentences.max()) ** settings[
                "query_focus"
            ]
            # A query that matches nothing makes every sentence equally likely, and none an answer.
            likely = (relevance.sentences - relevance.sentences.min()) * form
            self.answer = likely * self.sure_answer
            self.is_answer = likely > likely.max() / 100  # so wanted that it may lean on another
            self.flawed &= likely <= likely.max() / 2  # or even be a fragment
        self.scores = (totals * self.rate * pile.standing_alone + self.answer) / np.sqrt(sizes + 3)

    def token_bonus(self, row: int, worth: np.ndarray) -> np.ndarray:
        """For the decoder: what keeping each token earns, in the rewrite model's own units."""
        bonus = np.zeros(len(self.pile.sentences[row].words))
        tokens = self.pile.terms.tokens_of(row)
        bonus[tokens] = self.pile.concepts.word_shares(row, worth) / self._unit
        bonus = np.minimum(bonus, 4) * self.settings["salience"]
        if self.relevance is not None:
            bonus += self.relevance.tokens[row] * self.settings["query_cuts"]
        return bonus

    def cut_values(self, row: int, options: Sequence[Option], marks: np.ndarray) -> np.ndarray:
        """What each cut earns apart from its concepts; `marks` is [cuts, tokens]."""
        settings, terms = self.settings, self.pile.terms
        doubt, lean = np.array([(option.doubt, option.lean) for option in options]).T
        gaps = (marks[:, :-1] & ~marks[:, 1:]).sum(axis=1) + ~marks[:, 0]
        commonest = marks[:, terms.tokens_of(row)[self._is_commonest[terms.words[row]]]].sum(axis=1)
        value = settings["model"] * lean + settings["commonest"] * commonest
        value = self._density[row] * (value - settings["doubt"] * doubt - settings["gap"] * gaps)
        if self.relevance is not None:
            matters = self.relevance.tokens[row]
            # An answer is a run of words, so a word counts only while its neighbours stay.
            unbroken = np.pad(marks | (matters == 0), ((0, 0), (1, 1)), constant_values=True)
            whole = marks & unbroken[:, :-2] & unbroken[:, 2:]
            value += self.answer[row] * (whole * matters).sum(axis=1) / max(matters.sum(), 1e-9)
        return value

    def shortlist(self, rows: np.ndarray, length_power: float) -> Iterator[int]:
        """The rows by worth for their length, each discounted for what those before it hold."""
        pile, worth = self.pile, self.worth.copy()
        held = pile.concepts.held
        scale = np.where(self.flawed, 0.1, 1) / (pile.terms.words.lengths + 3.0) ** length_power
        rate, extra = self.rate * pile.standing_alone * scale, self.answer * scale
        first = np.bincount(held.owner, worth[held.ids], len(pile)) * rate + extra
        heap = list(zip((-first[rows]).tolist(), rows.tolist(), strict=True))
        heapq.heapify(heap)
        while heap:
            _, row = heapq.heappop(heap)
            own = held[row]
            score = float(worth[own].sum() * rate[row] + extra[row])
            # Within a tenth of the best is good enough, and bounds how often a row is rescored.
            if heap and score < -0.9 * heap[0][0]:
                heapq.heappush(heap, (-score, row))
                continue
            worth[own] = np.ceil(worth[own] * SEEN_DISCOUNT)
            yield row
