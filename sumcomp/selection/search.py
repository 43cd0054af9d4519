"""Choose at most one cut of each sentence, so as to cover the most under a budget.

A knapsack over the sentences in order, in which every cost keeps its few best partial summaries
(after McDonald 2007). With an unbounded beam it is exact. O(sentences × cuts × costs × beam).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sumcomp.extraction.sequences import Sequences, run_starts

COST_STEPS = 128  # finer costs than this share a place in the beam
FLAW = float(1 << 32)  # more than any summary earns


@dataclass
class Candidate:
    """A sentence's cuts. Every array has one entry a cut."""

    cost: np.ndarray
    concepts: Sequences
    bonus: np.ndarray  # what it earns or pays whatever else is chosen
    flawed: np.ndarray
    stranded: bool = False  # flawed unless the antecedent is chosen
    rate: float = 1.0  # what it earns for each unit of concept weight that it is first to cover
    antecedent: int | None = None  # an earlier candidate
    nearest: float = 0.0  # its highest similarity to anything chosen before this search
    required: bool = False


class Room(NamedTuple):
    """What a choice may cost, and what it should."""

    limit: int
    wanted: float = 0.0  # reaching this comes before earning more
    needed: float = 1.0  # reaching this comes before avoiding flaws


class Redundancy(NamedTuple):
    alpha: float = 1.0  # of MMR
    paraphrase: float = np.inf  # a similarity from which the second sentence is a flaw
    copy: float = np.inf  # and from which it is ruled out
    repeated: float = np.inf  # a cut is a flaw if this share of its content is already covered


def search(
    candidates: Sequence[Candidate],
    weights: np.ndarray,
    is_content: np.ndarray,
    similarity: np.ndarray,
    room: Room,
    redundancy: Redundancy,
    beam: int = 3,
) -> list[int] | None:
    """The cut chosen for each candidate, or -1; None if the required candidates do not fit.

    A cut earns what it adds to those chosen before it. As in MMR, it then loses (1 - alpha) / alpha
    of what it would earn alone, times its highest similarity to them. Whole-number weights keep
    the sums exact, so that the result cannot depend on how a library orders them.
    """
    holdings = [np.unique(candidate.concepts.ids) for candidate in candidates]
    names, counts = np.unique(np.concatenate([[0], *holdings]), return_counts=True)
    shared = names[counts > 1]  # only these need a place in the state
    aversion = (1 - redundancy.alpha) / redundancy.alpha

    cost, value = np.zeros(1, np.int64), np.zeros(1)
    covered = np.zeros((1, len(shared)), bool)
    picks = np.full((1, len(candidates)), -1, np.int16)
    for number, (candidate, own) in enumerate(zip(candidates, holdings, strict=True)):
        holds = np.zeros((len(candidate.cost), len(own)), bool)
        holds[candidate.concepts.owner, np.searchsorted(own, candidate.concepts.ids)] = True
        worth = holds * weights[own]
        is_shared = counts[np.searchsorted(names, own)] > 1
        columns = np.searchsorted(shared, own[is_shared])
        alone = worth.sum(axis=1)
        rivals = np.flatnonzero(similarity[number, :number])
        alike = (picks[:, rivals] >= 0) * similarity[number, rivals]
        alike = alike.max(axis=1, initial=candidate.nearest)[:, None]
        gain = alone * (1 - aversion * alike) - covered[:, columns] @ worth[:, is_shared].T
        flawed = candidate.flawed | (alike >= redundancy.paraphrase)
        content = holds * is_content[own]
        seen = covered[:, columns] @ content[:, is_shared].T
        flawed |= seen >= redundancy.repeated * np.maximum(content.sum(axis=1), 1)
        if candidate.antecedent is None:
            flawed |= candidate.stranded
        else:
            flawed |= candidate.stranded & (picks[:, [candidate.antecedent]] < 0)
        gain = np.rint(gain * candidate.rate + candidate.bonus) - FLAW * flawed

        allowed = (alike < redundancy.copy) | candidate.required
        state, cut = np.nonzero((cost[:, None] + candidate.cost <= room.limit) & allowed)
        new_cost, new_value = cost[state] + candidate.cost[cut], value[state] + gain[state, cut]
        if not candidate.required:
            state = np.concatenate([np.arange(len(cost)), state])
            cut = np.concatenate([np.full(len(cost), -1), cut])
            new_cost = np.concatenate([cost, new_cost])
            new_value = np.concatenate([value, new_value])
        if not len(state):
            return None
        width = 1 if candidate.required else 1 + room.limit // COST_STEPS
        best = _best_at_each_step(-(-new_cost // width), new_value, beam)
        state, cut, cost, value = state[best], cut[best], new_cost[best], new_value[best]
        covered, picks = covered[state], picks[state]
        picks[:, number] = cut
        taken = np.flatnonzero(cut >= 0)
        covered[taken[:, None], columns] |= holds[:, is_shared][cut[taken]]
    priorities = np.minimum(cost, room.needed), np.rint(value / FLAW), np.minimum(cost, room.wanted)
    return picks[np.lexsort((-value, *(-each for each in reversed(priorities))))[0]].tolist()


def _best_at_each_step(step: np.ndarray, value: np.ndarray, beam: int) -> np.ndarray:
    order = np.lexsort((-value, step))
    place = np.arange(len(order))
    return order[place - np.maximum.accumulate(place * run_starts(step[order])) < beam]
