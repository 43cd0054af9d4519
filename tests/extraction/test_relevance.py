import numpy as np
import pytest

from sumcomp.extraction.relevance import token_relevance
from sumcomp.text.model import Document
from sumcomp.text.sentences import split_sentences

SENTENCES = split_sentences(
    Document(
        "",
        "The museum opened in 1902 beside the harbour.\n\n"
        "Its founder, Ada Quill, purchased 340 paintings from a bankrupt shipowner.\n\n"
        "A doctor treats the gardeners every spring.",
    )
)


@pytest.mark.parametrize(
    ("query", "row", "answer"),
    [
        ("When did the museum open?", 0, "1902"),
        ("How many paintings were purchased?", 1, "340"),
        ("Who was the founder?", 1, "Ada"),
    ],
)
def test_the_answer_is_the_token_that_matters_most(query, row, answer):
    chances, tokens = token_relevance(SENTENCES, query)
    assert chances.argmax() == row and chances.sum() == pytest.approx(1)
    assert tokens[row][SENTENCES[row].words.index(answer)] > 0.9
    assert [len(each) for each in tokens] == [len(each.words) for each in SENTENCES]


def test_word_vectors_match_a_question_in_other_words(model):
    assert token_relevance(SENTENCES, "physician").sentences[2] < 0.5
    assert token_relevance(SENTENCES, "physician", model.compressor.word_vectors).sentences[2] > 0.9


@pytest.mark.parametrize("query", ["zebras", "the", "?!", "", "what is it?"])
def test_a_query_that_matches_nothing_favours_no_sentence(query):
    np.testing.assert_allclose(token_relevance(SENTENCES, query).sentences, 1 / 3)


def test_a_japanese_query_needs_no_kana():
    pytest.importorskip("sudachipy", reason="needs the ja extra")
    sentences = split_sentences(Document("", "川が氾濫して家が浸水した。市は見舞金を支給する。"))
    assert token_relevance(sentences, "見舞金").sentences[1] > 0.9
