"""PrefixSpan (Pei et al. 2001), grown one length at a time as arrays.

A level holds the projected databases of all patterns of one length. A word that is rare in a
projection is left out of its children's, so the work follows the size of the output.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sumcomp.extraction.sequences import (
    Sequences,
    followers,
    look_up,
    ranges,
    run_starts,
    stable_sort,
)

# A level may examine this many extensions, plus so many for each input word.
BASE_WORK = 1_000_000
WORK_PER_WORD = 30


class Level(NamedTuple):
    """The patterns of one length, and every (pattern, sequence) in which one occurs."""

    keys: np.ndarray  # ascending: the prefix's index in the level before * alphabet + last word
    support: np.ndarray
    pattern: np.ndarray
    sequence: np.ndarray


class _Projection:
    """For each prefix and sequence, a run of the positions at which the prefix can be extended."""

    def __init__(self, sequences: Sequences, gaps: bool) -> None:
        self.sequences, self.gaps = sequences, gaps
        self.position = np.arange(len(sequences.ids))
        self.run = sequences.owner
        self.keys = sequences.ids.astype(np.int64)

    def tally(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The distinct keys; and in key order: each entry, its key's index, and whether it is
        that key's first in its sequence."""
        keys, order = stable_sort(self.keys)
        fresh = run_starts(keys)
        first = fresh | run_starts(self.sequences.owner[self.position[order]])
        return keys[fresh], order, np.cumsum(fresh) - 1, first

    def narrow(self, entries: np.ndarray, pattern: np.ndarray, first: np.ndarray) -> None:
        """Keep these entries, as occurrences of these patterns, and count their extensions."""
        label = np.full(len(self.position), -1)
        label[entries] = pattern * 2 + first
        kept = np.flatnonzero(label >= 0)
        self.position, self.run, label = self.position[kept], self.run[kept], label[kept]
        self.pattern = label >> 1
        if self.gaps:
            self.reach = followers(run_starts(self.run)) * (label & 1)
        else:
            ends = self.sequences.bounds[self.sequences.owner[self.position] + 1]
            self.reach = (self.position + 1 < ends).astype(np.int64)

    def extend(self) -> None:
        sources = np.flatnonzero(self.reach)
        reach = self.reach[sources]
        if self.gaps:
            self.position = self.position[ranges(sources + 1, reach)]
        else:
            self.position = self.position[sources] + 1
        self.run = np.repeat(sources, reach)
        self.keys = self.pattern[self.run] * self.sequences.alphabet
        self.keys += self.sequences.ids[self.position]


@dataclass(frozen=True)
class Patterns:
    """A trie of patterns: `levels[k]` holds those of k + 1 words."""

    levels: list[Level]
    alphabet: int
    gaps: bool
    complete: bool  # False if the bound on work raised the support that long patterns need

    def words(self) -> Iterator[np.ndarray]:
        """For each level, its patterns as a [patterns, length] array of word ids."""
        words = np.zeros((1, 0), np.int64)
        for level in self.levels:
            prefix, last = np.divmod(level.keys, self.alphabet)
            words = np.column_stack([words[prefix], last])
            yield words

    def find(self, sequences: Sequences) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each level, every (pattern, sequence) in which one occurs in other sequences."""
        projection = _Projection(sequences, self.gaps)
        for depth, level in enumerate(self.levels):
            if depth:
                projection.extend()
            keys, order, key, first = projection.tally()
            pattern = look_up(level.keys, keys)[key]
            known = pattern >= 0
            order, pattern, first = order[known], pattern[known], first[known]
            yield pattern[first], sequences.owner[projection.position[order[first]]]
            if depth + 1 < len(self.levels):
                projection.narrow(order, pattern, first)


def mine(
    sequences: Sequences, min_support: int, max_length: int | None = None, gaps: bool = True
) -> Patterns:
    """The subsequences (or, without gaps, n-grams) found in at least `min_support` sequences.

    Two copies of an n-word sentence share 2^n patterns. So where one level would examine more
    extensions than a bound linear in the input, the support asked of that length and all longer
    ones rises until it fits. Words and pairs are always complete.
    """
    projection = _Projection(sequences, gaps)
    allowance = BASE_WORK + WORK_PER_WORD * len(sequences.ids)
    levels: list[Level] = []
    floor = min_support
    while True:
        keys, order, key, first = projection.tally()
        support = np.bincount(key[first], minlength=len(keys))
        frequent = support >= floor
        if not frequent.any():
            break
        kept = np.flatnonzero(frequent[key])
        order, pattern, first = order[kept], (np.cumsum(frequent) - 1)[key[kept]], first[kept]
        holder = sequences.owner[projection.position[order[first]]]
        levels.append(Level(keys[frequent], support[frequent], pattern[first], holder))
        if len(levels) == max_length:
            break
        projection.narrow(order, pattern, first)
        if len(levels) > 1 and projection.reach.sum() > allowance:
            entry_support = levels[-1].support[projection.pattern]
            work_from = np.cumsum(np.bincount(entry_support, projection.reach)[::-1])
            floor = int((work_from > allowance).sum())
            projection.reach[entry_support < floor] = 0
        projection.extend()
    return Patterns(levels, sequences.alphabet, gaps, complete=floor == min_support)
