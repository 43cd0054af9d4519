"""Why a sentence is in the summary, and which other documents say the same."""

from itertools import pairwise

import numpy as np

from sumcomp.extraction.ranking import ranked
from sumcomp.selection.pile import Pile
from sumcomp.text.model import Choice

MOST, SOME = 0.55, 0.35  # shares of a sentence's words
MOST_PATTERNS = 5
_SPELLED = "two three four five six seven eight nine ten eleven twelve"
_NUMBERS = {word: str(number) for number, word in enumerate(_SPELLED.split(), 2)}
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
    """Those with a sentence that says most of the cut, or a large part of it and little else,
    with no other figure or polarity."""
    said, source = [choice.sentence.words[token] for token in choice.kept], choice.sentence
    polarities, wanted = {_is_negated(said), _is_negated(source.words)}, set(content.tolist())
    overlap, documents = pile.overlap(content), dict[str, None]()
    for other in np.flatnonzero(overlap >= (SOME if len(wanted) > 3 else 0.99)).tolist():
        sentence = pile.sentences[other]
        if sentence.document is source.document or sentence.document.id in documents:
            continue
        own = set(pile.terms.content[other].tolist())
        is_alike = overlap[other] >= MOST or len(own & wanted) >= max(6, MOST * len(own))
        is_alike = is_alike and _is_negated(sentence.words) in polarities
        if is_alike and not _figures_differ(said, source.words, sentence.words):
            documents[sentence.document.id] = None
    return tuple(documents)


def _patterns(pile: Pile, row: int, content: np.ndarray) -> tuple[str, ...]:
    """Its best mined patterns, then its best words, each listed only if most of it is new."""
    concepts, held = pile.concepts, pile.concepts.held[row]
    mined = held[held >= concepts.bounds[2]]
    mined = mined[ranked(concepts.pattern_weights[mined - concepts.bounds[2]])]
    unexplained, kept, listed = set(content.tolist()), set(content.tolist()), list[str]()
    for concept in [*mined[:200], *content[ranked(concepts.chi_squared[content])]]:
        words = concepts.words_of(concept)
        is_new = 2 * len(unexplained.intersection(words)) > len(words)
        if is_new and kept.issuperset(words) and len(listed) < MOST_PATTERNS:
            unexplained.difference_update(words)
            listed.append(pile.terms.spell(words))
    return tuple(listed)


def _figures_differ(said: list[str], source: list[str], other: list[str]) -> bool:
    """Whether the other sentence counts the same thing differently, or has only other numbers."""
    ours, every, theirs = map(_figures, (said, source, other))
    if {unit for _, unit in ours - theirs} & {unit for _, unit in theirs - every}:
        return True
    numbers = {number for number, _ in theirs}
    return bool(ours and theirs) and numbers.isdisjoint(number for number, _ in every)


def _figures(words: list[str]) -> set[tuple[str, str]]:
    """Each number with the word after it."""
    return {
        (_NUMBERS.get(word, word.replace(",", "")), following)
        for word, following in pairwise([*map(str.lower, words), ""])
        if word[0].isdigit() or word in _NUMBERS
    }


def _is_negated(words: list[str]) -> bool:
    return not _NEGATIONS.isdisjoint(map(str.lower, words))
