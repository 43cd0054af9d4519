"""The extended string subsequence kernel, or ESK (Hirao, Suzuki, Isozaki and Maeda 2003).

It is an inner product over subsequences of 1 to d words, each occurrence weighted by
decay^(words skipped). Most pairs of sentences share few of them, so on a CPU the shared ones are
grown level by level and multiplied as sparse vectors.
"""

from collections.abc import Hashable, Sequence

import numpy as np

from sumcomp.errors import SumcompError
from sumcomp.extraction.kernel_dense import pair_values
from sumcomp.extraction.sequences import (
    Sequences,
    bounds_of,
    encode,
    followers,
    ranges,
    run_starts,
    stable_sort,
)

LONGEST_SPARSE = 128  # a longer sequence has too many subsequences to list
MOST_ENTRIES = 20_000_000  # in one level of the sparse path: about 1.5 GB
MOST_TOKENS = 5_000  # in one sequence; its dynamic program takes about 1 GB
DENSE_SHARE = 1 / 32  # subsequences in this share of the sequences multiply faster as dense columns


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
    listed = sequences.lengths <= LONGEST_SPARSE
    matrix = None
    if device in (None, "cpu"):
        device = None
        matrix = _sparse_product(sequences.where(listed[sequences.owner]), split, max_length, decay)
    if matrix is None:
        matrix, listed = np.zeros((len(rows), len(columns))), np.zeros_like(listed)
    if not listed.all():
        pending = ~(listed[rows, None] & listed[columns])
        left, right = np.nonzero(np.triu(pending, 1) if split is None else pending)
        values = pair_values(sequences, rows[left], columns[right], max_length, decay, device)
        matrix[left, right] = values
        if split is None:
            matrix[right, left] = values
    if split is None or normalize:
        own = pair_values(sequences, every, every, max_length, decay, device)
        if split is None:
            np.fill_diagonal(matrix, own)
        if normalize:
            matrix /= np.sqrt(np.outer(np.maximum(own[rows], 1), np.maximum(own[columns], 1)))
    return matrix


def _sparse_product(
    sequences: Sequences, split: int | None, max_length: int, decay: float
) -> np.ndarray | None:
    """Right between different sequences. None if they share too many subsequences to list."""
    every = np.arange(len(sequences))
    matrix = np.zeros((len(every[:split]), len(every[split:])))
    allowance = min(MOST_ENTRIES, 100_000 + matrix.size * sequences.lengths.max(initial=0) ** 2)
    powers = float(decay) ** np.arange(LONGEST_SPARSE)
    # One entry for each occurrence, in runs that extend the same occurrence of the prefix.
    position, run, keys = np.arange(len(sequences.ids)), sequences.owner, sequences.ids
    weight = np.ones(len(position))
    features = []
    for length in range(1, max_length + 1):
        keys, order = stable_sort(keys)
        owner = sequences.owner[position[order]]
        starts = np.flatnonzero(run_starts(keys))
        sizes = np.diff(starts, append=len(keys))
        lowest, highest = owner[starts], owner[starts + sizes - 1]
        shared = lowest < highest if split is None else (lowest < split) & (highest >= split)
        if not shared.any():
            break
        kept = ranges(starts[shared], sizes[shared])
        order, owner = order[kept], owner[kept]
        pattern = np.repeat(np.arange(shared.sum()), sizes[shared])
        cells = np.flatnonzero(run_starts(pattern) | run_starts(owner))
        totals = np.add.reduceat(weight[order], cells)
        features.append((np.bincount(pattern[cells]), owner[cells], totals))
        if length == max_length:
            break
        label = np.full(len(position), -1)
        label[order] = pattern
        alive = np.flatnonzero(label >= 0)
        position, weight, label = position[alive], weight[alive], label[alive]
        reach = followers(run_starts(run[alive]))
        if reach.sum() > allowance:
            return None
        run = np.repeat(np.arange(len(position)), reach)
        following = position[ranges(np.arange(1, len(position) + 1), reach)]
        weight = weight[run] * powers[following - position[run] - 1]
        position, keys = following, label[run] * sequences.alphabet + sequences.ids[following]
    if features:
        sizes, owner, totals = map(np.concatenate, zip(*features, strict=True))
        _add_products(matrix, Sequences(owner, bounds_of(sizes), len(every)), totals, split)
    return matrix


def _add_products(
    matrix: np.ndarray, holders: Sequences, weights: np.ndarray, split: int | None
) -> None:
    """Add each subsequence's outer product; `holders[p]` lists the sequences that hold p."""
    count = holders.alphabet
    is_common = holders.lengths >= DENSE_SHARE * count
    common = np.flatnonzero(is_common)
    step = max(1, (1 << 21) // count)
    for start in range(0, len(common), step):
        patterns = common[start : start + step]
        part = holders.take(patterns)
        block = np.zeros((len(part), count))
        block[part.owner, part.ids] = weights[ranges(holders.bounds[patterns], part.lengths)]
        matrix += block[:, :split].T @ block[:, split:]
    if not is_common.all():
        from scipy.sparse import csr_array  # slow to import, and a short list never gets here

        mask = ~is_common[holders.owner]
        part = holders.where(mask)
        rare = csr_array((weights[mask], part.ids, part.bounds), shape=(len(part), count))
        left, right = (rare, rare) if split is None else (rare[:, :split], rare[:, split:])
        matrix += (left.T.tocsr() @ right).toarray()
