"""The patterns that mark a cluster out from its background (Hirao et al., equations 2 to 4)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sumcomp.extraction.background import Background, shipped_background
from sumcomp.extraction.prefixspan import Patterns, mine
from sumcomp.extraction.sequences import Sequences
from sumcomp.extraction.terms import Terms, terms_of
from sumcomp.text.model import Sentence

THRESHOLD = 100.0
# χ² grows with the corpus, so every background is scaled to the paper's: 8,700 sentences in all,
# with eleven other topics for each one.
PAPER_SENTENCES = 8_700
PAPER_OTHER_TOPICS = 11


class Contrast(NamedTuple):
    """The sizes of a cluster and of its scaled background, in sentences."""

    inside: int
    outside: int
    scale: float

    @classmethod
    def of(cls, sentences: int, background: Background) -> "Contrast":
        outside = max(PAPER_SENTENCES - sentences, PAPER_OTHER_TOPICS * sentences)
        return cls(sentences, outside, outside / background.size)

    def chi_squared(self, support: np.ndarray, background: np.ndarray | float) -> np.ndarray:
        """Equation 2, and 0 where the cluster does not have the higher rate."""
        elsewhere = background * self.scale
        total, held = self.inside + self.outside, support + elsewhere
        excess = np.maximum(support * float(self.outside) - elsewhere * self.inside, 0)
        spread = float(self.inside * self.outside) * held * (total - held)
        return total * excess**2 / np.maximum(spread, 1e-9)

    def idf(self, support: np.ndarray, background: np.ndarray) -> np.ndarray:
        return np.log((self.inside + self.outside) / (support + background * self.scale))

    def least_support(self, threshold: float) -> int:
        """Morishita and Sese's bound: no extension beats keeping all of a pattern's support and
        none of its background. That holds for estimated counts too."""
        return 1 + int((self.chi_squared(np.arange(1, self.inside + 1), 0.0) <= threshold).sum())


@dataclass(frozen=True)
class Signature:
    """Mined patterns with their statistics. The arrays run over all levels, shortest first."""

    patterns: Patterns
    support: np.ndarray
    chi_squared: np.ndarray
    weight: np.ndarray  # equation 3; 0 at or below the threshold
    held: tuple[np.ndarray, np.ndarray]  # every (pattern, sentence) in which one occurs
    sentences: int

    def scores(self) -> np.ndarray:
        """Equation 4."""
        pattern, sentence = self.held
        return np.bincount(sentence, self.weight[pattern], self.sentences)


class TopPattern(NamedTuple):
    words: tuple[str, ...]
    chi_squared: float
    support: int  # distinct sentences of the cluster
    weight: float


def first_copies(sequences: Sequences) -> np.ndarray:
    """For each sequence, the first one that equals it."""
    data, edges = sequences.ids.tobytes(), (sequences.bounds * sequences.ids.itemsize).tolist()
    seen: dict[bytes, int] = {}
    rows = range(len(sequences))
    return np.array([seen.setdefault(data[edges[i] : edges[i + 1]], i) for i in rows], np.int64)


def signature(
    terms: Terms,
    background: Background | None = None,
    max_length: int | None = None,
    gaps: bool = True,
    threshold: float = THRESHOLD,
    min_support: int = 2,
) -> Signature:
    """Mine and weigh the cluster's patterns. A repeat of a sentence holds none and adds nothing."""
    background = background or shipped_background(terms.language)
    distinct = first_copies(terms.content) == np.arange(len(terms.content))
    contrast = Contrast.of(int(distinct.sum()), background)
    min_support = max(min_support, contrast.least_support(threshold))
    patterns = mine(
        terms.content.where(distinct[terms.content.owner]), min_support, max_length, gaps
    )
    levels, none = patterns.levels, [np.zeros(0, np.int64)]
    sizes = [len(level.keys) for level in levels]
    support = np.concatenate(none + [level.support for level in levels])
    elsewhere = np.concatenate(none + background.count(patterns, terms.vocabulary))
    chi_squared = contrast.chi_squared(support, elsewhere)
    length = np.repeat(np.arange(1, len(levels) + 1), sizes)
    weight = np.log1p(support) * contrast.idf(support, elsewhere) / length
    pattern = np.concatenate(
        none + [each.pattern + sum(sizes[:i]) for i, each in enumerate(levels)]
    )
    sentence = np.concatenate(none + [level.sequence for level in levels])
    weight *= chi_squared > threshold
    return Signature(patterns, support, chi_squared, weight, (pattern, sentence), len(distinct))


def top_patterns(
    documents: Sequence[Sequence[Sentence]],
    background: Background | None = None,
    *,
    top: int = 10,
    max_length: int | None = None,
    threshold: float = THRESHOLD,
) -> list[TopPattern]:
    """For each length, the `top` patterns by χ², as in the paper's appendix."""
    terms = terms_of([sentence for document in documents for sentence in document])
    found = signature(terms, background, max_length, threshold=threshold)
    listed, start = [], 0
    for words in found.patterns.words():
        for row in np.argsort(-found.chi_squared[start : start + len(words)], kind="stable")[:top]:
            at = start + row
            if found.chi_squared[at] > threshold:
                spelled = tuple(terms.spellings[term] for term in words[row])
                figures = (
                    float(found.chi_squared[at]),
                    int(found.support[at]),
                    float(found.weight[at]),
                )
                listed.append(TopPattern(spelled, *figures))
        start += len(words)
    return listed
