from itertools import combinations

import numpy as np
import pytest
from forests import random_tree

from sumcomp.compression.alignment import align, align_bottom_up


def constituents_cut(tree, kept):
    stays = [any(s <= i < e for i in kept) for s, e in zip(tree.starts, tree.ends, strict=True)]
    return sum(not stays[node] and stays[tree.parents[node]] for node in range(tree.root))


@pytest.mark.parametrize("seed", range(60))
def test_bottom_up_marking_cuts_the_fewest_constituents(seed):
    rng = np.random.default_rng(seed)
    tree = random_tree(rng, int(rng.integers(2, 10)), widest=4)
    target = [word for word in tree.words if rng.random() < 0.5] or tree.words[:1]
    markings = [
        kept
        for kept in combinations(range(len(tree.words)), len(target))
        if [tree.words[i] for i in kept] == target
    ]
    found = align_bottom_up(tree, target)
    assert found in markings
    assert constituents_cut(tree, found) == min(constituents_cut(tree, m) for m in markings)


def test_only_deletions_align():
    source = ["Then", "the", "cat", "saw", "the", "dog"]
    assert align(source, ["The", "dog"]) == (4, 5)
    assert align(source, ["dog", "cat"]) is None
    assert align(source, []) is None
