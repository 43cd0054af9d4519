"""Several cuts of one sentence, for a person or a reranker to choose from."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

from sumcomp.errors import BudgetError, SumcompError
from sumcomp.job import Job
from sumcomp.rendering.result import Result
from sumcomp.text.budget import Budget
from sumcomp.text.cuts import protected_tokens
from sumcomp.text.model import Choice

if TYPE_CHECKING:
    from sumcomp.compression.compressor import Compressor
    from sumcomp.compression.cut import Cut

MOST_BEST = 1000


class _Cutter:
    def __init__(self, job: Job, compressor: "Compressor") -> None:
        if len(job.sentences) != 1 or "en" not in job.languages:
            raise SumcompError("alternative cuts take exactly one English sentence")
        if job.settings.query:
            raise SumcompError("alternative cuts take no query; use compress")
        self.job, (sentence,) = job, job.sentences
        self.budget = job.budget or Budget("words", len(sentence.text))
        self.costs = self.budget.token_costs(sentence)
        self.keep = protected_tokens(sentence, job.settings.keep)
        (self.analysis,) = compressor.analyse([sentence], guards=job.settings.guards)

    def results(self, cuts: Iterable["Cut"]) -> list[Result]:
        """Best first. Cuts that differ only in punctuation often read the same."""
        sentence, distinct = self.job.sentences[0], dict[str, Result]()
        for cut in sorted(cuts, key=lambda cut: -cut.score):
            result = self.job.result([Choice(sentence, cut.kept, cut.score)])
            if result.text:
                distinct.setdefault(result.text, result)
        return list(distinct.values())

    def by_length(self) -> dict[int, Result]:
        """The best cut at each length within the budget."""
        best: dict[int, Result] = {}
        for result in self.results(self.analysis.cuts(self.costs, None, self.keep)):
            best.setdefault(self.budget.count(result.text), result)
        if min(best, default=0) > self.budget.limit:
            raise BudgetError(self.budget.limit, min(best), self.budget.unit)
        return {size: best[size] for size in sorted(best) if size <= self.budget.limit}


def every_length(job: Job, compressor: "Compressor") -> list[Result]:
    return list(_Cutter(job, compressor).by_length().values())


def n_best(job: Job, compressor: "Compressor", n: int) -> list[Result]:
    if not 1 <= n <= MOST_BEST:
        raise SumcompError(f"n must be from 1 to {MOST_BEST}, not {n}")
    cutter = _Cutter(job, compressor)
    budget, wanted = cutter.budget, 2 * n
    most = math.inf if job.budget is None else budget.limit
    while True:
        cuts = cutter.analysis.best(wanted, cutter.costs, None, cutter.keep, most=most)
        results = [each for each in cutter.results(cuts) if budget.count(each.text) <= budget.limit]
        if len(results) >= n or len(cuts) < wanted or wanted > 32 * n:
            return results[:n] or list(cutter.by_length().values())[:n]
        wanted *= 4
