"""The two ends of the range of budgets: one that holds everything, and one that holds least."""

import numpy as np

from sumcomp.extraction.ranking import NEAR_COPY, pair_similarities, ranked
from sumcomp.selection.options import Option, Options
from sumcomp.selection.pile import Kept, Pile

SHORTEST_TRIED = 25  # sentences, in the search for the cheapest cut


def everything(options: Options) -> Kept:
    """Every distinct sentence, uncut, or nothing if they do not fit."""
    pile, limit = options.pile, options.budget.limit
    rows, total = np.flatnonzero(~pile.is_repeat).tolist(), 0
    for row in rows:
        total += options.whole(row).cost
        if total > 1.1 * limit + 1:
            return {}
    firsts = np.searchsorted(pile.layout.document, pile.layout.document)  # of each row's document
    later = np.array([row for row in rows if firsts[row] and not pile.phrases[row]], np.int64)
    content = pile.terms.content
    rivals = np.array(
        [pile.overlap(content[row])[: firsts[row]].argmax() for row in later], np.int64
    )
    copies = set(later[pair_similarities(content, later, rivals) >= NEAR_COPY].tolist())
    kept = {row: pile.uncut(row) for row in rows if row not in copies}
    return kept if options.count(kept) <= limit else {}


def holders_of_phrases(pile: Pile, scores: np.ndarray) -> list[int]:
    """The best-scoring rows that between them hold every phrase to be kept."""
    rows, found = [], set[str]()
    for row in ranked(scores).tolist() if pile.keep else ():
        if pile.phrases[row] - found:
            rows.append(row)
            found |= pile.phrases[row]
    return rows


def cheapest_summary(options: Options) -> Kept:
    """The cheapest cuts that hold every phrase to be kept or, with none, the cheapest one cut."""
    pile = options.pile
    by_length = np.argsort([len(each.text) for each in pile.sentences], kind="stable").tolist()
    missing = set[str]().union(*pile.phrases)
    groups = [[row for row in by_length if each in pile.phrases[row]] for each in sorted(missing)]
    rows = sorted({row for group in groups or [by_length] for row in group[:SHORTEST_TRIED]})
    options.parse(rows)

    def priced(row: int, option: Option) -> tuple[int, int, tuple[int, ...]]:
        return options.count({row: option.kept}), row, option.kept

    cheapest = [
        min(
            priced(row, option)
            for option in options.cuts(row, np.zeros(len(pile.sentences[row].words)), terse=True)
        )
        for row in rows
    ]
    kept: Kept = {}
    while missing or not kept:
        useful = [each for each in cheapest if not missing or pile.phrases[each[1]] & missing]
        _, row, tokens = min(useful, key=lambda e: e[0] / max(len(pile.phrases[e[1]] & missing), 1))
        kept[row] = tokens
        missing -= pile.phrases[row]
    return kept
