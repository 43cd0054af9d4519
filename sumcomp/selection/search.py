"""Choose at most one cut of each sentence, so as to cover the most under a budget.

A knapsack over the sentences in order, in which every cost keeps its few best partial summaries
(after McDonald 2007). With an unbounded beam it is exact. O(sentences × cuts × costs × beam).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sumcomp.extraction.sequences import Sequences, grouped, run_starts

COST_STEPS = 128  # finer costs than this share a place in the beam


@dataclass
class Candidate:
    """A sentence's cuts. Every array has one entry a cut."""

    cost: np.ndarray
    concepts: Sequences
    rate: np.ndarray  # what it earns for each unit of concept weight that it is first to cover
    bonus: np.ndarray  # what it earns or pays regardless
    alone: np.ndarray  # the share of its earnings that is left if its antecedent is not chosen
    antecedent: int | None = None  # an earlier candidate
    required: bool = False


def search(
    candidates: Sequence[Candidate],
    weights: np.ndarray,
    similarity: np.ndarray,
    limit: int,
    *,
    alpha: float = 1.0,
    too_similar: float = np.inf,
    nearest: np.ndarray | None = None,
    least: float = 0.0,
    beam: int = 3,
) -> list[int] | None:
    """The cut chosen for each candidate, or -1; None if the required candidates do not fit.

    A cut earns what it adds to those chosen before it. As in MMR, it then loses (1 - alpha) / alpha
    of what it would earn alone, times its highest similarity to them (or its `nearest`, if higher).
    Any choice that costs at least `least` beats all that do not. Whole-number weights keep the
    sums exact, so that the result cannot depend on how a library orders them.
    """
    holders = [grouped(c.concepts.ids * 0, c.concepts.ids, 1, len(weights)).ids for c in candidates]
    names, counts = np.unique(np.concatenate([np.zeros(0, np.int64), *holders]), return_counts=True)
    shared = names[counts > 1]  # only these need a place in the state

    cost, value = np.zeros(1, np.int64), np.zeros(1)
    covered = np.zeros((1, len(shared)), bool)
    picks = np.full((1, len(candidates)), -1, np.int16)
    floor = np.zeros(len(candidates)) if nearest is None else nearest
    for number, (candidate, own) in enumerate(zip(candidates, holders, strict=True)):
        holds = np.zeros((len(candidate.cost), len(own)), bool)
        holds[candidate.concepts.owner, np.searchsorted(own, candidate.concepts.ids)] = True
        worth = holds * weights[own]
        is_shared = counts[np.searchsorted(names, own)] > 1
        columns = np.searchsorted(shared, own[is_shared])
        whole = worth.sum(axis=1) * candidate.rate + candidate.bonus
        gain = whole - (covered[:, columns] @ worth[:, is_shared].T) * candidate.rate
        alike = ((picks[:, :number] >= 0) * similarity[number, :number]).max(
            axis=1, initial=floor[number]
        )
        gain -= (1 - alpha) / alpha * alike[:, None] * np.maximum(whole, 0)
        stranded = np.ones(len(cost), bool)
        if candidate.antecedent is not None:
            stranded = picks[:, candidate.antecedent] < 0
        gain -= stranded[:, None] * (1 - candidate.alone) * np.maximum(gain, 0)

        allowed = (alike < too_similar) | candidate.required
        state, cut = np.nonzero((cost[:, None] + candidate.cost <= limit) & allowed[:, None])
        new_cost, new_value = cost[state] + candidate.cost[cut], value[state] + gain[state, cut]
        if not candidate.required:
            state = np.concatenate([np.arange(len(cost)), state])
            cut = np.concatenate([np.full(len(cost), -1), cut])
            new_cost, new_value = np.concatenate([cost, new_cost]), np.concatenate([value, new_value])
        if not len(state):
            return None
        best = _best_at_each_cost(new_cost, new_value, limit, beam, candidate.required)
        state, cut, cost, value = state[best], cut[best], new_cost[best], new_value[best]
        covered, picks = covered[state], picks[state]
        picks[:, number] = cut
        taken = np.flatnonzero(cut >= 0)
        covered[taken[:, None], columns] |= holds[:, is_shared][cut[taken]]
    return picks[np.lexsort((-value, -np.minimum(cost, least)))[0]].tolist()


def _best_at_each_cost(
    cost: np.ndarray, value: np.ndarray, limit: int, beam: int, exact_costs: bool
) -> np.ndarray:
    step = cost if exact_costs else -(-cost // (1 + limit // COST_STEPS))
    order = np.lexsort((-value, step))
    starts = run_starts(step[order])
    place = np.arange(len(order))
    return order[place - np.maximum.accumulate(place * starts) < beam]
