import itertools
import random
from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from sumcomp.extraction import prefixspan
from sumcomp.extraction.prefixspan import mine
from sumcomp.extraction.sequences import encode

databases = st.lists(st.lists(st.sampled_from("abcd"), max_size=7), max_size=6)


def held(tokens, gaps):
    if not gaps:
        return {tuple(tokens[i:j]) for i, j in itertools.combinations(range(len(tokens) + 1), 2)}
    return {p for n in range(len(tokens)) for p in itertools.combinations(tokens, n + 1)}


def spelled(patterns, vocabulary):
    return [[tuple(vocabulary[i] for i in row) for row in words] for words in patterns.words()]


def supports(patterns, vocabulary):
    return {
        pattern: support
        for names, level in zip(spelled(patterns, vocabulary), patterns.levels, strict=True)
        for pattern, support in zip(names, level.support, strict=True)
    }


@settings(derandomize=True, max_examples=200, deadline=None)
@given(databases, databases, st.integers(1, 3), st.none() | st.integers(1, 4), st.booleans())
def test_mining_and_finding_agree_with_brute_force(database, others, support, longest, gaps):
    counts = Counter(pattern for tokens in database for pattern in held(tokens, gaps))
    expected = {p: n for p, n in counts.items() if n >= support and len(p) <= (longest or 99)}
    both, vocabulary = encode(database + others)
    patterns = mine(both.take(np.arange(len(database))), support, longest, gaps)
    assert patterns.complete
    assert supports(patterns, vocabulary) == expected

    found = [
        (names[pattern], sequence)
        for names, pairs in zip(spelled(patterns, vocabulary), patterns.find(both), strict=True)
        for pattern, sequence in zip(*pairs, strict=True)
    ]
    assert sorted(found) == sorted(
        (pattern, index)
        for index, tokens in enumerate(database + others)
        for pattern in held(tokens, gaps) & expected.keys()
    )


def test_near_copies_give_a_bounded_number_of_patterns():
    rng = random.Random(0)
    copies = [[word for word in range(40) if rng.random() > 0.05] for _ in range(30)]
    patterns = mine(encode(copies)[0], 2)
    assert not patterns.complete
    assert len(patterns.levels[1].keys) == 40 * 39 // 2
    assert all(len(level.pattern) < 1.1 * prefixspan.BASE_WORK for level in patterns.levels)


def test_the_bound_drops_the_least_supported_and_keeps_counts_exact(monkeypatch):
    monkeypatch.setattr(prefixspan, "BASE_WORK", 60)
    monkeypatch.setattr(prefixspan, "WORK_PER_WORD", 0)
    sequences, vocabulary = encode([list("abcdefghij")] * 2 + [list("wxyz")] * 3)
    found = supports(mine(sequences, 2), vocabulary)
    assert found[tuple("wxyz")] == 3
    assert found[tuple("aj")] == 2
    assert tuple("abc") not in found
