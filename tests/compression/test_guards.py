"""Guards on trees built by hand, some of them wrong on purpose. No model is involved."""

import nltk
import numpy as np
import pytest
from forests import random_tree

from sumcomp.compression.analysis import Analysis, Settings
from sumcomp.compression.decoder import Decoder
from sumcomp.compression.forest import Forest
from sumcomp.compression.guards import Guards, guard_constraints
from sumcomp.compression.lexicon import lexicon
from sumcomp.syntax.tree import Tree
from sumcomp.syntax.treebank import from_nltk


def decoder_of(tree):
    forest, guards = Forest(tree), guard_constraints(tree)
    return Decoder(forest, np.zeros(len(forest.edges)), guards.meaning + guards.grammar)


def allowed(bracketed):
    spans = from_nltk(nltk.Tree.fromstring(bracketed))
    cuts = decoder_of(Tree(spans.words, spans.tags, spans.brackets)).best(500)
    return {" ".join(spans.words[i] for i in cut.kept) for cut in cuts}


def report(source, verb, claim):
    return allowed(f"(S (NP (NNS {source})) (VP (VBD {verb}) (SBAR (S {claim}))))")


ROSE = "(NP (NNS prices)) (VP (VBD rose))"


def test_a_neutral_report_promotes_its_clause():
    assert report("officials", "said", ROSE) == {"prices rose", "officials said prices rose"}


@pytest.mark.parametrize(
    ("source", "verb", "claim"),
    [
        ("officials", "denied", ROSE),
        ("officials", "whispered", ROSE),  # a verb in no list is taken to matter
        ("critics", "said", ROSE),
        ("officials", "said", "(NP (NNS traders)) (VP (VBD lied))"),
        ("police", "said", "(NP (NNS tenants)) (VP (VBD moved) (NP (NNS fences)))"),
    ],
)
def test_other_reports_stay_whole(source, verb, claim):
    assert len(report(source, verb, claim)) == 1


def test_either_conjunct_may_stay_but_not_either_alternative():
    sentence = "(S (NP (NNS dogs)) (VP (VP (VBD barked)) (CC {}) (VP (VBD slept))))"
    both = {"dogs barked", "dogs slept", "dogs barked and slept"}
    assert allowed(sentence.format("and")) == both
    assert allowed(sentence.format("or")) == {"dogs barked or slept"}


def test_a_finite_verb_cannot_take_the_place_of_a_participle():
    verbs = "(VP (VP (VBN built)) (CC and) (VP (VBZ stands)))"
    assert "it was stands" not in allowed(f"(S (NP (PRP it)) (VP (VBD was) {verbs}))")


def test_a_name_may_stand_for_its_description():
    subject = "(NP (NP (JJ former) (NN mayor)) (NP (NNP Ann) (NNP Lee)))"
    assert allowed(f"(S {subject} (VP (VBD died)))") == {
        "Ann Lee died",
        "former mayor died",
        "former mayor Ann Lee died",
    }


@pytest.mark.parametrize(
    ("wrong_tree", "if_kept", "must_keep"),
    [
        ("(S (NP (NP (NNS trains)) (ADVP (RB never))) (VP (VBD stopped)))", "stopped", "never"),
        ("(S (NP (NNS guards) (RB allegedly)) (VP (VBD slept)))", "slept", "allegedly"),
        (
            "(S (NP (PRP we)) (VP (MD will) (VP (VB sell) (NP (NP (NNS cars)) "
            "(SBAR (IN if) (S (NP (NNS prices)) (VP (VBP rise))))))))",
            "sell",
            "if prices rise",
        ),
        (
            "(S (NP (PRP he)) (VP (VP (VBD denied) (S (VP (VBG lying)))) (CC and) "
            "(VP (VBD stole))))",
            "stole",
            "denied",
        ),
        (
            "(S (NP (NNS fans)) (VP (VBD paid) (PP (IN at) (JJS least)) (NP ($ $) (CD 5)) "
            "(ADVP (CD million))))",
            "5",
            "at least $ 5 million",
        ),
        ("(S (NP (PRP we)) (VP (VBD saw) (ADJP (NNP New)) (NP (NNP York))))", "York", "New York"),
    ],
)
def test_guards_hold_on_a_wrong_tree(wrong_tree, if_kept, must_keep):
    cuts = [cut for cut in allowed(wrong_tree) if if_kept in cut.split()]
    assert cuts and all(must_keep in cut for cut in cuts)


@pytest.mark.parametrize("seed", range(10))
def test_any_tree_of_any_words_may_be_kept_whole(seed):
    rng = np.random.default_rng(seed)
    classes = [sorted(entries) for entries in lexicon().values()] + [[",", '"', "or", "5", ":"]] * 9
    tags = ["NN", "NNP", "VBD", "VBN", "VB", "MD", "RB", "JJ", "CD", "IN", "CC", "TO", ",", "DT"]
    labels = ["S", "NP", "VP", "PP", "SBAR", "SINV", "ADJP", "QP", "WHADVP"]
    for _ in range(60):
        entries = [classes[rng.integers(len(classes))] for _ in range(rng.integers(1, 14))]
        words = [word for each in entries for word in each[rng.integers(len(each))].split("_")]
        brackets = [(i, j, rng.choice(labels)) for i, j, _ in random_tree(rng, len(words)).brackets]
        tree = Tree(words, rng.choice(tags, len(words)).tolist(), brackets)
        assert decoder_of(tree).cuts()[-1].kept == tuple(range(len(words)))


def test_tangled_constraints_are_tightened_and_still_hold():
    size = 60
    forest = Forest(Tree(["x"] * size, ["NN"] * size, [(0, size, "NP")]))
    crossing = [((token,), (token + 30,)) for token in range(30)]
    scores, logits = np.zeros(len(forest.edges)), np.zeros(size)
    cuts = Analysis(forest, scores, logits, Settings(), Guards(crossing, [])).cuts()
    assert cuts and all(token + 30 in cut.kept for cut in cuts for token in cut.kept if token < 30)


def test_the_lexicon_inflects():
    assert {"denies", "denied", "denying", "planned_to", "hoping"} <= lexicon()["doubting"]
