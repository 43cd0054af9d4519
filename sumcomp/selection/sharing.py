"""Compress a text in order, with one budget shared among its sentences."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sumcomp.compression.analysis import Analysis
from sumcomp.compression.compressor import Compressor
from sumcomp.compression.cut import Cut
from sumcomp.errors import BudgetError, SumcompError
from sumcomp.selection.allotment import allot
from sumcomp.text.budget import Budget
from sumcomp.text.cuts import assemble, protected_tokens
from sumcomp.text.model import Choice, Sentence

SHORT_HEADING = 10  # tokens; such a heading is kept whole or dropped
EAGERNESS = 1.5  # the score that one more word of the budget is worth
WORD_WORTH = 4.0  # of a word that is surely kept, in a sentence of average salience
ANSWER_BONUS = 30.0  # in the decoder, for the likeliest word of the likeliest answer
ANSWER_WORTH = 20_000.0  # of a sure answer kept whole: more than all else in a budget


class Request(NamedTuple):
    sentences: Sequence[Sentence]
    budget: Budget | None  # None gives each sentence its natural length
    query: str | None = None
    keep: Sequence[str] = ()
    guards: bool = True


def compress_many(
    requests: Sequence[Request], compressor: Compressor
) -> list[list[Choice] | SumcompError]:
    """Each request's choices, or why it has none. The requests share the encoder's batches."""
    texts = [_Text(request, compressor) for request in requests]
    for guards in (True, False):
        slots = [(t, row) for t in texts if t.request.guards == guards for row in t.cuttable]
        sentences = [text.request.sentences[row] for text, row in slots]
        analyses = compressor.analyse(sentences, guards=guards, ratio=[t.ratio for t, _ in slots])
        for (text, row), analysis in zip(slots, analyses, strict=True):
            text.analyses[row] = analysis
    results: list[list[Choice] | SumcompError] = []
    for text in texts:
        try:
            results.append(text.choose())
        except BudgetError as error:
            results.append(error)
    return results


def _is_worth_cutting(sentence: Sentence) -> bool:
    least = SHORT_HEADING if sentence.kind == "heading" else 1
    return sentence.is_cuttable and len(sentence.words) > least


class _Text:
    def __init__(self, request: Request, compressor: Compressor) -> None:
        self.request, self._compressor = request, compressor
        sentences, budget = request.sentences, request.budget
        self._budget = budget or Budget("words", 0)
        self._costs = list(map(self._budget.token_costs, sentences))
        self._overheads = [self._budget.overhead(sentence, True) for sentence in sentences]
        self._kept = [protected_tokens(sentence, request.keep) for sentence in sentences]
        size = max(1, sum(map(sum, self._costs)))
        self._word_cost = size / sum(len(sentence.words) for sentence in sentences)
        self.ratio = None if budget is None else budget.limit / size
        whole_only = self._budget.unit == "sentences"
        self.cuttable = [
            i for i, s in enumerate(sentences) if _is_worth_cutting(s) and not whole_only
        ]
        self.analyses: dict[int, Analysis] = {}

    @cached_property
    def _relevance(self) -> tuple[np.ndarray, list[np.ndarray]] | None:
        if not self.request.query:
            return None
        from sumcomp.extraction.relevance import token_relevance

        vectors = self._compressor.word_vectors
        return token_relevance(self.request.sentences, self.request.query, vectors)

    def _cuts(self, row: int) -> list[Cut]:
        if row not in self.analyses:
            return [Cut(sum(self._costs[row]), 0.0, tuple(range(len(self._costs[row]))))]
        bonus = None
        if self._relevance:
            chances, tokens = self._relevance
            bonus = ANSWER_BONUS * tokens[row] * chances[row] / chances.max()
        return self.analyses[row].cuts(self._costs[row], bonus, self._kept[row])

    def _choice(self, row: int, cut: Cut) -> Choice:
        """A sentence's score is the share of its expected content that the cut keeps."""
        share = 1.0
        if row in self.analyses:
            chances = self.analyses[row].keep_probability.tolist()
            share = sum([chances[token] for token in cut.kept]) / max(sum(chances), 1e-9)
        return Choice(self.request.sentences[row], cut.kept, share)

    def choose(self) -> list[Choice]:
        cuts = list(map(self._cuts, range(len(self._costs))))
        if self.request.budget is None:
            return [self._choice(row, self._natural(row, own)) for row, own in enumerate(cuts)]
        # Costs are close estimates, and the assembled text has the last word.
        limit = allowance = self._budget.limit
        best: list[Choice] = []
        for attempt in range(12):
            choices = self._within(cuts, allowance)
            if not choices:
                break
            spare = limit - self._budget.count(assemble(choices, True))
            if spare >= 0:
                best = choices
                if spare <= 0.05 * limit or attempt or self._budget.unit == "words":
                    break
            elif best:
                break
            allowance += spare * (1 + attempt)
        return best or self._tersest()

    def _natural(self, row: int, cuts: list[Cut]) -> Cut:
        if row not in self.analyses:
            return cuts[0]
        natural, model = self.analyses[row].natural, self._compressor.model
        if hasattr(model, "rescore"):
            return natural(model.rescore(self.analyses[row].tree, cuts))
        if self._relevance and self._relevance[0][row] >= self._relevance[0].max() / 2:
            cuts = [cut for cut in cuts if self._answer_kept(row, cut) >= 0.8] or cuts
        return natural(cuts)

    def _answer_kept(self, row: int, cut: Cut) -> float:
        assert self._relevance
        matters = self._relevance[1][row]
        return float(matters[list(cut.kept)].sum() / max(matters.sum(), 1e-9))

    def _within(self, cuts: list[list[Cut]], limit: int) -> list[Choice]:
        """Sentences are dropped only if their shortest cuts, with the likely answer, do not fit."""
        costs = [
            [cut.cost + extra for cut in own]
            for own, extra in zip(cuts, self._overheads, strict=True)
        ]
        values = [[cut.score for cut in own] for own in cuts]
        needed = sum(own[0] for own in costs)
        if self._relevance:
            chances = self._relevance[0]
            likeliest = costs[int(chances.argmax())]
            needed += (likeliest[-1] - likeliest[0]) * (len(costs) > 1)
            for row in np.flatnonzero(chances > 1e-3).tolist():
                for option, cut in enumerate(cuts[row]):
                    values[row][option] += (
                        ANSWER_WORTH * chances[row] * self._answer_kept(row, cut) ** 2
                    )
        skips = [0] * len(cuts)
        if needed > limit:
            if len(cuts) == 1:
                return []
            for row, salience in enumerate(self._salience):
                base = max(cut.score for cut in cuts[row])
                for option, cut in enumerate(cuts[row]):
                    values[row][option] += WORD_WORTH * salience * self._content(row, cut) - base
                if not self._kept[row]:
                    skips[row] = 1
                    costs[row].insert(0, 0)
                    values[row].insert(0, 0.0)
            if sum(own[0] for own in costs) > limit:
                return []
        options = allot(costs, values, limit, EAGERNESS / self._word_cost)
        return [
            self._choice(row, cuts[row][option - skips[row]])
            for row, option in enumerate(options)
            if option >= skips[row]
        ]

    def _content(self, row: int, cut: Cut) -> float:
        if row in self.analyses:
            return float(self.analyses[row].keep_probability[list(cut.kept)].sum())
        return 1.0 if self._budget.unit == "sentences" else len(cut.kept) / 2

    @cached_property
    def _salience(self) -> np.ndarray:
        """Near 1: more for early sentences and for the text's recurring words, 0 for a repeat."""
        from sumcomp.extraction.terms import terms_of

        sentences = self.request.sentences
        content = terms_of(sentences).content
        recurrence = np.log(np.bincount(content.ids)[content.ids])
        central = np.bincount(content.owner, recurrence, len(sentences)) / (content.lengths + 4)
        salience = (
            0.5
            + 0.5 * (central + 0.05) / (central.mean() + 0.05)
            + 1 / np.arange(1, len(sentences) + 1)
        )
        firsts = {tuple(s.words): row for row, s in reversed(list(enumerate(sentences)))}
        return salience * np.isin(np.arange(len(sentences)), list(firsts.values()))

    def _tersest(self) -> list[Choice]:
        """The last resort. Its size does not depend on the budget, so the error's figure holds."""
        request, budget = self.request, self._budget
        if self.cuttable:
            sentences = [request.sentences[row] for row in self.cuttable]
            analyses = self._compressor.analyse(sentences, guards=request.guards)
            self.analyses = {row: a.terse() for row, a in zip(self.cuttable, analyses, strict=True)}
        cuts = list(map(self._cuts, range(len(self._costs))))
        protected = [row for row, kept in enumerate(self._kept) if kept]
        rows = protected or [
            min(range(len(cuts)), key=lambda r: cuts[r][0].cost + self._overheads[r])
        ]
        shortest = [self._choice(row, cuts[row][0]) for row in rows]
        for choices in (self._within(cuts, budget.limit), shortest):
            size = budget.count(assemble(choices, True))
            if choices and size <= budget.limit:
                return choices
        raise BudgetError(budget.limit, size, budget.unit)
