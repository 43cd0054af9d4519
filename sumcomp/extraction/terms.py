"""Sentences as sequences of terms: stems, with the function words marked and no punctuation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import Stemmer

from sumcomp.extraction.sequences import Sequences, encode
from sumcomp.text.japanese import morphemes
from sumcomp.text.model import Sentence

FUNCTION_MARK = " "  # no token starts with it, so "US" and "us" stay apart
STOP_WORDS = frozenset(
    """a about above across after again against all almost along already also although always am
    among an and another any anyone anything are around as at be because been before being below
    between both but by ca can cannot could did do does doing done down during each either else
    even ever every few for from further had has have having he her here hers herself him himself
    his how however i if in into is it its itself just many may me might more most much must my
    myself neither no nor not now of off on once only onto or other others our ours ourselves out
    over own per quite rather really said same say says shall she should since so some something
    still such than that the their theirs them themselves then there these they this those though
    through thus to too toward towards under until up upon us very via was we were what when where
    whether which while who whom whose why will with within without wo would yet you your yours
    yourself n't 's 're 've 'll 'd 'm mr. mrs. ms. um uh er oh yeah okay ok""".split()
)
_JAPANESE_CONTENT = ("名詞", "動詞", "形容詞", "形状詞")


@dataclass(frozen=True)
class Terms:
    words: Sequences  # function words included
    token: np.ndarray  # for each position in `words`, its index among its sentence's tokens
    vocabulary: list[str]
    spellings: list[str]  # each term as it was first written
    language: str  # of most sentences

    @cached_property
    def is_content(self) -> np.ndarray:
        """For each term of the vocabulary."""
        return np.array([term[0] != FUNCTION_MARK for term in self.vocabulary], bool)

    @cached_property
    def content(self) -> Sequences:
        return self.words.where(self.is_content[self.words.ids])

    def tokens_of(self, row: int) -> np.ndarray:
        return self.token[self.words.bounds[row] : self.words.bounds[row + 1]]

    def spell(self, pattern: Sequence[int] | np.ndarray, joint: str = " … ") -> str:
        return joint.join(self.spellings[term] for term in pattern)


def terms_of(sentences: Sequence[Sentence]) -> Terms:
    """Punctuation is left out. English and Japanese words are reduced to their stems."""
    rows: list[Sequence[str | tuple[str, str]]] = [
        each.words if each.language == "en" else _analysed(each) for each in sentences
    ]
    tokens, forms = encode(rows)
    stemmer = Stemmer.Stemmer("english", 0)
    number: dict[str, int] = {"": -1}
    spellings, term_ids = list[str](), []
    for form in forms:
        word, term = form if isinstance(form, tuple) else (form, english_term(form, stemmer))
        if term not in number:
            number[term] = len(spellings)
            spellings.append(word)
        term_ids.append(number[term])
    ids = np.array(term_ids, np.int64)[tokens.ids]
    token = np.arange(len(ids)) - tokens.bounds[tokens.owner]
    languages = Counter(sentence.language for sentence in sentences)
    return Terms(
        Sequences(ids, tokens.bounds, len(spellings)).where(ids >= 0),
        token[ids >= 0],
        list(number)[1:],
        spellings,
        max(languages, key=languages.__getitem__, default="en"),
    )


def english_term(word: str, stemmer: Stemmer.Stemmer) -> str:
    """The stem, the marked function word, or "" for punctuation."""
    lower = word.lower()
    if lower in STOP_WORDS and word not in ("US", "WHO"):
        return FUNCTION_MARK + lower
    if lower.isalpha():
        return stemmer.stemWord(lower)
    if not any(map(str.isalnum, lower)):
        return ""
    return lower.replace(".", "") if lower.endswith(".") else stemmer.stemWord(lower)


def _analysed(sentence: Sentence) -> list[tuple[str, str]]:
    """Each word with its term, outside English."""
    known = {}
    if sentence.language == "ja" and sentence.kind != "verbatim":
        for morpheme in morphemes("".join(sentence.words)):
            part, detail = morpheme.part_of_speech()[:2]
            is_content = part in _JAPANESE_CONTENT and detail != "非自立可能"
            mark = "" if is_content else FUNCTION_MARK
            known[morpheme.surface()] = mark + morpheme.normalized_form().casefold()

    def term(word: str) -> str:
        if not any(map(str.isalnum, word)):
            return ""
        # With no list for the language, its short words are the best guess at its function words.
        is_short = len(word) <= 3 and word[1:].islower() or (len(word) == 1 and word.islower())
        return known.get(word) or FUNCTION_MARK * is_short + word.casefold()

    return [(word, term(word)) for word in sentence.words]
