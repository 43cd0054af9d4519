"""Exact decoding of a scored forest: by cost, by α, and the n best."""

import heapq
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from sumcomp.compression import knapsack
from sumcomp.compression.cut import Cut
from sumcomp.compression.forest import Forest
from sumcomp.compression.knapsack import BITS
from sumcomp.errors import SumcompError

# If all of the first tokens stay, at least one of the second stays.
Constraint = tuple[tuple[int, ...], tuple[int, ...]]

MAX_STATES = 1 << 16


class TangledConstraintsError(SumcompError):
    """Too many constraints overlap to be carried as state."""


def untangled(constraints: Sequence[Constraint], size: int) -> list[Constraint]:
    """Stricter constraints that need less state: first without choices, at last a single chain."""
    plain = [(conditions[-1:], options[:1]) for conditions, options in constraints]
    if plain != list(constraints):
        return plain
    return [((token,), ((token + 1) % size,)) for token in range(size)]


def _masks(size: int, constraints: Iterable[Constraint]) -> np.ndarray:
    requires, met_if_kept, met_if_dropped = ([0] * (size + 1) for _ in range(3))
    clauses = 0
    for conditions, options in dict.fromkeys(constraints):
        if len(conditions) == len(options) == 1:
            requires[conditions[0]] |= 1 << options[0]
        else:
            for token in conditions:
                met_if_dropped[token] |= 1 << clauses
            for token in options:
                met_if_kept[token] |= 1 << clauses
            clauses += 1
    rows = [[(1 << token) - 1 for token in range(size + 1)], requires, met_if_kept, met_if_dropped]
    if max(size, clauses) <= BITS:
        return np.array(rows)[..., None]
    shifts = np.arange(0, max(size, clauses), BITS).astype(object)
    return (np.array(rows, dtype=object)[..., None] >> shifts & (1 << BITS) - 1).astype(np.int64)


class Decoder:
    """A cut scores the sum of its edges' scores and of its kept tokens' bonuses.

    Without constraints, decoding takes O(edges × total cost²) time at worst. Constraints
    multiply that by the number of ways in which they can stand across one boundary.
    """

    def __init__(
        self, forest: Forest, edge_scores: np.ndarray, constraints: Sequence[Constraint] = ()
    ) -> None:
        self.forest, self.constraints = forest, constraints
        self._size = len(forest.tree.words)
        self._edge_scores = np.ascontiguousarray(edge_scores, dtype=np.float64)
        self._masks = _masks(self._size, constraints)

    def cuts(
        self,
        costs: Sequence[int] | None = None,
        bonus: Sequence[float] | np.ndarray | None = None,
        keep: Iterable[int] = (),
        drop: Iterable[int] = (),
    ) -> list[Cut]:
        """The best non-empty cut at each cost that one can have, cheapest first."""
        size, forest = self._size, self.forest
        prices = np.ones(size, dtype=np.int64) if costs is None else np.array(costs, dtype=np.int64)
        gains = np.zeros(size) if bonus is None else np.array(bonus, dtype=np.float64)
        if prices.shape != (size,) or gains.shape != (size,) or prices.min() < 0:
            raise SumcompError(
                f"expected a bonus, and a cost of 0 or more, for each of {size} tokens"
            )
        gains[list(drop)] = -np.inf
        forced = np.zeros(size, dtype=np.int64)
        forced[list(keep)] = 1
        states, cells_each = 4 * forest.items, int(prices.sum()) // 4 + 2
        while True:
            had_room, scores, kept = knapsack.best_by_cost(
                forest.nodes, forest.edges, forest.items, self._edge_scores, prices, gains, forced,
                self._masks, states, states * cells_each,
            )  # fmt: skip
            if had_room:
                break
            if states > max(MAX_STATES, 16 * forest.items):
                raise TangledConstraintsError("too many constraints overlap in one sentence")
            states *= 4
        (reached,) = np.nonzero(scores > -np.inf)
        tokens = range(size)
        marks = (kept[reached, :, None] >> np.arange(min(size, BITS)) & 1).astype(np.uint8)
        return [
            Cut(cost, score, tuple(compress(tokens, row.tobytes())))
            for cost, score, row in zip(
                reached.tolist(), scores[reached].tolist(), marks, strict=True
            )
        ]

    def best(
        self,
        count: int,
        costs: Sequence[int] | None = None,
        bonus: Sequence[float] | np.ndarray | None = None,
        keep: Iterable[int] = (),
        *,
        least: int = 0,
        most: float = float("inf"),
    ) -> list[Cut]:
        """The `count` best cuts that cost from `least` to `most`, by Lawler's partitioning."""
        queue: list[tuple[float, Cut, frozenset[int], frozenset[int]]] = []

        def offer(keep: frozenset[int], drop: frozenset[int]) -> None:
            cuts = [cut for cut in self.cuts(costs, bonus, keep, drop) if least <= cut.cost <= most]
            if cuts:
                cut = max(cuts, key=lambda cut: cut.score)
                heapq.heappush(queue, (-cut.score, cut, keep, drop))

        offer(frozenset(keep), frozenset())
        found: list[Cut] = []
        while queue and len(found) < count:
            _, cut, kept, dropped = heapq.heappop(queue)
            found.append(cut)
            for token in (
                sorted(set(range(self._size)) - kept - dropped) if len(found) < count else ()
            ):
                if token in cut.kept:
                    offer(kept, dropped | {token})
                    kept |= {token}
                else:
                    offer(kept | {token}, dropped)
                    dropped |= {token}
        return found


def at_cost(cuts: Sequence[Cut], cost: int) -> Cut | None:
    """The cut of exactly this cost or, where there is none, the dearest one below it."""
    return next((cut for cut in reversed(cuts) if cut.cost <= cost), None)


def at_most(cuts: Sequence[Cut], cost: int) -> Cut | None:
    return max((cut for cut in cuts if cut.cost <= cost), key=lambda cut: cut.score, default=None)


def by_alpha(cuts: Sequence[Cut], alpha: float) -> Cut:
    """The best `length ** alpha * log P`. A larger alpha gives shorter output."""
    return max(cuts, key=lambda cut: len(cut.kept) ** alpha * cut.score)
