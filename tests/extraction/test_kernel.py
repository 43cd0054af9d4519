import itertools
import math
import random
from collections import Counter
from unittest import mock

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sumcomp.errors import SumcompError
from sumcomp.extraction import kernel
from sumcomp.extraction.kernel import esk
from sumcomp.extraction.kernel_dense import pair_values
from sumcomp.extraction.sequences import encode

sentences = st.lists(st.lists(st.sampled_from("abcde"), max_size=8), max_size=5)


def listed(tokens, max_length, decay):
    weights = Counter()
    for length in range(1, max_length + 1):
        for chosen in itertools.combinations(range(len(tokens)), length):
            skipped = chosen[-1] - chosen[0] + 1 - length
            weights[tuple(tokens[i] for i in chosen)] += decay**skipped
    return weights


def brute_force(rows, columns, max_length, decay, normalize=False):
    def inner(a, b):
        return sum(weight * b[pattern] for pattern, weight in a.items())

    matrix = np.zeros((len(rows), len(columns)))
    others = [listed(tokens, max_length, decay) for tokens in columns]
    for i, a in enumerate(listed(tokens, max_length, decay) for tokens in rows):
        for j, b in enumerate(others):
            scale = math.sqrt(inner(a, a) * inner(b, b)) if normalize and a and b else 1
            matrix[i, j] = inner(a, b) / scale
    return matrix


def test_the_papers_worked_example():
    value = esk([list("abaca")], [list("abbab")], normalize=False)
    assert value[0, 0] == pytest.approx(17.51607, abs=1e-5)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    sentences,
    st.none() | sentences,
    st.integers(1, 5),
    st.sampled_from([0, 0.3, 0.7, 1]),
    st.booleans(),
    st.sampled_from([0, 10**9]),
)
def test_agrees_with_brute_force(rows, columns, max_length, decay, normalize, few_cells):
    expected = brute_force(rows, rows if columns is None else columns, max_length, decay, normalize)
    with mock.patch.object(kernel, "FEW_CELLS", few_cells):
        np.testing.assert_allclose(esk(rows, columns, max_length, decay, normalize), expected)


def random_sentences(count, longest, alphabet):
    rng = random.Random(0)
    return [rng.choices(range(alphabet), k=rng.randint(0, longest)) for _ in range(count)]


def test_a_large_job_takes_the_sparse_path_and_agrees_with_the_dense_one():
    rows = random_sentences(220, 20, 40)
    with mock.patch.object(kernel, "pair_values", wraps=pair_values) as dense:
        matrix = esk(rows)
    assert len(dense.call_args.args[1]) == len(rows) and dense.call_count == 1  # only the diagonal
    np.testing.assert_allclose(matrix[:20, 20:], esk(rows[:20], rows[20:]))


def test_agrees_with_strkernels_given_that_it_weighs_the_whole_span():
    peer = pytest.importorskip("strkernels").SubsequenceStringKernel
    texts = ["abaca", "abbab", "cabbage", "baggage"]
    upto = [0, *(esk(list(map(list, texts)), max_length=d, normalize=False) for d in (1, 2, 3))]
    ours = sum(0.7 ** (2 * d) * (upto[d] - upto[d - 1]) for d in (1, 2, 3))
    np.testing.assert_allclose(ours, peer(None, maxlen=3, ssk_lambda=0.7)(texts, texts))


def test_long_sentences_among_short_ones():
    rows = [*random_sentences(3, 9, 6), random.Random(1).choices(range(6), k=150)]
    np.testing.assert_allclose(
        esk(rows, max_length=2, decay=0.95), brute_force(rows, rows, 2, 0.95, True)
    )


def test_copies_with_no_length_limit_do_not_list_every_subsequence(monkeypatch):
    monkeypatch.setattr(kernel, "FEW_CELLS", 0)
    value = esk([list(range(40))] * 2, max_length=40, decay=1, normalize=False)
    np.testing.assert_allclose(value, 2.0**40 - 1)


def test_the_tensor_code_agrees_with_brute_force():
    rows = [*random_sentences(5, 12, 4), random.Random(1).choices(range(4), k=70)]
    left, right = np.divmod(np.arange(36), 6)
    values = pair_values(encode(rows)[0], left, right, 3, 0.7, device="cpu")
    np.testing.assert_allclose(values.reshape(6, 6), brute_force(rows, rows, 3, 0.7))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sentences": ["a string"]}, "lists of tokens"),
        ({"sentences": [["a"]], "decay": 2}, "decay"),
        ({"sentences": [["a"] * (kernel.MOST_TOKENS + 1)]}, "at most 5,000"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(SumcompError, match=message):
        esk(**arguments)
