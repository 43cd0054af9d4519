"""The paper's sentence scores, and its re-ranking by maximal marginal relevance."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from sumcomp.extraction.background import Background, shipped_background
from sumcomp.extraction.kernel import kernel_matrix
from sumcomp.extraction.kernel_dense import pair_values
from sumcomp.extraction.patterns import Contrast
from sumcomp.extraction.sequences import Sequences, grouped
from sumcomp.extraction.terms import Terms
from sumcomp.text.model import Sentence

POOL_FACTOR = 3  # MMR re-ranks three times as many sentences as are wanted
LONGEST_COMPARED = 128  # terms
NEAR_COPY = 0.75  # the normalised ESK from which two sentences count as one


def lead_scores(sentences: Sequence[Sentence]) -> np.ndarray:
    """Every document's first sentence, then every second one, and so on."""
    return np.array([1 / (1 + sentence.index) for sentence in sentences])


def tfidf_scores(terms: Terms, background: Background | None = None) -> np.ndarray:
    """Equation 1, with the weight that equation 3 gives a single word."""
    background = background or shipped_background(terms.language)
    content = terms.content
    holders = grouped(content.owner, content.ids, len(content), content.alphabet).ids
    support = np.maximum(np.bincount(holders, minlength=content.alphabet), 1)
    idf = Contrast.of(len(content), background).idf(
        support, background.count_words(terms.vocabulary)
    )
    return np.bincount(content.owner, (np.log1p(support) * idf)[content.ids], len(content))


def ranked(scores: np.ndarray) -> np.ndarray:
    """Best first; ties, up to rounding error, go to the earlier sentence."""
    return np.argsort(-np.round(scores / max(scores.max(initial=0), 1e-12), 12), kind="stable")


def similarities(
    sequences: Sequences, split: int | None = None, measure: str = "esk"
) -> np.ndarray:
    """The normalised ESK (d = 3, λ = 0.7), or with "cosine" that of the bags of words."""
    length = {"esk": 3, "cosine": 1}[measure]
    return np.round(kernel_matrix(_heads(sequences), split, length), 9)


def pair_similarities(sequences: Sequences, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The normalised ESK of each sequence in `left` with its partner in `right`."""
    firsts, seconds = np.concatenate([left, left, right]), np.concatenate([right, left, right])
    across, *own = pair_values(_heads(sequences), firsts, seconds, 3, 0.7).reshape(3, -1)
    return np.round(across / np.sqrt(np.maximum(own, 1).prod(axis=0)), 9)


def _heads(sequences: Sequences) -> Sequences:
    place = np.arange(len(sequences.ids)) - sequences.bounds[sequences.owner]
    return sequences.where(place < LONGEST_COMPARED)  # only code and tables are longer


def mmr(scores: np.ndarray, similar_to: Callable[[int], np.ndarray], alpha: float) -> Iterator[int]:
    """Every index, by `alpha * score - (1 - alpha) * the highest similarity to those before`."""
    relevance = scores / max(scores.max(initial=0), 1e-12)
    nearest, taken = np.zeros(len(scores)), np.zeros(len(scores), bool)
    for step in range(len(scores)):
        margin = alpha * relevance - (1 - alpha) * nearest if step else relevance
        best = int(np.argmax(np.where(taken, -np.inf, np.round(margin, 12))))
        yield best
        taken[best] = True
        nearest = np.maximum(nearest, similar_to(best))


def rerank(
    scores: np.ndarray, content: Sequences, wanted: int, alpha: float, measure: str = "esk"
) -> np.ndarray:
    """All sentences, best first: the top `3 * wanted` by MMR, then the rest by score."""
    order = ranked(scores)
    pool, rest = order[: POOL_FACTOR * wanted], order[POOL_FACTOR * wanted :]
    # A long summary is re-ranked in parts, so that time and memory stay linear.
    parts = np.array_split(pool, max(1, -(-len(pool) // 2_000)))
    for place, part in enumerate(parts):
        matrix = similarities(content.take(part), measure=measure)
        parts[place] = part[list(mmr(scores[part], matrix.__getitem__, alpha))]
    return np.concatenate([*parts, rest])
