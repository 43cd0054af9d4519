"""CKY over span scores."""

import numpy as np

from sumcomp.jit import compiled


@compiled
def best_spans(scores: np.ndarray) -> np.ndarray:
    """The non-crossing spans of greatest total score, the whole sentence among them.

    `scores[i, j]` is the gain of a phrase over words i to j inclusive. Returns (spans, 2) of
    start and exclusive end, each span after those inside it. Takes O(n³) time.
    """
    size = len(scores)
    best = np.zeros((size + 1, size + 1))
    splits = np.zeros((size + 1, size + 1), dtype=np.int64)
    for width in range(1, size + 1):
        for start in range(size - width + 1):
            end = start + width
            inside = 0.0 if width == 1 else -1.0
            for middle in range(start + 1, end):
                total = best[start, middle] + best[middle, end]
                if total > inside:
                    inside = total
                    splits[start, end] = middle
            best[start, end] = inside + max(0.0, float(scores[start, end - 1]))
    spans = np.empty((2 * size, 2), dtype=np.int64)
    pending = np.empty((2 * size, 2), dtype=np.int64)
    pending[0, 0], pending[0, 1] = 0, size
    waiting, first = 1, 2 * size
    while waiting:
        waiting -= 1
        start, end = pending[waiting, 0], pending[waiting, 1]
        if end - start == size or scores[start, end - 1] > 0:
            first -= 1
            spans[first, 0], spans[first, 1] = start, end
        if end - start > 1:
            middle = splits[start, end]
            pending[waiting, 0], pending[waiting, 1] = start, middle
            pending[waiting + 1, 0], pending[waiting + 1, 1] = middle, end
            waiting += 2
    return spans[first:]
