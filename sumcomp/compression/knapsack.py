"""The best cut at every cost: a knapsack over the forest that carries constraints as state.

Sets of tokens or of clauses are bit masks, `BITS` to a word. Each item keeps one table of cells
(score and kept tokens, by cost) for each state that its cuts can be in:

    need  tokens outside the item that its kept tokens require
    gone  its dropped tokens that some token outside may require
    met   clauses that its own decisions already satisfy
"""

import numpy as np

from sumcomp.compression.forest import CHILD, END, HEAD, KEEP, NODE, START, TAIL
from sumcomp.jit import compiled

BITS = 62
NEED, GONE, MET = range(3)
# Rows of `masks`, each indexed by token boundary or by token.
BEFORE, REQUIRES, MET_IF_KEPT, MET_IF_DROPPED = range(4)


@compiled
def best_by_cost(
    nodes: np.ndarray,
    edges: np.ndarray,
    items: int,
    edge_scores: np.ndarray,
    costs: np.ndarray,
    bonus: np.ndarray,
    forced: np.ndarray,
    masks: np.ndarray,
    max_states: int,
    max_cells: int,
) -> tuple[bool, np.ndarray, np.ndarray]:
    """Returns whether the tables had room, then the root's scores and kept tokens by cost."""
    size, words = len(costs), masks.shape[2]
    spent = np.zeros(size + 1, dtype=np.int64)
    pinned = np.zeros(size + 1, dtype=np.int64)
    # What the tokens before, and from, each boundary require; the clauses that they appear in.
    outside = np.zeros((4, size + 1, words), dtype=np.int64)
    for token in range(size):
        spent[token + 1] = spent[token] + costs[token]
        pinned[token + 1] = pinned[token] + forced[token]
        for w in range(words):
            for side, old, new, at in (
                (0, token, token + 1, token),
                (1, size - token, size - token - 1, size - token - 1),
            ):
                mentions = masks[MET_IF_KEPT, at, w] | masks[MET_IF_DROPPED, at, w]
                outside[side, new, w] = outside[side, old, w] | masks[REQUIRES, at, w]
                outside[2 + side, new, w] = outside[2 + side, old, w] | mentions

    states = np.zeros((max_states, 3, words), dtype=np.int64)
    links = np.empty((max_states, 4), dtype=np.int64)  # next state, first cell, least and most cost
    scores = np.empty(max_cells)
    kept = np.empty((max_cells, words), dtype=np.int64)
    first = np.full(items, -1)
    # State 0 is the empty start, and state 1 the child being dropped; both hold cell 0 alone.
    scores[0], kept[0] = 0.0, 0
    links[:2] = 0
    links[:2, 0] = -1
    for token in range(size):
        if bonus[token] > -np.inf:
            first[token] = state = token + 2
            links[state, 0], links[state, 1] = -1, token + 1 - costs[token]
            links[state, 2] = links[state, 3] = costs[token]
            scores[token + 1] = bonus[token]
            for w in range(words):
                kept[token + 1, w] = masks[BEFORE, token + 1, w] ^ masks[BEFORE, token, w]
                states[state, NEED, w] = masks[REQUIRES, token, w]
                states[state, MET, w] = masks[MET_IF_KEPT, token, w]
    used_states, used_cells, dropped = size + 2, size + 1, -1

    for edge in range(len(edges)):
        head, child = edges[edge, HEAD], edges[edge, CHILD]
        left = first[edges[edge, TAIL]] if edges[edge, TAIL] >= 0 else 0
        start, middle, end = nodes[edges[edge, NODE], START], nodes[child, START], nodes[child, END]
        if left < 0 or (not edges[edge, KEEP] and pinned[end] > pinned[middle]):
            continue
        if not edges[edge, KEEP] and dropped != child:
            dropped = child
            for w in range(words):
                states[1, GONE, w] = masks[BEFORE, end, w] ^ masks[BEFORE, middle, w]
                states[1, MET, w] = 0
                for token in range(middle, end):
                    states[1, MET, w] |= masks[MET_IF_DROPPED, token, w]
        while left >= 0:
            right = first[child] if edges[edge, KEEP] else 1
            while right >= 0:
                allowed, new = True, used_states
                for w in range(words):
                    need = states[left, NEED, w] | states[right, NEED, w]
                    gone = states[left, GONE, w] | states[right, GONE, w]
                    met = states[left, MET, w] | states[right, MET, w]
                    clauses = outside[2, size, w]
                    closed = clauses & ~(outside[2, start, w] | outside[3, end, w])
                    # A clause that lies wholly elsewhere is mentioned outside, so is not closed.
                    if need & gone or closed & ~met:
                        allowed = False
                    states[new, NEED, w] = need & ~(masks[BEFORE, end, w] ^ masks[BEFORE, start, w])
                    states[new, GONE, w] = gone & (outside[0, start, w] | outside[1, end, w])
                    states[new, MET, w] = met
                if allowed:
                    target = first[head]
                    while target >= 0:
                        same = True
                        for w in range(words):
                            for part in range(3):
                                same = same and states[target, part, w] == states[new, part, w]
                        if same:
                            break
                        target = links[target, 0]
                    if target < 0:
                        room = spent[end] - spent[start] + 1
                        if new + 1 == max_states or used_cells + room > max_cells:
                            return False, scores[:0], kept[:0]
                        target = new
                        links[new, 0], links[new, 1] = first[head], used_cells
                        links[new, 2], links[new, 3] = room, -1
                        scores[used_cells : used_cells + room] = -np.inf
                        first[head], used_states, used_cells = new, new + 1, used_cells + room
                    links[target, 2] = min(links[target, 2], links[left, 2] + links[right, 2])
                    links[target, 3] = max(links[target, 3], links[left, 3] + links[right, 3])
                    for left_cost in range(links[left, 2], links[left, 3] + 1):
                        a = links[left, 1] + left_cost
                        if scores[a] == -np.inf:
                            continue
                        base = scores[a] + edge_scores[edge]
                        for right_cost in range(links[right, 2], links[right, 3] + 1):
                            b = links[right, 1] + right_cost
                            cell = links[target, 1] + left_cost + right_cost
                            if base + scores[b] > scores[cell]:
                                scores[cell] = base + scores[b]
                                for w in range(words):
                                    kept[cell, w] = kept[a, w] | kept[b, w]
                right = links[right, 0]
            left = links[left, 0]

    # Nothing lies outside the root, so it has one state at most.
    root = first[len(nodes) - 1]
    if root < 0:
        return True, scores[:0], kept[:0]
    cells = slice(links[root, 1], links[root, 1] + spent[size] + 1)
    return True, scores[cells].copy(), kept[cells].copy()
