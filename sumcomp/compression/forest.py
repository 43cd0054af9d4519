"""Every cut of a tree, packed as a forest of keep-or-drop steps.

A node's candidates are the non-empty subsequences of its children. Each is a path of edges, one
edge a child. Up to `NARROW` children, every candidate ends in an edge of its own, so features
may see the whole rule. Wider nodes merge paths that agree on the last two decisions and on
whether none, one or several children stay, so their edges grow linearly with the width.
"""

from functools import lru_cache
from itertools import chain
from zlib import crc32

import numpy as np

from sumcomp.jit import compiled
from sumcomp.syntax.tree import Tree

NARROW = 5

# An edge extends the item TAIL (-1 at a node's first child) by CHILD, giving the item HEAD.
# Items below the number of nodes are the nodes themselves; the rest are partial rules.
HEAD, TAIL, NODE, CHILD, KEEP, POSITION, MARKS, SOLE, KEPT_LABELS, LEVEL = range(10)
# SOLE: 0 none kept, SEVERAL, or 1 + (it has the node's label) + 2 * (it has the parent's label).
SEVERAL = 5
LABEL, PARENT, START, END, HEAD_WORD, HEAD_CHILD, LEFT, RIGHT, FIRST, LAST, WIDTH, DEPTH, RULE = (
    range(13)
)


@lru_cache(maxsize=1 << 16)
def symbol(name: str) -> int:
    """A label or word as a number that is the same in every process."""
    return crc32(name.encode("utf-8", "surrogatepass")) >> 1


class Forest:
    """`nodes` and `edges` are integer tables with the columns above; edges come tails first."""

    __slots__ = ("edges", "items", "nodes", "tree")

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.nodes = np.full((len(tree.labels), RULE + 1), -1)
        labels = list(map(symbol, tree.labels))
        columns = [labels, tree.parents, tree.starts, tree.ends, tree.heads, tree.head_children]
        self.nodes.T[: HEAD_CHILD + 1] = columns
        self.nodes[:, WIDTH] = list(map(len, tree.children))
        self.edges, self.items = _unfold(self.nodes, np.array(list(chain(*tree.children))))

    def kept_nodes(self, kept_words: np.ndarray) -> np.ndarray:
        """Bottom-up marking: a node stays if any of its words does."""
        before = np.concatenate([[0], np.cumsum(kept_words)])
        return before[self.nodes[:, END]] > before[self.nodes[:, START]]

    def path(self, kept_nodes: np.ndarray) -> np.ndarray:
        """Which edges spell the rewrite of each node that has a kept child."""
        return _follow(self.edges, kept_nodes, self.items)


@compiled
def _unfold(nodes: np.ndarray, children: np.ndarray) -> tuple[np.ndarray, int]:
    """Fill in the columns of `nodes` from LEFT on, and list the edges."""
    count = len(nodes)
    nodes[count - 1, DEPTH] = 0
    for node in range(count - 2, -1, -1):
        nodes[node, DEPTH] = nodes[nodes[node, PARENT], DEPTH] + 1
    edges = np.empty((48 * len(children), LEVEL + 1), dtype=np.int64)
    levels = np.zeros(count + 32 * len(children), dtype=np.int64)
    # The partial rules before and after a child: item, marks, sole, hash of the kept labels.
    before, after = np.empty((32, 4), dtype=np.int64), np.empty((32, 4), dtype=np.int64)
    slots = np.empty(32, dtype=np.int64)
    items, written, read = count, 0, 0
    for node in range(count):
        width = nodes[node, WIDTH]
        if width == 0:
            continue
        nodes[node, FIRST], nodes[node, LAST] = children[read], children[read + width - 1]
        above = nodes[nodes[node, PARENT], LABEL] if node < count - 1 else -1
        before[0, 0], before[0, 1], before[0, 2], before[0, 3] = -1, 0, 0, 0
        live, rule = 1, nodes[node, LABEL]
        for position in range(width):
            child = children[read + position]
            label = nodes[child, LABEL]
            rule = (rule * 1000003 + label) % 2147483647
            if position:
                nodes[child, LEFT] = children[read + position - 1]
                nodes[nodes[child, LEFT], RIGHT] = child
            slots[:] = -1
            made = 0
            for state in range(live):
                for keep in range(2):
                    tail, sole, kept = before[state, 0], before[state, 2], before[state, 3]
                    marks = before[state, 1] * 2 + keep
                    if keep:
                        alone = 1 + int(label == nodes[node, LABEL]) + 2 * int(label == above)
                        sole = SEVERAL if sole else alone
                        kept = (kept * 1000003 + label) % 2147483647
                    if position == width - 1:
                        if sole == 0:
                            continue
                        head = node
                    else:
                        carried = marks if width <= NARROW else marks & 3
                        key = carried if width <= NARROW else carried + 4 * sole
                        if slots[key] < 0:
                            slots[key] = items
                            after[made, 0], after[made, 1] = items, carried
                            after[made, 2], after[made, 3] = sole, kept
                            items, made = items + 1, made + 1
                        head = slots[key]
                    # Every item of one position shares a level, above the child's and the tail's.
                    levels[head] = 1 + max(levels[child], levels[tail] if position else 0)
                    row = edges[written]
                    row[HEAD], row[TAIL], row[NODE], row[CHILD] = head, tail, node, child
                    row[KEEP], row[POSITION], row[MARKS], row[SOLE] = keep, position, marks, sole
                    row[KEPT_LABELS], row[LEVEL] = kept, levels[head]
                    written += 1
            before, after, live = after, before, made
        nodes[node, RULE] = rule
        read += width
    return edges[:written].copy(), items


@compiled
def _follow(edges: np.ndarray, kept_nodes: np.ndarray, items: int) -> np.ndarray:
    reached = np.zeros(items, dtype=np.bool_)
    path = np.zeros(len(edges), dtype=np.bool_)
    for index in range(len(edges)):
        row = edges[index]
        if row[KEEP] == kept_nodes[row[CHILD]] and (row[TAIL] < 0 or reached[row[TAIL]]):
            path[index] = reached[row[HEAD]] = True
    for index in range(len(edges)):
        path[index] &= reached[edges[index, NODE]]
    return path
