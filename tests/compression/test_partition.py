from itertools import product

import numpy as np
import pytest
import torch
from forests import cut_scorer, every_cut, random_tree, rule_score
from scipy.special import logsumexp

from sumcomp.compression.features import TABLE_BITS, extract
from sumcomp.compression.forest import Forest
from sumcomp.compression.maxent import MaxEnt, Partition

CPU = torch.device("cpu")


def random_batch(seed):
    rng = np.random.default_rng(seed)
    forests = [Forest(random_tree(rng, int(rng.integers(1, 9)))) for _ in range(3)]
    return rng, forests, np.cumsum([len(forest.edges) for forest in forests])


def normalised_batch(seed, local):
    """Each forest with its random edge scores, before and after normalising."""
    rng, forests, ends = random_batch(seed)
    raw = rng.normal(size=ends[-1]) * 3
    normalised = Partition(forests, local, CPU).normalise(torch.tensor(raw)).numpy()
    return zip(forests, np.split(raw, ends[:-1]), np.split(normalised, ends[:-1]), strict=True)


@pytest.mark.parametrize("seed", range(12))
def test_whole_tree_probabilities_agree_with_brute_force(seed):
    for forest, before, after in normalised_batch(seed, local=False):
        cuts = list(every_cut(len(forest.tree.words)))
        scores = np.array(list(map(cut_scorer(forest, before), cuts)))
        found = []
        for kept in cuts:
            marks = np.isin(np.arange(len(forest.tree.words)), kept)
            found.append(after[forest.path(forest.kept_nodes(marks))].sum())
        assert found == pytest.approx(scores - logsumexp(scores))


@pytest.mark.parametrize("seed", range(12))
def test_node_probabilities_agree_with_brute_force(seed):
    for forest, before, after in normalised_batch(seed, local=True):
        for node in forest.tree.phrases:
            rules = list(product([0, 1], repeat=len(forest.tree.children[node])))[1:]
            scores = np.array([rule_score(forest, before, node, marks) for marks in rules])
            found = [rule_score(forest, after, node, marks) for marks in rules]
            assert found == pytest.approx(scores - logsumexp(scores))


@pytest.mark.parametrize("local", [True, False])
def test_gradients_agree_with_finite_differences(local):
    rng, forests, ends = random_batch(3)
    scores = torch.tensor(rng.normal(size=ends[-1]), requires_grad=True)
    assert torch.autograd.gradcheck(
        Partition(forests, local, CPU).normalise, scores, fast_mode=True
    )


def test_numpy_scores_match_torch_and_ignore_the_rest_of_the_batch():
    rng, forests, ends = random_batch(5)
    sizes = [len(forest.tree.words) for forest in forests]
    dense = [(rng.normal(size=size), rng.normal(size=(size, 4))) for size in sizes]
    table = rng.normal(size=(1 << TABLE_BITS, 2)).astype(np.float16).astype(float)
    projection = rng.normal(size=(2, 4))
    features = extract(forests, dense)
    together = features.edge_scores(table, projection)
    alone = extract(forests[2:], dense[2:]).edge_scores(table, projection)
    assert together[ends[1] :].tolist() == alone.tolist()

    model, partition = MaxEnt(4), Partition(forests, False, CPU)
    model.load_state_dict({"table": torch.tensor(table), "projection": torch.tensor(projection)})
    expected = partition.normalise(torch.tensor(together))
    assert model(features, partition).tolist() == pytest.approx(expected.tolist(), abs=1e-3)
