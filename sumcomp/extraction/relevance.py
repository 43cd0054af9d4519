"""Which sentences answer a question, and which of their tokens are the answer.

Two small log-linear models read stems, pairs, static word vectors and the kind of answer asked for.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sumcomp.extraction.background import Background, shipped_background
from sumcomp.extraction.sequences import encode, grouped
from sumcomp.extraction.terms import Terms, terms_of
from sumcomp.extraction.weights import Features, Weights, linear, load_weights
from sumcomp.text.japanese import split_japanese
from sumcomp.text.model import Document, Sentence
from sumcomp.text.tokens import tokenise

WordVectors = Callable[[Sequence[str]], np.ndarray]

MOST_QUERY_TERMS = 64  # of a longer query, the rarest
UNRELATED = 0.3  # the cosine up to which two words' vectors say nothing
SHARED_PREFIX = 5
ASKED = 0.2  # how much the query's own words matter: they say what the answer is an answer to
_ASKING = ("what", "which", "who", "whom", "whose", "when", "where", "how", "why")

_NUMBER = (
    r".*\d|(?i:(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty"
    r"|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand|[mb]illion|dozen|half"
    r"|twice)s?\b)"
)
_TIME = (
    r"\d{3,4}(?!,)|\d+(?:th|st|nd|rd|:\d\d)|(?:century|ago|\w+day|January|February|March|April"
    r"|May|June|July|August|September|October|November|December)$"
)
# How a question asks for a kind of answer, and what such an answer's words look like.
_KINDS = [
    (
        r"^when\b|\bwhen\W*$|\b(?:what|which) (?:year|decade|century|date|day|month|time)|いつ",
        _TIME,
    ),
    (
        r"\bhow (?:many|much|long|old|far|large|big|often|high|tall|fast)\b|いく[つら]"
        r"|\bwhat (?:\w+ ){0,3}(?:percent\w*|number|age|population|cost|price|score|rate)\b",
        _NUMBER,
    ),
    (
        r"^(?:\w+ )?(?:who|whom|whose|where)\b|\b(?:who|whom|where)\W*$|\b(?:name|called)\b"
        r"|\b(?:what|which) (?:\w+ )?(?:city|country|company|team|state|person|group|river)\b",
        r"[A-Z]",
    ),
]


class Relevance(NamedTuple):
    sentences: np.ndarray  # the chance that each one holds the answer; they sum to 1
    tokens: list[np.ndarray]  # 0 to 1: how much each token matters, if its sentence is the one


def token_relevance(
    sentences: Sequence[Sentence],
    query: str,
    word_vectors: WordVectors | None = None,
    weights: Weights | None = None,
) -> Relevance:
    """Without `word_vectors`, words match by their stems and first letters alone."""
    if not sentences:
        return Relevance(np.zeros(0), [])
    return Match(sentences, terms_of(sentences), query, word_vectors).relevance(
        weights or load_weights()
    )


class Match:
    """A query laid against some sentences."""

    def __init__(
        self,
        sentences: Sequence[Sentence],
        terms: Terms,
        query: str,
        word_vectors: WordVectors | None = None,
        background: Background | None = None,
    ) -> None:
        self.sentences, self.terms = sentences, terms
        background = background or shipped_background(terms.language)
        asked = terms_of(_as_sentences(query, terms.language))
        number = {term: index for index, term in enumerate(terms.vocabulary)}
        own = np.array([number.get(term, -1) for term in asked.vocabulary], np.int64)
        self._query = own[asked.words.ids]
        rarity, self._rarity = _rarity(asked, background), _rarity(terms, background)
        wanted = np.argsort(-rarity * asked.is_content, kind="stable")
        wanted = wanted[: min(MOST_QUERY_TERMS, int(asked.is_content.sum()))]
        # [query terms, vocabulary]: 1 for the same stem, less for a related word
        self._same = own[wanted, None] == np.arange(len(terms.vocabulary))
        said = [asked.spellings[term] for term in asked.words.ids]
        self._asking = next(
            (i for i, word in enumerate(said) if word.lower() in _ASKING), len(said)
        )
        focus = [term for term in asked.words.ids[self._asking + 1 :][:1] if asked.is_content[term]]
        spellings = [asked.spellings[term] for term in [*wanted, *focus]]
        self._spelled = {form for word in spellings for form in (word, word.lower(), word.title())}
        cosine = _cosines(spellings, terms, word_vectors if terms.language == "en" else None)
        self._like_focus = cosine[len(wanted) :].sum(axis=0)
        related = _related(spellings, terms, cosine)[: len(wanted)]
        self._alike = np.maximum(self._same, related).astype(np.float32)
        self._exact = self._best_per_sentence(self._same)
        local = np.log((len(sentences) + 1) / (self._exact.sum(axis=1) + 0.5))
        self._importance = local * np.sqrt(rarity[wanted])
        self._importance /= max(self._importance.sum(), 1e-9)
        self._is_asked = self._same.any(axis=0)[terms.words.ids]
        self._is_kind = self._of_the_kind_asked(query.lower().strip()) & ~self._is_asked

    def relevance(self, weights: Weights) -> Relevance:
        scores = linear(self.sentence_features(), weights["query"]) * self._alike.any()
        chances = np.exp(scores - scores.max())
        answer = np.exp(linear(self.word_features(), weights["answer"]))
        words, tokens = self.terms.words, []
        for row, sentence in enumerate(self.sentences):
            own = slice(*words.bounds[row : row + 2])
            matters = np.zeros(len(sentence.words))
            likely = answer[own] / answer[own].max(initial=1e-9)
            matters[self.terms.token[own]] = np.maximum(likely, ASKED * self._is_asked[own])
            tokens.append(matters)
        return Relevance(chances / chances.sum(), tokens)

    def sentence_features(self) -> Features:
        words, importance = self.terms.words, self._importance[:, None]
        alike = self._best_per_sentence(self._alike)
        passage = encode([[(id(s.document), s.paragraph) for s in self.sentences]])[0].ids
        in_passage = np.zeros((passage.max() + 1, len(alike)))
        np.maximum.at(in_passage, passage, alike.T)
        document = np.array([id(sentence.document) for sentence in self.sentences])
        before = np.roll(alike, 1, axis=1) * (document == np.roll(document, 1))
        before[:, 0] = 0
        pairs = np.zeros(len(words))
        known = np.minimum(self._query[:-1], self._query[1:]) >= 0
        keys = (self._query[:-1] * words.alphabet + self._query[1:])[known]
        is_pair = np.isin(words.ids[:-1] * words.alphabet + words.ids[1:], keys)
        is_pair &= words.owner[:-1] == words.owner[1:]
        np.add.at(pairs, words.owner[1:][is_pair], 1)
        is_function = np.isin(words.ids, self._query) & ~self.terms.is_content[words.ids]
        function = grouped(
            words.owner[is_function], words.ids[is_function], len(words), words.alphabet
        )
        return {
            "stems": (importance * self._exact).sum(axis=0),
            "related": (importance * (alike - self._exact)).sum(axis=0),
            "function_words": np.bincount(function.owner, minlength=len(words)) * 1.0,
            "spellings": np.array(
                [len(self._spelled.intersection(s.words)) for s in self.sentences]
            ),
            "pairs": np.log1p(pairs),
            "sentence_before": (importance * np.maximum(before - alike, 0)).sum(axis=0),
            "paragraph": (importance * in_passage[passage].T).sum(axis=0),
            "kind": 1.0 * (np.bincount(words.owner, self._is_kind, len(words)) > 0),
        }

    def word_features(self) -> Features:
        words, query = self.terms.words, [-1, *self._query.tolist(), -1, -1]
        near = np.zeros(len(words.ids))
        for importance, alike in zip(self._importance, self._alike, strict=True):
            near += importance * np.maximum(
                *(self._fading(alike[words.ids], 0.92, way) for way in (1, -1))
            )
        before, focus = query[self._asking], query[self._asking + 2]
        is_content = self.terms.is_content[words.ids]
        return {
            "asked": 1.0 * self._is_asked,
            "kind": 1.0 * self._is_kind,
            "content": 1.0 * is_content,
            "rarity": self._rarity[words.ids] * is_content,
            "near": near,
            # "in what city": the answer follows "in", stands before "city", and is like "city".
            "after": self._fading(1.0 * (words.ids == before), 0.6, 1),
            "before": self._fading((words.ids == focus) * 1.0 * is_content, 0.6, -1),
            "like": self._like_focus[words.ids] * ~self._is_asked,
        }

    def _fading(self, values: np.ndarray, decay: float, way: int) -> np.ndarray:
        """The greatest of the values before (1) or after (-1) each word, times decay^distance."""
        owner = self.terms.words.owner[::way]
        slope = -np.log(decay) * np.arange(len(owner)) + 100.0 * way * owner  # 100 ends a sentence
        best = np.maximum.accumulate(np.log(values[::way] + 1e-30) + slope)
        return np.exp(np.append(-np.inf, best)[:-1] - slope)[::way]

    def _best_per_sentence(self, values: np.ndarray) -> np.ndarray:
        """From [query terms, vocabulary] to [query terms, sentences]."""
        content = self.terms.content
        best = np.zeros((len(values), len(content)))
        for row, own in zip(best, values, strict=True):
            (places,) = np.nonzero(own[content.ids])
            np.maximum.at(row, content.owner[places], own[content.ids[places]])
        return best

    def _of_the_kind_asked(self, query: str) -> np.ndarray:
        terms = self.terms
        shape = next((shape for asking, shape in _KINDS if re.search(asking, query)), None)
        if shape is None:
            return np.zeros(len(terms.words.ids), bool)
        tokens, forms = encode(sentence.words for sentence in self.sentences)
        fits = np.array([re.match(shape, form) is not None for form in forms], bool)
        own = fits[tokens.ids[tokens.bounds[terms.words.owner] + terms.token]]
        return own & terms.is_content[terms.words.ids]


def _as_sentences(query: str, language: str) -> list[Sentence]:
    """A query is too short to show its language, so it takes that of the documents."""
    pieces = split_japanese(query, 0, len(query)) if language == "ja" else [tokenise(query)]
    return [Sentence(Document("", query), 0, *piece, language=language) for piece in pieces]


def _rarity(terms: Terms, background: Background) -> np.ndarray:
    return np.log(1 + background.size / (background.count_words(terms.vocabulary) + 20))


def _cosines(words: list[str], terms: Terms, word_vectors: WordVectors | None) -> np.ndarray:
    if word_vectors is None or not words or not terms.spellings:
        return np.zeros((len(words), len(terms.spellings)))
    # Rounded, the products are whole numbers, which sum exactly on any number of threads.
    left, right = (np.rint(word_vectors(each) * 1024) for each in (words, terms.spellings))
    return (left @ right.T) / 1024**2


def _related(words: list[str], terms: Terms, cosine: np.ndarray) -> np.ndarray:
    starts = np.array([word[:SHARED_PREFIX].lower() for word in [*words, *terms.spellings]], str)
    related = 0.6 * (starts[: len(words), None] == starts[len(words) :])
    related = np.maximum(related, (cosine - UNRELATED) / (1 - UNRELATED))
    is_number = np.array([term[0].isdigit() for term in terms.vocabulary], bool)
    return related.clip(max=1) * (terms.is_content & ~is_number)
