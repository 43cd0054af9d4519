from itertools import combinations, pairwise, product
from math import exp, log

import nltk
import pytest

from sumcomp.compression.analysis import Settings
from sumcomp.compression.cut import Cut
from sumcomp.compression.decoder import Decoder
from sumcomp.compression.forest import Forest
from sumcomp.compression.noisy_channel import END, NoisyChannel, count_events
from sumcomp.syntax.tree import Tree
from sumcomp.syntax.treebank import from_nltk


def tree_of(text):
    return Tree(**vars(from_nltk(nltk.Tree.fromstring(text))))


DOGS = tree_of("(S (NP (JJ old) (NNS dogs)) (VP (VBP sleep) (PP (IN at) (NP (NN noon)))) (. .))")
CATS = tree_of("(S (NP (JJ young) (NNS cats)) (VP (VBP play) (PP (IN at) (NP (NN dusk)))) (. .))")


@pytest.fixture
def channel():
    return NoisyChannel(Settings(), count_events([(DOGS, (1, 2, 5), None)] * 3, [DOGS]), 5)


def every_cut(tree):
    size = len(tree.words)
    return [Cut(n, 0.0, kept) for n in range(1, size + 1) for kept in combinations(range(size), n)]


def test_counts_hold_the_short_rules_and_their_expansions(channel):
    assert channel.counts["rule"]["NP"] == {"NNS": 3, "JJ NNS": 1, "NN": 1}
    assert channel.counts["expansion"]["VP VBP"] == {"VBP PP": 3}
    assert channel.counts["bigram"]["sleep"] == {".": 3, "at": 1}


def test_only_aligned_phrases_give_expansions():
    assert list(count_events([(DOGS, (1, 2, 5), [DOGS.root])], [])["expansion"]) == ["S NP VP ."]


def test_smoothing_agrees_with_nltk_and_sums_to_one(channel):
    smoothing = nltk.lm.WittenBellInterpolated(2)
    lines = [[END, *text.split(), END] for text in ["dogs sleep ."] * 3 + [" ".join(DOGS.words)]]
    smoothing.fit([[*pairwise(line), *zip(line[1:])] for line in lines], sum(lines, []))
    vocabulary = set(sum(lines, []))
    for context in vocabulary:
        ours = {
            word: exp(channel.log_probability("bigram", context, word, log(smoothing.score(word))))
            for word in vocabulary
        }
        assert ours == pytest.approx({word: smoothing.score(word, [context]) for word in ours})
        assert sum(ours.values()) == pytest.approx(1)


def test_the_forest_differs_from_the_exact_score_only_in_its_bigrams(channel):
    forest = Forest(CATS)
    decoder = Decoder(forest, channel.score([forest], None)[0])
    cuts = decoder.best(100)
    assert len(cuts) == len(every_cut(CATS))
    *in_source, closing = channel._bigrams(CATS.words)
    for cut, exact in zip(cuts, channel.rescore(CATS, cuts), strict=True):
        guessed = closing + sum(in_source[index] for index in cut.kept)
        actual = sum(channel._bigrams([CATS.words[index] for index in cut.kept]))
        assert cut.score - guessed == pytest.approx(exact.score - actual)


def test_the_learnt_rewrites_carry_over_to_new_words(channel):
    cuts = channel.rescore(CATS, [cut for cut in every_cut(CATS) if cut.cost == 3])
    assert max(cuts, key=lambda cut: cut.score).kept == (1, 2, 5)


def test_a_wide_node_is_scored_at_every_length(channel):
    words = ["".join(letters) for letters in product("abcdef", repeat=2)]
    forest = Forest(Tree(words, ["NN"] * 36, [(0, 36, "NP")]))
    cuts = Decoder(forest, channel.score([forest], None)[0]).cuts()
    assert [cut.cost for cut in cuts] == list(range(1, 37))
    assert all(float("-inf") < cut.score < 0 for cut in channel.rescore(forest.tree, cuts))


def test_a_saved_model_scores_the_same(channel, tmp_path):
    channel.save(tmp_path)
    cuts = every_cut(CATS)
    assert NoisyChannel.load(tmp_path).rescore(CATS, cuts) == channel.rescore(CATS, cuts)
