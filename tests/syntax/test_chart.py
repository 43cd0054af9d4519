from itertools import combinations

import numpy as np
import pytest

from sumcomp.syntax.chart import best_spans


def crosses(spans):
    return any(a < c < b < d for a, b in spans for c, d in spans)


@pytest.mark.parametrize("seed", range(40))
def test_cky_agrees_with_brute_force(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.integers(1, 6))
    scores = rng.normal(size=(size, size))
    useful = [s for s in combinations(range(size + 1), 2) if scores[s[0], s[1] - 1] > 0]
    candidates = [
        {*spans, (0, size)}
        for count in range(len(useful) + 1)
        for spans in combinations(useful, count)
        if not crosses(spans)
    ]
    expected = max(candidates, key=lambda spans: sum(scores[a, b - 1] for a, b in spans))
    found = [tuple(span) for span in best_spans(scores).tolist()]
    assert found == sorted(expected, key=lambda span: (span[1], -span[0]))
