import nltk
import numpy as np
import pytest

from sumcomp.selection import readability
from sumcomp.selection.tidiness import untidy
from sumcomp.syntax.tree import Tree
from sumcomp.syntax.treebank import from_nltk
from sumcomp.text.model import Document
from sumcomp.text.sentences import split_sentences


def sentences_of(text):
    return split_sentences(Document("", text))


@pytest.mark.parametrize(
    "text",
    [
        "By Jane Doe and Sam Roe",
        "We use cookies to improve your experience of this site.",
        "Sign up for our morning newsletter.",
        "Copyright 2021 Example Media. All rights reserved.",
        "Photo: Crews clear mud from the square.",
        "Crews clear mud from the square after the flood. (AP Photo/Jane Doe)",
        "Updated: March 3, 2021 10:42 am",
        "Jane Doe contributed to this report.",
        "Advertisement",
    ],
)
def test_furniture_is_recognised(text):
    assert all(readability.furniture(sentences_of(text)))


@pytest.mark.parametrize(
    "text",
    [
        "The bakery sold 400 cookies on Monday.",
        "By Tuesday, the river had fallen by a metre.",
        "The photograph was sold for £2 million.",
        "The court ruled that the copyright had expired.",
        "Share prices fell after the flood.",
        "Click the Save button to store the file.",
        "Credit markets froze on Friday.",
    ],
)
def test_text_that_resembles_furniture_stays(text):
    assert not any(readability.furniture(sentences_of(text)))


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("PARIS (AP) — Crews cleared the square on Monday.", "Crews"),
        ("SAN JUAN, Puerto Rico _ Crews cleared the square on Monday.", "Crews"),
        ("Stoke Hallam, England (CNN) Crews cleared the square on Monday.", "Crews"),
        ("NATO — an alliance of states — met on Monday.", "NATO"),
        ("WARNING — Never enter the water after dark.", "WARNING"),
        ("Paris, London and Rome — Europe's capitals — flooded on Monday.", "Paris"),
    ],
)
def test_datelines(text, first):
    (sentence,) = sentences_of(text)
    assert sentence.words[readability.dateline_length(sentence)] == first


@pytest.mark.parametrize(
    ("text", "stands"),
    [
        ("He closed the bridge on Monday.", False),
        ("However, the bridge stayed open.", False),
        ("This was the worst flood in years.", False),
        ("On Monday, she closed the bridge.", False),
        ('"The bridge is unsafe," he said.', False),
        ("It is likely that the bridge will close.", True),
        ("Helen Voss said she would close the bridge.", True),
        ("The bridge closed on Monday.", True),
    ],
)
def test_standing_alone(text, stands):
    (sentence,) = sentences_of(text)
    assert (readability.standing_alone(sentence.words) >= readability.FLAWED) == stands


def test_each_part_of_a_long_quotation_is_incomplete():
    sentences = sentences_of(
        'Voss said: "The wall was too low. We knew it for years. I am sorry for that." '
        "The inquiry starts next week."
    )
    shares = map(readability.completeness, sentences, readability.open_quotations(sentences))
    assert [share < readability.FLAWED for share in shares] == [True, True, True, False]


BRACKETS = nltk.Tree.fromstring(
    "(S (NP (DT The) (NN town) (NN mayor) (NNP Helen) (NNP Voss)) (VP (VBD called) (PRT (RP off))"
    " (NP (NP (DT the) (NN opening)) (PP (IN of) (NP (DT the) (JJ new) (NN flood) (NN wall))))"
    " (PP (IN on) (NP (NNP Monday)))"
    " (PP (IN after) (NP (JJ heavy) (NN rain)))) (. .))"
)
TREE = Tree(**vars(from_nltk(BRACKETS)))


@pytest.mark.parametrize(
    ("dropped", "is_untidy"),
    [
        ("", False),
        ("on Monday", False),
        ("The town mayor new", False),
        ("town mayor", True),
        ("off", True),
        ("flood", True),
        ("of the new flood wall", True),
    ],
)
def test_untidy_cuts(dropped, is_untidy):
    marks = np.array([[word not in dropped.split() for word in TREE.words]])
    assert untidy(TREE, marks)[0] == is_untidy
