"""The extended string subsequence kernel, or ESK (Hirao, Suzuki, Isozaki and Maeda 2003).

It is an inner product over subsequences of 1 to d words, each occurrence weighted by
decay^(words skipped). Most pairs of sentences share few of them, so a large job on a CPU visits
only those. A GPU, a small job, and sentences that share too many get the dense dynamic program.
"""

from collections.abc import Hashable, Sequence

import numpy as np

from sumcomp.errors import SumcompError
from sumcomp.extraction.kernel_dense import pair_values
from sumcomp.extraction.kernel_sparse import shared_products
from sumcomp.extraction.sequences import Sequences, encode

MOST_TOKENS = 5_000  # in one sequence; its dynamic program takes about 1 GB
MOST_PAIRS = 400_000_000  # of sentences: a result of 3.2 GB
FEW_CELLS = 4_000_000  # up to so many pairs of words, the dense program beats loading a compiler


def esk(
    sentences: Sequence[Sequence[Hashable]],
    others: Sequence[Sequence[Hashable]] | None = None,
    max_length: int = 3,
    decay: float = 0.7,
    normalize: bool = True,
    device: str | None = None,
) -> np.ndarray:
    """The kernel between lists of tokens, as a [sentences, others] matrix.

    `others` defaults to `sentences`. Normalised values are cosines, and 0 for an empty list.
    A `device` such as "cuda" runs the batched dynamic program there, in torch.
    """
    both = [*sentences, *(() if others is None else others)]
    if any(isinstance(tokens, str) for tokens in both):
        raise SumcompError("esk takes lists of tokens, not strings; split each sentence first")
    if max_length < 1 or not 0 <= decay <= 1:
        raise SumcompError("esk needs max_length of at least 1 and decay between 0 and 1")
    if max(map(len, both), default=0) > MOST_TOKENS:
        raise SumcompError(f"esk takes sentences of at most {MOST_TOKENS:,} tokens")
    if len(sentences) * len(sentences if others is None else others) > MOST_PAIRS:
        raise SumcompError(f"esk takes at most {MOST_PAIRS:,} pairs of sentences at once")
    split = None if others is None else len(sentences)
    return kernel_matrix(encode(both)[0], split, max_length, decay, normalize, device)


def kernel_matrix(
    sequences: Sequences,
    split: int | None = None,
    max_length: int = 3,
    decay: float = 0.7,
    normalize: bool = True,
    device: str | None = None,
) -> np.ndarray:
    """The first `split` sequences against the rest or, with no split, all against all."""
    every = np.arange(len(sequences))
    rows, columns = every[:split], every[split:]
    matrix = None
    device = None if device == "cpu" else device
    cells = int(sequences.lengths[rows].sum()) * int(sequences.lengths[columns].sum())
    if device is None and cells > FEW_CELLS:
        matrix = shared_products(sequences, split, max_length, decay, 4 * max_length * cells)
    if matrix is None:
        matrix = np.zeros((len(rows), len(columns)))
        left, right = np.nonzero(rows[:, None] < columns)
        values = pair_values(sequences, rows[left], columns[right], max_length, decay, device)
        matrix[left, right] = values
        if split is None:
            matrix[right, left] = values
    if split is None or normalize:
        own = pair_values(sequences, every, every, max_length, decay, device)
        if split is None:
            np.fill_diagonal(matrix, own)
        if normalize:
            norms = np.sqrt(np.maximum(own, 1))
            matrix /= np.outer(norms[rows], norms[columns])
    return matrix
