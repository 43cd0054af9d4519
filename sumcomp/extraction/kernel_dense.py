"""The ESK as a dynamic program over padded batches, for NumPy arrays and torch tensors alike.

A pair of sequences of m and n words costs O(d m n) time and O(m n) memory, whatever they share.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from sumcomp.extraction.sequences import Sequences

BATCH_CELLS = 1 << 21
STRIDE = 64  # positions that one matrix product discounts


def pair_values(
    sequences: Sequences,
    left: np.ndarray,
    right: np.ndarray,
    max_length: int,
    decay: float,
    device: str | None = None,
) -> np.ndarray:
    """K(sequences[left[i]], sequences[right[i]]) for each i; with a device, in torch."""
    place: Callable[[np.ndarray], Any] = np.asarray
    if device is not None:
        import torch

        def place(array: np.ndarray) -> Any:
            return torch.as_tensor(array, device=device)

    distance = np.arange(STRIDE + 1) - np.arange(STRIDE)[:, None] - 1
    discount = place(np.where(distance >= 0, float(decay) ** np.maximum(distance, 0), 0.0))
    values = np.zeros(len(left))
    for batch, height, width in _batches(sequences.lengths[left], sequences.lengths[right]):
        rows = place(_padded(sequences.take(left[batch]), height, -1))
        columns = place(_padded(sequences.take(right[batch]), width, -2))
        matches = (rows[:, :, None] == columns[:, None, :]) * discount[:1, 1:2]  # as float64
        # ending[b, i, j]: the weight of common subsequences of one length that end at i and j
        ending, total = matches, matches.sum((1, 2))
        for _ in range(min(max_length, height, width) - 1):
            across = _discounted(ending, discount).swapaxes(1, 2)
            ending = matches * _discounted(across, discount).swapaxes(1, 2)
            total += ending.sum((1, 2))
        values[batch] = total if device is None else total.cpu().numpy()
    return values


def _discounted(cells: Any, discount: Any) -> Any:
    """Along the last axis, the sum of the earlier cells, each times decay^(cells between)."""
    size = cells.shape[-1]
    if size <= STRIDE:
        return cells @ discount[:size, :size]
    sums = cells * 0
    carry = sums[..., :1] * 0
    for start in range(0, size, STRIDE):
        block = cells[..., start : start + STRIDE]
        width = block.shape[-1]
        sums[..., start : start + width] = block @ discount[:width, :width]
        sums[..., start : start + width] += carry * discount[0, 1 : width + 1]
        carry = sums[..., start + width - 1 : start + width] * discount[0, 2] + block[..., -1:]
    return sums


def _batches(heights: np.ndarray, widths: np.ndarray) -> Iterator[tuple[np.ndarray, int, int]]:
    """Pairs of like shape together, so that padding wastes little."""
    heights, widths = -(-heights // 8) * 8, -(-widths // 8) * 8
    shapes = heights * (widths.max(initial=0) + 1) + widths
    order = np.argsort(shapes, kind="stable")
    for pairs in np.split(order, np.flatnonzero(np.diff(shapes[order])) + 1):
        if len(pairs) and heights[pairs[0]] and widths[pairs[0]]:
            height, width = int(heights[pairs[0]]), int(widths[pairs[0]])
            step = max(1, BATCH_CELLS // (height * width))
            for start in range(0, len(pairs), step):
                yield pairs[start : start + step], height, width


def _padded(sequences: Sequences, width: int, filler: int) -> np.ndarray:
    padded = np.full((len(sequences), width), filler)
    padded[np.arange(width) < sequences.lengths[:, None]] = sequences.ids
    return padded
