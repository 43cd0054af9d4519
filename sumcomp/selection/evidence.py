"""Why a sentence is in the summary, and which other documents say the same."""

import numpy as np

from sumcomp.selection.pile import Pile
from sumcomp.text.model import Choice

AGREEING_SHARE = 0.6  # of a cut's words, weighted by their rarity
MOST_PATTERNS = 5
_NUMBERS = frozenset("two three four five six seven eight nine ten eleven twelve".split())
_NEGATIONS = frozenset(
    "not n't no never nor neither none without denied denies deny ない なかっ ず ませ".split()
)


def with_evidence(pile: Pile, row: int, choice: Choice) -> Choice:
    kept = np.array(choice.kept) - pile.skipped[row]
    words = pile.terms.words[row][np.isin(pile.terms.tokens_of(row), kept)]
    content = words[pile.terms.is_content[words]]
    return choice._replace(
        agreeing=_agreeing(pile, row, choice, content), patterns=_patterns(pile, row, content)
    )


def _agreeing(pile: Pile, row: int, choice: Choice, content: np.ndarray) -> tuple[str, ...]:
    """Those with a sentence that holds most of the cut's words, and no other figure or polarity."""
    said = [choice.sentence.words[token] for token in choice.kept]
    figures, every_figure = _figures(said), _figures(choice.sentence.words)
    polarities = {_is_negated(said), _is_negated(choice.sentence.words)}
    needed = AGREEING_SHARE if len(content) > 3 else 0.99
    documents: dict[str, None] = {}
    for other in np.flatnonzero(pile.overlap(content) >= needed):
        sentence = pile.sentences[other]
        if sentence.document is choice.sentence.document or sentence.document.id in documents:
            continue
        theirs = _figures(sentence.words)
        if _is_negated(sentence.words) in polarities and not (
            figures - theirs and theirs - every_figure
        ):
            documents[sentence.document.id] = None
    return tuple(documents)


def _patterns(pile: Pile, row: int, content: np.ndarray) -> tuple[str, ...]:
    """Its best mined patterns, or failing those its best words, leaving out any that add no word."""
    concepts, terms = pile.concepts, pile.terms
    held = concepts.held[row]
    mined = held[held >= concepts.bounds[2]]
    ranking = [
        *mined[np.argsort(-concepts.pattern_weights[mined - concepts.bounds[2]], kind="stable")][
            :200
        ],
        *content[np.argsort(-concepts.chi_squared[content], kind="stable")],
    ]
    unexplained, kept, listed = set(content.tolist()), set(content.tolist()), []
    for concept in ranking:
        words = concepts.words_of(concept)
        if kept.issuperset(words) and 2 * len(unexplained.intersection(words)) > len(words):
            unexplained.difference_update(words)
            listed.append(terms.spell(words))
            if len(listed) == MOST_PATTERNS:
                break
    return tuple(listed)


def _figures(words: list[str]) -> set[str]:
    return {
        word.replace(",", "") for word in words if word[0].isdigit() or word.lower() in _NUMBERS
    }


def _is_negated(words: list[str]) -> bool:
    return not _NEGATIONS.isdisjoint(map(str.lower, words))
