"""Random trees, and slow twins of the dynamic programs that share no code with them."""

from itertools import product

import numpy as np

from sumcomp.compression import forest as f
from sumcomp.syntax.tree import Tree


def random_tree(rng, size, widest=8):
    brackets = []

    def grow(start, end):
        if end - start > 1:
            count = rng.integers(1, min(end - start, widest))
            inner = sorted(rng.choice(np.arange(start + 1, end), count, replace=False).tolist())
            for left, right in zip([start, *inner], [*inner, end], strict=True):
                if right - left > 1 or rng.random() < 0.3:
                    grow(left, right)
        brackets.append((start, end, str(rng.choice(["NP", "VP", "S"]))))

    grow(0, size)
    words = rng.choice(["a", "b", "not"], size).tolist()
    return Tree(words, rng.choice(["NN", "RB", "VB"], size).tolist(), brackets)


def every_cut(size):
    for marks in product([False, True], repeat=size):
        if any(marks):
            yield tuple(i for i, mark in enumerate(marks) if mark)


def rule_score(forest, scores, node, marks):
    """Walks one node's edges for one candidate."""
    total, item = 0.0, -1
    for mark in marks:
        (edge,) = [
            index
            for index, row in enumerate(forest.edges.tolist())
            if (row[f.NODE], row[f.TAIL], row[f.KEEP]) == (node, item, mark)
        ]
        total, item = total + scores[edge], forest.edges[edge, f.HEAD]
    assert item == node
    return total


def cut_scorer(forest, scores):
    tree, known = forest.tree, {}

    def score(kept):
        total = 0.0
        for node in tree.phrases:
            marks = tuple(
                any(tree.starts[child] <= i < tree.ends[child] for i in kept)
                for child in tree.children[node]
            )
            if any(marks):
                if (node, marks) not in known:
                    known[node, marks] = rule_score(forest, scores, node, marks)
                total += known[node, marks]
        return total

    return score
