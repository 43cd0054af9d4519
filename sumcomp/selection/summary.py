"""Documents and a budget in, the sentences of a summary out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from sumcomp.errors import BudgetError, SumcompError
from sumcomp.extraction.background import Background
from sumcomp.extraction.relevance import Match, Relevance, WordVectors
from sumcomp.extraction.weights import Weights, load_weights
from sumcomp.selection import classic
from sumcomp.selection.appraisal import Appraisal
from sumcomp.selection.evidence import with_evidence
from sumcomp.selection.joint import JointSelection
from sumcomp.selection.limits import cheapest_summary, everything, holders_of_phrases
from sumcomp.selection.options import Options
from sumcomp.selection.pile import Kept, Pile
from sumcomp.text.budget import Budget
from sumcomp.text.model import Choice, Sentence

if TYPE_CHECKING:
    from sumcomp.compression.compressor import Compressor

METHODS = ("joint", *classic.METHODS)


def select_summary(
    documents: Sequence[Sequence[Sentence]],
    budget: Budget,
    *,
    compressor: "Compressor | None",
    method: str = "joint",
    query: str | None = None,
    keep: Sequence[str] = (),
    guards: bool = True,
    background: Background | None = None,
    weights: Weights | None = None,
    word_vectors: WordVectors | None = None,
) -> list[Choice]:
    """In reading order, within the budget on `assemble(choices, keep_structure=False)`.

    Without a compressor, sentences stay whole. Each phrase of `keep` that the documents hold is in
    the summary. `word_vectors` match a query in other words, and default to the compressor's.
    """
    if method not in METHODS:
        raise SumcompError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    if not any(documents):
        return []
    weights = weights or load_weights()
    pile = Pile(documents, keep, background, trim_connectives=compressor is not None)
    options = Options(pile, budget, compressor, guards)
    relevance = None
    if query and query.strip():
        vectors = word_vectors or (compressor.word_vectors if compressor else None)
        relevance = Match(pile.sentences, pile.terms, query, vectors, background).relevance(weights)
    kept, scores = choose(options, method, weights, relevance, query)
    scores = scores / max(scores.max(), 1e-12)
    return [
        with_evidence(pile, row, pile.choice(row, kept[row], round(float(scores[row]), 4)))
        for row in pile.reading_order(kept)
    ]


def choose(
    options: Options,
    method: str,
    weights: Weights,
    relevance: Relevance | None = None,
    query: str | None = None,
) -> tuple[Kept, np.ndarray]:
    """The tokens kept of each chosen row, and every row's score."""
    pile, budget = options.pile, options.budget
    if method == "joint":
        appraisal = Appraisal(pile, pile.concepts.chances(weights), weights["search"], relevance)
        scores = appraisal.scores
    else:
        scores = classic.method_scores(pile, method, relevance)

    def attempt(required: list[int]) -> Kept:
        if method == "joint":
            return JointSelection(appraisal, options).run(required)
        return classic.choose_then_compress(options, method, scores, required, query)

    required = holders_of_phrases(pile, scores)
    kept = everything(options) or attempt(required)
    if not kept or not kept.keys() >= set(required):
        cheapest = cheapest_summary(options)
        if (smallest := options.count(cheapest)) > budget.limit:
            raise BudgetError(budget.limit, smallest, budget.unit)
        kept = (required and attempt(list(cheapest))) or {}
        if not kept.keys() >= cheapest.keys():
            kept = cheapest
    return kept, scores
