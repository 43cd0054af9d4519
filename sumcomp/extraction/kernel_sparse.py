"""The ESK as a sum over only those subsequences that two sequences share.

They are grown a word at a time, depth first, as in PrefixSpan, and each adds the outer product of
its weights. Beyond the result, memory is O(d × words).
"""

import numpy as np

from sumcomp.extraction.sequences import Sequences
from sumcomp.jit import compile_from_now_on, compiled


def shared_products(
    sequences: Sequences, split: int | None, max_length: int, decay: float, allowance: int
) -> np.ndarray | None:
    """The kernel between different sequences; None if that takes over `allowance` steps."""
    compile_from_now_on()
    count = len(sequences)
    matrix = np.zeros((count, count) if split is None else (split, count - split))
    arrays = sequences.ids.astype(np.int64), sequences.owner, sequences.bounds
    depth = min(max_length, int(sequences.lengths.max(initial=0)))
    sides = (count, 0) if split is None else (split, split)
    if not _grow(*arrays, sequences.alphabet, *sides, depth, float(decay), allowance, matrix):
        return None
    return matrix + matrix.T if split is None else matrix


@compiled
def _grow(
    ids: np.ndarray,
    owner: np.ndarray,
    bounds: np.ndarray,
    alphabet: int,
    rows: int,
    first_column: int,
    depth: int,
    decay: float,
    allowance: int,
    matrix: np.ndarray,
) -> bool:
    """Adds K(a, b) to matrix[a, b - first_column], for a < b, a < rows and b >= first_column."""
    size = len(ids)
    # A subsequence is a run of entries: the positions where it ends, and its weight at each.
    position, weight = np.empty(depth * size, np.int64), np.empty(depth * size)
    stack = np.empty((depth * alphabet + 1, 3), np.int64)  # start, end and length of each
    found, found_weight = np.arange(size), np.ones(size)  # the extensions of the current one
    tally, place = np.zeros(alphabet, np.int64), np.zeros(alphabet, np.int64)
    lowest, highest = np.zeros(alphabet, np.int64), np.zeros(alphabet, np.int64)
    words = np.empty(alphabet, np.int64)
    holder, total = np.empty(len(bounds), np.int64), np.empty(len(bounds))
    extensions, length, height = size, 0, 0
    while True:
        # Group the extensions by their last word, and stack those that both sides share.
        distinct = 0
        for entry in range(extensions):
            word = ids[found[entry]]
            if tally[word] == 0:
                words[distinct], lowest[word] = word, owner[found[entry]]
                distinct += 1
            tally[word] += 1
            highest[word] = owner[found[entry]]
        end = length * size
        for word in words[:distinct]:
            place[word] = -1
            if lowest[word] < min(highest[word], rows) and highest[word] >= first_column:
                stack[height, 0], stack[height, 1] = end, end + tally[word]
                stack[height, 2], place[word] = length + 1, end
                end += tally[word]
                height += 1
            tally[word] = 0
        for entry in range(extensions):
            word = ids[found[entry]]
            if place[word] >= 0:
                position[place[word]], weight[place[word]] = found[entry], found_weight[entry]
                place[word] += 1

        allowance -= extensions + 1
        if height == 0 or allowance < 0:
            return height == 0
        height -= 1
        start, end, length = stack[height, 0], stack[height, 1], stack[height, 2]
        holders, extensions, carried = 0, 0, 0.0
        for entry in range(start, end):
            sequence = owner[position[entry]]
            if holders == 0 or holder[holders - 1] != sequence:
                holder[holders], total[holders], carried = sequence, 0.0, 0.0
                holders += 1
            total[holders - 1] += weight[entry]
            if length < depth:
                carried += weight[entry]
                stop = bounds[sequence + 1]
                if entry + 1 < end:
                    stop = min(stop, position[entry + 1] + 1)
                for following in range(position[entry] + 1, stop):
                    found[extensions], found_weight[extensions] = following, carried
                    extensions += 1
                    carried *= decay
        allowance -= holders * holders // 2
        columns = 0
        while holder[columns] < first_column:
            columns += 1
        for left in range(holders):
            if holder[left] >= rows:
                break
            row, own = matrix[holder[left]], total[left]
            for right in range(max(left + 1, columns), holders):
                row[holder[right] - first_column] += own * total[right]
