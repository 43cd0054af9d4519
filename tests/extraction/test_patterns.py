import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from sumcomp.errors import SumcompError
from sumcomp.extraction.background import (
    build_index,
    index_sentences,
    load_background,
    shipped_background,
)
from sumcomp.extraction.patterns import Contrast, signature, top_patterns
from sumcomp.extraction.prefixspan import mine
from sumcomp.extraction.ranking import mmr, pair_similarities, rerank, similarities
from sumcomp.extraction.sequences import encode
from sumcomp.extraction.terms import terms_of
from sumcomp.text.model import Document, Sentence
from sumcomp.text.sentences import split_sentences

WORDS = ["river", "flood", "dam", "rain", "town"]
piles = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6), min_size=1, max_size=8)


def as_sentences(rows):
    return [Sentence(Document("", ""), 0, list(words), []) for words in rows]


def holds(words, pattern, gaps=True):
    if gaps:
        return pattern in itertools.combinations(words, len(pattern))
    return any(tuple(words[i : i + len(pattern)]) == pattern for i in range(len(words)))


def counts_of(background, rows, gaps, max_length=None):
    terms = terms_of(as_sentences(rows))
    patterns = mine(terms.content, 1, max_length, gaps)
    counts = background.count(patterns, terms.vocabulary)
    return {
        tuple(terms.spellings[term] for term in words): count
        for level, own in zip(patterns.words(), counts, strict=True)
        for words, count in zip(level, own, strict=True)
    }


@settings(derandomize=True, max_examples=80, deadline=None)
@given(piles, piles, st.booleans())
def test_an_index_counts_exactly(cluster, corpus, gaps):
    for pattern, count in counts_of(index_sentences(as_sentences(corpus)), cluster, gaps).items():
        assert count == sum(holds(words, pattern, gaps) for words in corpus)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(piles, piles)
def test_a_table_is_exact_for_listed_pairs_and_never_above_a_part(cluster, corpus):
    counts = counts_of(index_sentences(as_sentences(corpus)).table(1, 2), cluster, gaps=True)
    for pattern, count in counts.items():
        exact = sum(holds(words, pattern) for words in corpus)
        if len(pattern) == 1 or (len(pattern) == 2 and exact >= 2):
            assert count == exact
        for size in (1, 2):
            assert all(
                count <= counts[part] + 1e-9 for part in itertools.combinations(pattern, size)
            )


@settings(derandomize=True, max_examples=60, deadline=None)
@given(piles, piles, st.sampled_from([5, 100, 3000]))
def test_pruned_mining_gives_the_scores_of_equation_4(cluster, corpus, threshold):
    cluster, corpus = list(dict.fromkeys(map(tuple, cluster))), corpus + [["other"]] * 3000
    scale = (8700 - len(cluster)) / len(corpus)
    expected = np.zeros(len(cluster))
    subsequences = (itertools.combinations(w, n + 1) for w in cluster for n in range(len(w)))
    for pattern in set(itertools.chain(*subsequences)):
        holders = np.array([holds(words, pattern) for words in cluster])
        inside, outside = holders.sum(), scale * sum(holds(w, pattern) for w in corpus[:8])
        if inside >= 2:
            table = [[inside, outside], [len(cluster) - inside, 8700 - len(cluster) - outside]]
            if chi2_contingency(table, correction=False).statistic > threshold:
                weight = math.log(inside + 1) * math.log(8700 / (inside + outside)) / len(pattern)
                expected += holders * weight
    background = index_sentences(as_sentences(corpus))
    found = signature(terms_of(as_sentences(cluster)), background, threshold=threshold)
    np.testing.assert_allclose(found.scores(), expected)


def test_a_pattern_that_is_rarer_in_the_cluster_does_not_pass():
    contrast = Contrast(inside=700, outside=8000, scale=1.0)
    assert contrast.chi_squared(np.array([2]), 6000.0)[0] == 0
    assert contrast.chi_squared(np.array([600]), 2.0)[0] > 100


def test_top_patterns_are_listed_by_length_then_chi_squared(articles):
    found = top_patterns([split_sentences(each) for each in articles], top=5)
    assert ("Marlow", "Ferry") in [each.words for each in found]
    keys = [(len(each.words), -each.chi_squared) for each in found]
    assert keys == sorted(keys) and len(found[-1].words) >= 3


def test_a_users_background_discounts_its_own_common_words(articles, tmp_path):
    corpus = [Document(str(n), f"Marlow Ferry held market number {n}.") for n in range(50)]
    build_index(corpus).save(tmp_path)
    found = top_patterns([split_sentences(each) for each in articles], load_background(tmp_path))
    assert found and not any(each.words == ("Marlow", "Ferry") for each in found)


def test_a_missing_or_damaged_background_is_named(tmp_path):
    with pytest.raises(SumcompError, match="sumcomp index"):
        load_background(tmp_path)
    build_index([Document("", "Rivers flood towns.")]).save(tmp_path)
    (tmp_path / "background.safetensors").write_bytes(b"cut short")
    with pytest.raises(SumcompError, match="damaged"):
        load_background(tmp_path)


@pytest.mark.parametrize(
    ("language", "common", "rare"), [("en", "polic", "levee"), ("ja", "発表", "橋脚")]
)
def test_the_shipped_tables_know_common_words_from_rare(language, common, rare):
    often, seldom = shipped_background(language).count_words([common, rare])
    assert often > 20 * max(seldom, 1)


def test_mmr_follows_its_formula():
    similarity = np.array([[1, 0.9, 0.1], [0.9, 1, 0.1], [0.1, 0.1, 1]])
    scores = np.array([10.0, 9, 5])
    # After the first: 0.9α - 0.9(1 - α) against 0.5α - 0.1(1 - α), which cross at α = 2/3.
    assert list(mmr(scores, similarity.__getitem__, 0.7)) == [0, 1, 2]
    assert list(mmr(scores, similarity.__getitem__, 0.6)) == [0, 2, 1]


def test_only_the_esk_sees_word_order_and_only_the_top_3h_move():
    content = encode(["abcde", "edcba", "abcde", "vwxyz"])[0]
    scores = np.array([4.0, 2.9, 3, 2.8])
    assert rerank(scores, content, 1, 0.5, "esk").tolist() == [0, 1, 2, 3]
    assert rerank(scores, content, 1, 0.5, "cosine").tolist() == [0, 2, 1, 3]


def test_paired_similarities_match_the_matrix():
    rng = random.Random(0)
    content = encode([rng.choices("abcdef", k=rng.randint(0, 9)) for _ in range(8)])[0]
    left, right = np.divmod(np.arange(64), 8)
    np.testing.assert_allclose(
        pair_similarities(content, left, right), similarities(content).ravel()
    )
