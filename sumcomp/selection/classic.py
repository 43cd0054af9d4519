"""The paper's method and its baselines: rank whole sentences, choose, and only then compress."""

from collections.abc import Sequence

import numpy as np

from sumcomp.errors import SumcompError
from sumcomp.extraction.patterns import signature
from sumcomp.extraction.ranking import lead_scores, ranked, rerank, tfidf_scores
from sumcomp.extraction.relevance import Relevance
from sumcomp.selection.options import Options
from sumcomp.selection.pile import Kept, Pile

METHODS = ("patterns", "ngrams", "tfidf", "lead")
ALPHA = 0.7  # the paper leaves it open, and finds the ESK useful above 0.5
COPIED = 0.9  # the share of its words that a near-copy has from one other sentence
OVERDRAFT = 1.4  # times the budget is chosen when compression follows


def method_scores(pile: Pile, method: str, relevance: Relevance | None = None) -> np.ndarray:
    if method == "lead":
        scores = lead_scores(pile.sentences)
    elif method == "tfidf":
        scores = tfidf_scores(pile.terms, pile.background)
    else:
        scores = signature(pile.terms, pile.background, gaps=method == "patterns").scores()
    if relevance is None:
        return scores
    return (1 + scores / max(scores.max(), 1e-12)) * relevance.sentences


def method_order(options: Options, method: str, scores: np.ndarray, limit: float) -> list[int]:
    """The distinct sentences, best first, for a summary of this size."""
    pile = options.pile
    order = ranked(scores)
    order = order[~pile.is_repeat[order]]
    if method == "patterns":
        wanted = max(1, len(_first_fit(options, order.tolist(), limit)))
        order = order[rerank(scores[order], pile.terms.content.take(order), wanted, ALPHA)]
    return order.tolist()


def choose_then_compress(
    options: Options, method: str, scores: np.ndarray, required: list[int], query: str | None
) -> Kept:
    """Empty if nothing fits."""
    budget = options.budget
    is_english = options.pile.terms.language == "en"
    compressing = options.compressor is not None and is_english
    limit = budget.limit * (OVERDRAFT if compressing and budget.unit != "sentences" else 1)
    order = [row for row in method_order(options, method, scores, limit) if row not in required]
    limit -= sum(options.whole(row).cost for row in required)
    rows = [*required, *_first_fit(options, order, limit)]
    if compressing:
        rows = rows or order[:1]
    while rows:
        kept = (
            _compressed(options, rows, query)
            if compressing
            else {r: options.whole(r).kept for r in rows}
        )
        if kept and options.count(kept) <= budget.limit:
            return kept
        rows.pop()
    return {}


def _first_fit(options: Options, order: Sequence[int], limit: float) -> list[int]:
    """Each row in turn, if there is room for it and it is no near-copy of one taken."""
    pile, rows = options.pile, list[int]()
    is_taken = np.zeros(len(pile))
    for row in order:
        if limit < 1:
            break
        cost = options.whole(row).cost
        if cost <= limit and (pile.overlap(pile.terms.content[row]) * is_taken).max() < COPIED:
            rows.append(row)
            is_taken[row] = 1
            limit -= cost
    return rows


def _compressed(options: Options, rows: list[int], query: str | None) -> Kept:
    from sumcomp.selection.sharing import Request, compress_many  # loads the compressor's libraries

    assert options.compressor is not None
    row_of = {options.pile.sentences[row]: row for row in sorted(rows)}
    request = Request(list(row_of), options.budget, query, options.pile.keep, options.guards)
    (choices,) = compress_many([request], options.compressor)
    if isinstance(choices, SumcompError):
        return {}
    return {row_of[choice.sentence]: choice.kept for choice in choices}
