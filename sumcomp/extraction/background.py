"""How many sentences of a reference corpus hold a pattern.

An `Index` keeps the corpus's terms and counts exactly. A `Table`, which is what ships, lists
words and common pairs, and estimates the rest. docs/summarising.md describes both files.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from sumcomp.errors import SumcompError
from sumcomp.extraction.prefixspan import Patterns, mine
from sumcomp.extraction.sequences import Sequences, bounds_of, grouped, look_up
from sumcomp.extraction.terms import terms_of
from sumcomp.resources import CHECKPOINTS
from sumcomp.storage import damaged, has_part, load_part, save_part
from sumcomp.text.model import Document, Sentence
from sumcomp.text.sentences import split_sentences

PART = "background"
SENTENCES_AT_ONCE = 5_000


class Background:
    """What both kinds share: a vocabulary, and how many sentences hold each of its words."""

    def __init__(self, vocabulary: list[str], size: int, word_counts: np.ndarray) -> None:
        self.vocabulary, self.size, self.word_counts = vocabulary, size, word_counts
        self._number = dict(zip(vocabulary, range(len(vocabulary)), strict=True))

    def count_words(self, terms: Sequence[str]) -> np.ndarray:
        return self._counts_of(self._ids(terms))

    def count(self, patterns: Patterns, terms: Sequence[str]) -> list[np.ndarray]:
        """For each level of patterns over these terms, the sentences that hold each one."""
        raise NotImplementedError

    def save(self, folder: str | Path) -> None:
        raise NotImplementedError

    def _ids(self, terms: Sequence[str]) -> np.ndarray:
        return np.array([self._number.get(term, -1) for term in terms], np.int64)

    def _counts_of(self, ids: np.ndarray) -> np.ndarray:
        counts = np.zeros(len(ids))
        counts[ids >= 0] = self.word_counts[ids[ids >= 0]]
        return counts

    def _write(self, folder: str | Path, arrays: dict[str, np.ndarray], **fields: object) -> None:
        small = {name: a.astype(np.min_scalar_type(a.max(initial=0))) for name, a in arrays.items()}
        description = {"sentences": self.size, **fields, "vocabulary": "\n".join(self.vocabulary)}
        try:
            save_part(Path(folder), PART, description, small)
        except OSError as error:
            raise SumcompError(f"cannot write the index to {folder}: {error.strerror}") from error


class Index(Background):
    def __init__(self, vocabulary: list[str], sentences: Sequences) -> None:
        self.sentences = sentences
        counts = np.zeros(len(vocabulary), np.int64)
        for part in self._parts():
            distinct = grouped(part.owner, part.ids, len(part), part.alphabet).ids
            np.add.at(counts, distinct, 1)
        super().__init__(vocabulary, len(sentences), counts)

    def count(self, patterns: Patterns, terms: Sequence[str]) -> list[np.ndarray]:
        counts = [np.zeros(len(level.keys)) for level in patterns.levels]
        if not counts:
            return counts
        wanted = patterns.levels[0].keys
        own = self._ids([terms[term] for term in wanted])
        translation = np.full(len(self.vocabulary) + 1, -1)  # the last cell takes unknown terms
        translation[own] = wanted
        # An n-gram must not jump a word that the patterns lack, so a stand-in holds its place.
        stand_in = patterns.alphabet * max(len(level.keys) for level in patterns.levels)
        for part in self._parts():
            ids = translation[part.ids]
            part = Sequences(np.where(ids < 0, stand_in, ids), part.bounds, patterns.alphabet)
            found = patterns.find(part.where(ids >= 0) if patterns.gaps else part)
            for total, (pattern, _) in zip(counts, found, strict=True):
                total += np.bincount(pattern, minlength=len(total))
        return counts

    def table(self, min_word_count: int, min_pair_count: int) -> "Table":
        """The words and ordered pairs that at least so many sentences hold."""
        listed = self.word_counts >= min_word_count
        vocabulary = [term for term, keep in zip(self.vocabulary, listed, strict=True) if keep]
        gapped = mine(self.sentences, min_pair_count, max_length=2)
        pairs, counts = np.zeros((0, 2), np.int64), np.zeros((2, 0), np.int64)
        if len(gapped.levels) == 2:
            adjacent = self.count(replace(gapped, gaps=False), self.vocabulary)[1]
            _, pairs = gapped.words()
            counts = np.array([gapped.levels[1].support, adjacent], np.int64)
        keep = listed[pairs].all(axis=1)
        first, second = (np.cumsum(listed) - 1)[pairs[keep]].T
        arrays = {
            "words": self.word_counts[listed],
            "pairs_per_word": np.bincount(first, minlength=len(vocabulary)),
            "second": second,
            "gapped": counts[0, keep],
            "adjacent": counts[1, keep],
        }
        return Table(vocabulary, self.size, arrays, min_pair_count)

    def save(self, folder: str | Path) -> None:
        arrays = {"terms": self.sentences.ids, "lengths": self.sentences.lengths}
        self._write(folder, arrays, kind="index")

    def _parts(self) -> Iterator[Sequences]:
        rows = np.arange(len(self.sentences))
        for start in range(0, len(rows), SENTENCES_AT_ONCE):
            yield self.sentences.take(rows[start : start + SENTENCES_AT_ONCE])


class Table(Background):
    def __init__(
        self, vocabulary: list[str], size: int, arrays: dict[str, np.ndarray], min_pair_count: int
    ) -> None:
        super().__init__(vocabulary, size, arrays["words"])
        self.arrays, self.min_pair_count = arrays, min_pair_count
        rows = np.arange(len(vocabulary)) * len(vocabulary)
        self._keys = np.repeat(rows, arrays["pairs_per_word"]) + arrays["second"]

    def count(self, patterns: Patterns, terms: Sequence[str]) -> list[np.ndarray]:
        """A longer pattern is a Markov chain of its pairs, and never above any pair within it."""
        own = self._ids(terms)
        counts: list[np.ndarray] = []
        for level, words in zip(patterns.levels, patterns.words(), strict=True):
            *earlier, last = own[words].T
            estimate = self._counts_of(last)
            if earlier:
                chance = self._count_pairs(earlier[-1], last, patterns.gaps)
                chance /= np.maximum(self._counts_of(earlier[-1]), 1)
                estimate = counts[-1][level.keys // patterns.alphabet] * chance
                for column in earlier[:-1]:
                    estimate = np.minimum(estimate, self._count_pairs(column, last, gaps=True))
                if len(earlier) > 1:
                    estimate = np.minimum(estimate, chance * self._counts_of(earlier[-1]))
            counts.append(estimate)
        return counts

    def save(self, folder: str | Path) -> None:
        self._write(folder, self.arrays, kind="table", min_pair_count=self.min_pair_count)

    def _count_pairs(self, first: np.ndarray, second: np.ndarray, gaps: bool) -> np.ndarray:
        row = look_up(self._keys, np.where(second < 0, -1, first * len(self.vocabulary) + second))
        by_chance = self._counts_of(first) * self._counts_of(second) / (2 * self.size)
        counts = np.minimum(by_chance, self.min_pair_count - 1)
        counts[row >= 0] = self.arrays["gapped" if gaps else "adjacent"][row[row >= 0]]
        return counts


def index_sentences(sentences: Iterable[Sentence]) -> Index:
    """An exact background. Only the terms' ids are held in memory, not the text."""
    number: dict[str, int] = {}
    ids, lengths = [], []
    stream = iter(sentences)
    while batch := list(islice(stream, SENTENCES_AT_ONCE)):
        terms = terms_of(batch)
        own = np.zeros(len(terms.vocabulary), np.int32)
        for term in np.flatnonzero(terms.is_content):
            own[term] = number.setdefault(terms.vocabulary[term], len(number))
        ids.append(own[terms.content.ids])
        lengths.append(terms.content.lengths)
    if not number:
        raise SumcompError("the corpus holds no words to index")
    bounds = bounds_of(np.concatenate(lengths))
    return Index(list(number), Sequences(np.concatenate(ids), bounds, len(number)))


def build_index(documents: Iterable[Document]) -> Index:
    return index_sentences(each for document in documents for each in split_sentences(document))


def load_background(folder: str | Path) -> Background:
    """An index or a table, as saved."""
    folder = Path(folder)
    if not has_part(folder, PART):
        raise SumcompError(f"{folder} holds no background; build one with `sumcomp index`")
    description, arrays = load_part(folder, PART)
    try:
        vocabulary = description["vocabulary"].split("\n")
        words = arrays["words"] if description["kind"] == "table" else arrays["terms"]
        if description["kind"] == "table" and len(words) == len(vocabulary):
            size, floor = int(description["sentences"]), int(description["min_pair_count"])
            return Table(vocabulary, size, arrays, floor)
        if description["kind"] == "index" and int(words.max()) + 1 == len(vocabulary):
            return Index(
                vocabulary, Sequences(words, bounds_of(arrays["lengths"]), len(vocabulary))
            )
        raise ValueError("its vocabulary does not match its counts")
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise damaged(folder, PART, error) from error


@cache
def shipped_background(language: str) -> Background:
    """Languages without a table get the English one, to which their words are all new."""
    return load_background(CHECKPOINTS / "background" / ("ja" if language == "ja" else "en"))
