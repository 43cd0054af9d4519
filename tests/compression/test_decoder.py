import numpy as np
import pytest
from forests import cut_scorer, every_cut, random_tree

from sumcomp.compression.cut import Cut
from sumcomp.compression.decoder import Decoder, at_cost, at_most, by_alpha
from sumcomp.compression.forest import Forest
from sumcomp.errors import SumcompError
from sumcomp.syntax.tree import Tree


def random_problem(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(1, 9))
    forest = Forest(random_tree(rng, size))
    scores = rng.normal(size=len(forest.edges))

    def some(least, most):
        count = min(size, rng.integers(least, most + 1))
        return tuple(rng.choice(size, count, replace=False).tolist())

    constraints = [(some(1, 1), some(1, 1)) for _ in range(rng.integers(5))]
    constraints += [(some(1, 2), some(1, 3)) for _ in range(rng.integers(4))]
    costs, bonus, keep = rng.integers(0, 4, size).tolist(), rng.normal(size=size), some(0, 1)
    score = cut_scorer(forest, scores)
    allowed = [
        Cut(sum(costs[i] for i in kept), score(kept) + bonus[list(kept)].sum(), kept)
        for kept in every_cut(size)
        if set(keep) <= set(kept)
        if all(set(thens) & set(kept) or not set(ifs) <= set(kept) for ifs, thens in constraints)
    ]
    allowed.sort(key=lambda cut: -cut.score)
    return Decoder(forest, scores, constraints), (costs, bonus, keep), allowed


@pytest.mark.parametrize("seed", range(150))
def test_best_cut_at_every_cost_agrees_with_brute_force(seed):
    decoder, arguments, allowed = random_problem(seed)
    expected = sorted({cut.cost: cut for cut in reversed(allowed)}.values())
    found = decoder.cuts(*arguments)
    assert [(cut.cost, cut.kept) for cut in found] == [(cut.cost, cut.kept) for cut in expected]
    assert [cut.score for cut in found] == pytest.approx([cut.score for cut in expected])


@pytest.mark.parametrize("seed", range(30))
def test_n_best_agree_with_brute_force(seed):
    decoder, arguments, allowed = random_problem(seed)
    expected = [cut.kept for cut in allowed if 2 <= cut.cost <= 9][:6]
    assert [cut.kept for cut in decoder.best(6, *arguments, least=2, most=9)] == expected


def test_a_node_of_140_children_keeps_constraints_across_mask_words():
    size = 140
    forest = Forest(Tree(["x"] * size, ["NN"] * size, [(0, size, "NP")]))
    decoder = Decoder(forest, np.zeros(len(forest.edges)), [((130,), (3,)), ((3, 130), (70, 71))])
    bonus = np.full(size, -1.0)
    bonus[[130, 71]] = 50, -0.5
    cuts = decoder.cuts(bonus=bonus)
    assert [cut.cost for cut in cuts] == list(range(1, size + 1))
    assert 130 not in cuts[1].kept
    assert cuts[2].kept == (3, 71, 130)


def test_choosing_among_cuts():
    cuts = [Cut(1, -4.0, (0,)), Cut(2, -3.0, (0, 1)), Cut(4, -3.5, (0, 1, 2, 3))]
    assert (at_cost(cuts, 4), at_cost(cuts, 3), at_cost(cuts, 0)) == (cuts[2], cuts[1], None)
    assert (at_most(cuts, 4), at_most(cuts, 0)) == (cuts[1], None)
    assert [by_alpha(cuts, alpha) for alpha in (1, 0, -1)] == cuts


def test_costs_must_match_the_sentence():
    decoder, _, _ = random_problem(0)
    with pytest.raises(SumcompError, match="for each of"):
        decoder.cuts([1] * 20)
