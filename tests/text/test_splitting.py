import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sumcomp.text.limits import MAX_SENTENCE_TOKENS
from sumcomp.text.model import Document
from sumcomp.text.sentences import split_sentences


def split(text):
    return split_sentences(Document("d", text))


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. J. R. Smith of Acme Inc. met Gen. Lee in the U.S. on Jan. 5.", "They spoke."],
        ["They left at 3 p.m.", "It rained.", "See Fig. 2, e.g. the left part."],
        ["She said, “It is over.”", "Then she left.", "“Why?” he asked.", "‘Fine.’", "He sat."],
        ["Call foo.bar_baz() in v1.2.3 at https://example.org/a.b?x=1.", "It costs $1,234.56."],
        ["Ticket AB-12.7 failed (see note 3. It is long) twice.", "Mail a.b@example.org."],
        ["Read [Part 1. The Start](https://example.org/1) first.", "Then stop."],
        ["Gov . Lee signed bill No . 4 .", "He did n't smile ."],
        ["The wall fell.[3]", "Nobody saw it."],
    ],
)
def test_sentence_ends(sentences):
    assert [sentence.text for sentence in split(" ".join(sentences))] == sentences


def test_headings_and_bullets_without_stops_stand_alone():
    text = "Results\n\n- first point here\n- second point here\n\n## Next steps\nAll is well."
    assert [(sentence.text, sentence.kind) for sentence in split(text)] == [
        ("Results", "heading"),
        ("first point here", "item"),
        ("second point here", "item"),
        ("Next steps", "heading"),
        ("All is well.", "prose"),
    ]


@pytest.mark.parametrize(
    "block",
    [
        "```py\nx = 1. Y = 2.\n\nz = 3\n```",
        "| a | b |\n|---|---|\n| One. Two. | 3 |",
        '<div align="center">',
        "[![The build. Passing](b.svg)](https://example.org)",
        "$$\nx^2. Y\n$$",
    ],
)
def test_code_tables_and_markup_are_one_unit(block):
    middle = split(f"It starts here.\n\n{block}\n\nIt ends here.")[1:-1]
    assert [(sentence.text, sentence.kind) for sentence in middle] == [(block, "verbatim")]


@pytest.mark.parametrize(
    "token",
    [
        "https://example.org/a?b=1",
        "a.b@example.org",
        "`pip install '.[ja]' -q`",
        "snake_case.name",
        "1,234.56",
    ]
    + ["--dry-run", "/etc/app.conf", "C++", "COVID-19", "v1.2.3"],
)
def test_identifiers_and_numbers_are_one_token(token):
    assert split(f"We saw {token}, then left.")[0].words[2:4] == [token, ","]


def test_a_run_without_punctuation_is_split_and_loses_nothing():
    text = " ".join(["so we went to the shop and it was shut"] * 200)
    sentences = split(text)
    assert max(len(sentence.words) for sentence in sentences) <= MAX_SENTENCE_TOKENS
    assert " ".join(sentence.text for sentence in sentences) == text


@pytest.mark.parametrize("width", range(40, 100, 7))
def test_hard_wrapping_changes_no_sentence(width, articles):
    caption = (
        "A map of the flood in Marlow Ferry and Stoke Hallam, Drawn By The River Authority Of Wend"
    )
    text = f"{articles[0].text}\n{caption}\n\n{articles[3].text}"
    wrapped = "\n".join(textwrap.fill(line, width) for line in text.split("\n"))
    assert [each.words for each in split(wrapped)] == [each.words for each in split(text)]


def test_a_long_written_sentence_stays_whole():
    assert (
        len(split("The tenant " + "must pay the rent and " * 20 + "may stay unless he objects."))
        == 1
    )


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Rahul Gandhi met Manmohan Singh.", "en"),
        ("Los Angeles police arrest La Paz man", "en"),
        ("The sign said 東京 in red.", "en"),
        ("Hello", "en"),
        ("市長は月曜日に新しい橋を開通させた。", "ja"),
        ("市长周一为新桥揭幕。", "other"),
        ("Мэр открыл мост.", "other"),
        ("Le maire a ouvert le pont lundi.", "other"),
        ("De burgemeester was blij dat de brug open is.", "other"),
        ("Meya alifungua daraja jipya Jumatatu.", "other"),
    ],
)
def test_language(text, language):
    assert [sentence.language for sentence in split(text)] == [language]


def test_a_foreign_paragraph_in_an_english_text_is_recognised(articles):
    german = "Die Brücke bleibt gesperrt, weil man einen Riss im mittleren Pfeiler gefunden hat."
    *english, last = split(articles[0].text + "\n" + german)
    assert {sentence.language for sentence in english} == {"en"}
    assert last.language == "other"


def test_japanese_ends_sentences_outside_quotes_and_ignores_wrapping():
    text = "女性は「積みました。でも、だめでした」と話した。市は橋を通行\n止めにした。"
    first, second = split(text)
    assert first.text.endswith("と話した。")
    assert "".join(second.words) == "市は橋を通行止めにした。"


PIECES = st.sampled_from(
    [
        *" \n\n\t.,!?\"'()[]*`|#>-<:é\u00a0\u200b“”。あ",
        "The ",
        "cat",
        " Mr.",
        "n't",
        "1.",
        "```",
        "---",
    ]
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(PIECES, max_size=40).map("".join))
def test_offsets_are_ordered_and_cover_every_letter(text):
    offsets = [span for sentence in split(text) for span in sentence.offsets]
    edges = [edge for span in offsets for edge in span]
    assert edges == sorted(edges)
    assert all(start < end for start, end in offsets)
    covered = "".join(text[start:end] for start, end in offsets)
    assert list(filter(str.isalpha, covered)) == list(filter(str.isalpha, text))


def test_decomposed_accents_give_the_same_words():
    text = "Zoë’s café in São Paulo didn’t open."
    assert split(unicodedata.normalize("NFD", text))[0].words == split(text)[0].words
