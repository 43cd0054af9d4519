import nltk

from sumcomp.compression.top_down import align_top_down
from sumcomp.syntax.tree import Tree
from sumcomp.syntax.treebank import from_nltk


def matched(source, short, kept):
    long, cut = (Tree(**vars(from_nltk(nltk.Tree.fromstring(text)))) for text in (source, short))
    return [long.labels[node] for node in align_top_down(long, cut, kept)]


DOGS = "(S (NP (JJ old) (NNS dogs)) (VP (VBP sleep) (PP (IN at) (NP (NN noon)))))"


def test_rules_match_from_the_root_down():
    assert matched(DOGS, "(S (NP (NNS dogs)) (VP (VBP sleep)))", [1, 2]) == ["NP", "VP", "S"]


def test_a_word_matches_whatever_its_tag():
    assert matched(DOGS, "(S (NP (NNS dogs)) (VP (VB sleep)))", [1, 2]) == ["NP", "VP", "S"]


def test_nothing_below_a_failed_rule_is_used():
    short = "(S (NP (NNS dogs)) (VP (VBP sleep) (NP (NN noon))))"
    assert matched(DOGS, short, [1, 2, 4]) == ["NP", "S"]


def test_keeping_only_a_reported_clause_loses_the_pair():
    source = "(S (S (NP (PRP it)) (VP (VBZ works))) (, ,) (NP (PRP she)) (VP (VBD said)))"
    assert matched(source, "(S (NP (PRP it)) (VP (VBZ works)))", [0, 1]) == []


def test_roots_with_different_labels_lose_the_pair():
    assert matched(DOGS, "(NP (JJ old) (NNS dogs))", [0, 1]) == []
