"""Many token sequences as flat arrays, and the array idioms that the miner and kernel share."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import TypeVar

import numpy as np

Item = TypeVar("Item", bound=Hashable)


@dataclass(frozen=True)
class Sequences:
    """Sequence i is `ids[bounds[i]:bounds[i + 1]]`; every id is below `alphabet`."""

    ids: np.ndarray
    bounds: np.ndarray
    alphabet: int

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, index: int) -> np.ndarray:
        return self.ids[self.bounds[index] : self.bounds[index + 1]]

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.diff(self.bounds)

    @cached_property
    def owner(self) -> np.ndarray:
        """The sequence that each position lies in."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def where(self, mask: np.ndarray) -> "Sequences":
        """The same sequences with only the marked positions."""
        return Sequences(self.ids[mask], bounds_of(mask)[self.bounds], self.alphabet)

    def take(self, rows: np.ndarray) -> "Sequences":
        lengths = self.lengths[rows]
        ids = self.ids[ranges(self.bounds[rows], lengths)]
        return Sequences(ids, bounds_of(lengths), self.alphabet)


def encode(sequences: Iterable[Sequence[Item]]) -> tuple[Sequences, list[Item]]:
    """Number the items in order of first appearance, which no hash seed affects."""
    rows = list(sequences)
    bounds = bounds_of(np.fromiter(map(len, rows), np.int64, len(rows)))
    number: dict[Item, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(number.__getitem__, chain.from_iterable(rows)), np.int64, bounds[-1])
    return Sequences(ids, bounds, len(number)), list(number)


def grouped(rows: np.ndarray, ids: np.ndarray, size: int, alphabet: int) -> Sequences:
    """For each of `size` rows, the distinct ids paired with it, ascending."""
    width = max(alphabet, 1)
    keys = np.sort(rows * width + ids)
    rows, ids = np.divmod(keys[run_starts(keys)], width)
    return Sequences(ids, bounds_of(np.bincount(rows, minlength=size)), alphabet)


def bounds_of(lengths: np.ndarray) -> np.ndarray:
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`arange(start, start + length)` for each pair, concatenated."""
    bounds = bounds_of(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])


def run_starts(values: np.ndarray) -> np.ndarray:
    """True where a run of equal values begins."""
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def followers(starts: np.ndarray) -> np.ndarray:
    """How many later entries share each entry's run, given where the runs begin."""
    edges = np.append(np.flatnonzero(starts), len(starts))
    return np.repeat(edges[1:], np.diff(edges)) - np.arange(1, len(starts) + 1)


def stable_sort(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Non-negative keys in order, and where each came from."""
    shift = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + shift > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    # Sorting values is vectorised, and several times faster than a stable argsort.
    packed = keys << shift
    packed |= np.arange(len(keys))
    packed.sort()
    return packed >> shift, packed & ((1 << shift) - 1)


def look_up(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The index of each key in an ascending table, or -1."""
    if not len(table):
        return np.full(len(keys), -1)
    index = np.minimum(np.searchsorted(table, keys), len(table) - 1)
    return np.where(table[index] == keys, index, -1)
