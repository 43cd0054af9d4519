"""What a summary should cover: words, adjacent pairs and mined patterns, together "concepts".

A concept's weight is the chance that a person's summary holds it, by logistic regression on how
many documents hold it, how early, and its χ² against the background.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sumcomp.extraction.background import Background, shipped_background
from sumcomp.extraction.patterns import Contrast, signature
from sumcomp.extraction.sequences import (
    Sequences,
    bounds_of,
    grouped,
    look_up,
    run_starts,
    stable_sort,
)
from sumcomp.extraction.terms import FUNCTION_MARK, Terms
from sumcomp.extraction.weights import Features, Weights, linear, sigmoid

KINDS = ("word", "pair", "pattern")
LONGEST_PATTERN = 3
_SPEAKER = frozenset(FUNCTION_MARK + word for word in ("i", "me", "my", "we", "our", "us"))
_PERSONAL = _SPEAKER | {FUNCTION_MARK + "you", FUNCTION_MARK + "your"}
# The stems of who said it and on which day: every report has them, and few summaries.
_REPORTING = frozenset(
    [FUNCTION_MARK + word for word in ("said", "say", "says")]
    + "told accord add report today yesterday tonight tomorrow".split()
    + "monday tuesday wednesday thursday friday saturday sunday".split()
)


class Layout(NamedTuple):
    """Where each sentence stands. The sentences of a document are consecutive."""

    document: np.ndarray
    position: np.ndarray  # among its document's running text
    quoted: np.ndarray


class Concepts:
    """Numbered words first, then pairs, then patterns; `held[i]` lists those of sentence i."""

    def __init__(self, terms: Terms, layout: Layout, background: Background | None = None) -> None:
        self.terms, self.layout = terms, layout
        self.background = background or shipped_background(terms.language)
        words = terms.words
        self.signature = signature(terms, self.background, LONGEST_PATTERN)
        keys = np.sort(_adjacent_pairs(words)[1])
        self._pair_keys = keys[run_starts(keys)]
        mined = [
            rows[:, [0, rows.shape[1] // 2, -1]] for rows in self.signature.patterns.words()
        ] or [np.zeros((0, 3), np.int64)]
        is_pattern = self.signature.weight > 0
        is_pattern[: len(mined[0])] = False
        self._mined = np.flatnonzero(is_pattern)
        self._mined_lengths = np.repeat(np.arange(len(mined)) + 1, [len(m) for m in mined])[
            is_pattern
        ]
        self.members = {
            "word": np.arange(words.alphabet)[:, None],
            "pair": np.column_stack(np.divmod(self._pair_keys, max(words.alphabet, 1))),
            "pattern": np.concatenate(mined)[is_pattern],  # a two-word pattern repeats its last
        }
        self.bounds = bounds_of(np.array([len(self.members[kind]) for kind in KINDS]))
        self.held = self.find(words)
        is_personal = self._among(_PERSONAL)
        self.personal = np.bincount(words.owner, is_personal[words.ids], len(words)) > 0
        # Near 1 for reports, which put what matters first, and near 0 for reviews and talk.
        self.reported = (1 - float((self.personal & ~layout.quoted).mean())) ** 4
        support = np.bincount(self.held.ids, minlength=len(self))[: words.alphabet]
        elsewhere = self.background.count_words(terms.vocabulary)
        contrast = Contrast.of(len(words), self.background)
        self.chi_squared = contrast.chi_squared(support, elsewhere) * terms.is_content
        self.rarity = np.log((self.background.size + 1) / (elsewhere + 1)) * terms.is_content
        self.pattern_weights = self.signature.weight[self._mined]

    def __len__(self) -> int:
        return int(self.bounds[-1])

    def find(self, words: Sequences) -> Sequences:
        """The concepts in other sequences of the same terms, such as cuts."""
        owner, keys = _adjacent_pairs(words)
        pair = look_up(self._pair_keys, keys)
        rows, ids = [words.owner, owner[pair >= 0]], [words.ids, pair[pair >= 0] + self.bounds[1]]
        patterns, offset = self.signature.patterns, 0
        found = patterns.find(words.where(self.terms.is_content[words.ids]))
        for level, (pattern, sequence) in zip(patterns.levels, found, strict=True):
            number = look_up(self._mined, pattern + offset)
            rows.append(sequence[number >= 0])
            ids.append(number[number >= 0] + self.bounds[2])
            offset += len(level.keys)
        return grouped(np.concatenate(rows), np.concatenate(ids), len(words), len(self))

    def words_of(self, concept: int) -> Sequence[int]:
        kind = int(np.searchsorted(self.bounds, concept, "right")) - 1
        row = concept - self.bounds[kind]
        length = self._mined_lengths[row] if KINDS[kind] == "pattern" else None
        return self.members[KINDS[kind]][row, :length].tolist()

    def word_shares(self, row: int, worth: np.ndarray) -> np.ndarray:
        """The worth of a sentence's concepts, shared out among its words."""
        ids, held = self.terms.words[row], self.held[row]
        pairs = look_up(self._pair_keys, ids[:-1] * self.terms.words.alphabet + ids[1:])
        halves = np.concatenate([[0], worth[pairs + self.bounds[1]] / 2, [0]])
        patterns = held[held >= self.bounds[2]]
        members = self.members["pattern"][patterns - self.bounds[2]]
        in_patterns = (ids[:, None, None] == members).sum(axis=2) * worth[patterns] / 3
        copies = (ids[:, None] == ids).sum(axis=1)
        return (worth[ids] + in_patterns.sum(axis=1)) / copies + (halves[:-1] + halves[1:])[
            : len(ids)
        ]

    def chances(self, weights: Weights) -> np.ndarray:
        """For each concept, the chance that a summary of about 100 words holds it."""
        logits = [linear(features, weights[kind]) for kind, features in self.features(weights)]
        return sigmoid(np.concatenate(logits))

    def features(self, weights: Weights) -> Iterator[tuple[str, Features]]:
        """Each kind's features. Those after "word" build on the chances of the words."""
        spread = self._spread()
        word, pair, pattern = (
            {name: values[start:end] for name, values in spread.items()}
            for start, end in pairwise(self.bounds)
        )
        classes = {
            "function": 1.0 - self.terms.is_content,
            "speaker": self._among(_SPEAKER),
            "reporting": self._among(_REPORTING),
        }
        word |= classes | {"chi_squared": np.log1p(self.chi_squared), "rarity": self.rarity}
        yield "word", word
        logit = linear(word, weights["word"])
        pair |= {name: values[self.members["pair"]].sum(axis=1) for name, values in classes.items()}
        pattern = {
            name: pattern[name] for name in ("bias", "input_length", "sentences", "documents")
        }
        pattern["length"] = self._mined_lengths.astype(float)
        for kind, features in (("pair", pair), ("pattern", pattern)):
            members = logit[self.members[kind]]
            yield (
                kind,
                features | {"weakest": members.min(axis=1), "strongest": members.max(axis=1)},
            )

    def _spread(self) -> Features:
        """How each concept lies over the documents."""
        layout, size, content = self.layout, len(self), self.terms.content
        concept, order = stable_sort(self.held.ids)
        sentence = self.held.owner[order]
        first = run_starts(concept) | run_starts(layout.document[sentence])  # in its document
        sentences = np.bincount(concept, minlength=size)
        documents = np.bincount(concept[first], minlength=size)

        def per_document(values: np.ndarray) -> np.ndarray:
            return np.bincount(concept[first], values[sentence[first]], size)

        def per_sentence(values: np.ndarray) -> np.ndarray:
            return np.bincount(concept, values[sentence], size) / sentences

        depth = np.log1p(layout.position)
        shared = np.bincount(content.owner, documents[content.ids] - 1, len(content))
        centrality = shared / (content.lengths + 3)
        # The words of a page's furniture do not recur in its text.
        recurring = np.bincount(content.owner, sentences[content.ids] > 2, len(content))
        cohesion = np.log((recurring + 0.5) / (content.lengths + 2))
        return {
            "bias": np.ones(size),
            "input_length": np.full(size, np.log(len(self.terms.words.ids) + 1.0)),
            "sentences": np.log(sentences),
            "documents": np.log(documents),
            "document_share": (documents - 1) / (layout.document[-1] + 1),
            "depth": (per_document(depth) / documents - depth.mean()) * self.reported,
            "centrality": per_sentence(centrality / max(centrality.max(), 1e-9)),
            "cohesion": per_sentence(cohesion - cohesion.mean()),
            "personal": per_sentence(self.personal),
        }

    def _among(self, terms: frozenset[str]) -> np.ndarray:
        return np.array([term in terms for term in self.terms.vocabulary], float)


def _adjacent_pairs(words: Sequences) -> tuple[np.ndarray, np.ndarray]:
    """The sequence and the key of each."""
    inside = words.owner[1:] == words.owner[:-1]
    return words.owner[1:][inside], (words.ids[:-1] * words.alphabet + words.ids[1:])[inside]
