import random
import re

import pytest

from sumcomp.text.budget import Budget
from sumcomp.text.cuts import assemble, protected_runs, realise
from sumcomp.text.model import Choice, Document
from sumcomp.text.sentences import split_sentences


def cut(marked):
    """Realise a sentence without the parts in {braces}."""
    text = re.sub("[{}]", "", marked)
    depth, inside = 0, []
    for character in marked:
        depth += (character == "{") - (character == "}")
        inside += [] if character in "{}" else [depth]
    (sentence,) = split_sentences(Document("d", text))
    return realise(
        sentence, [i for i, (start, _) in enumerate(sentence.offsets) if not inside[start]]
    )


@pytest.mark.parametrize(
    ("marked", "written"),
    [
        ("{On Monday}, the mayor left{.}", "The mayor left."),
        ("Smith, {the mayor}, said no.", "Smith said no."),
        ("Smith, the mayor {of Leeds,} said no.", "Smith, the mayor, said no."),
        ("They {really} don't know.", "They don't know."),
        ("She ate a {ripe} apple and an {old} pear.", "She ate an apple and a pear."),
        ("It was a {long} hour at an {old} university.", "It was an hour at a university."),
        ("The bill ({a long one}) passed.", "The bill passed."),
        ("The bill (a long one{)} passed.", "The bill (a long one) passed."),
        ('"We won{," he said}.', '"We won."'),
        ("{(}The bill passed{) in May}.", "The bill passed."),
        ("However, Smith{, the mayor,} said no.", "However, Smith said no."),
        ("Smith, the mayor{, who is old,} said no.", "Smith, the mayor, said no."),
        ("“It is rare,” Hecht{, a doctor,} said.", "“It is rare,” Hecht said."),
        ("It is clean{, and} the staff is kind.", "It is clean, the staff is kind."),
        ("She was {“}well paid{” last year}.", "She was “well paid”."),
        ("She wrote {“}Lord of the Wend{” last year}.", "She wrote Lord of the Wend."),
        ("Loved by friends {and fans,} she left.", "Loved by friends, she left."),
        ("He was seized{, beaten,} mocked and jailed.", "He was seized, mocked and jailed."),
        ("It was cut {to save money, council} papers show.", "It was cut, papers show."),
        ("They were respected{, well-liked} agents.", "They were respected agents."),
        ("Laughter — and applause {—} ensued.", "Laughter — and applause — ensued."),
        ("Smith — the mayor {of Leeds —} said no.", "Smith the mayor said no."),
        ("It grew by {~}40{%} in a year{ or so.[3]}", "It grew by ~40% in a year."),
        ('"You count those{, which are big,}" he said.', '"You count those," he said.'),
        ("It hit Lima {(Peru, south),} Quito and Bogota.", "It hit Lima, Quito and Bogota."),
        ("“We won {the game},” he said.", "“We won,” he said."),
        ("It cost {about} $5 {in all}.", "It cost $5."),
        ("He moved to the U.S. {last year}.", "He moved to the U.S."),
        ("He moved {to the U.S.}", "He moved."),
        ("{Today} iPhones sold out.", "iPhones sold out."),
        (
            "Read {[the} manual{](https://example.org/m) today}.",
            "Read [manual](https://example.org/m).",
        ),
        ("It is {**very} bad{** news}.", "It is **bad**."),
        ("{Then} they do n't go {, he said} .", "they do n't go ."),
    ],
)
def test_a_cut_reads_as_written_text(marked, written):
    assert cut(marked).text == written


def test_there_is_one_span_for_each_unbroken_run():
    assert cut("The {old} bridge fell {down}.").spans == [(0, 3), (8, 19), (24, 25)]


def test_half_of_a_quotation_is_closed():
    first, _ = split_sentences(Document("d", "He said, “We lost. They won.”"))
    whole = Choice(first, tuple(range(len(first.words))), 0)
    assert assemble([whole], keep_structure=False) == "He said, “We lost.”"


def test_any_cut_keeps_its_words_and_stays_within_its_cost(articles):
    chance = random.Random(0)
    for sentence in (each for article in articles for each in split_sentences(article)):
        for _ in range(10):
            kept = [i for i in range(len(sentence.words)) if chance.random() < 0.6]
            text, spans = realise(sentence, kept)
            sliced = " ".join(sentence.document.text[start:end] for start, end in spans)
            assert spelled(text) == spelled(sliced)
            assert not re.search(r" [,.;:](?!\d)|,[,.]|^[,.]|\(\)| n't", text)
            assert text.count("(") == text.count(")") and text.count('"') % 2 == 0
            costs = Budget("words", 1).token_costs(sentence)
            assert len(text.split()) <= sum(costs[i] for i in kept)


def spelled(text):
    return re.sub(r"\W", "", re.sub(r"\ban\b", "a", text.lower()))


@pytest.mark.parametrize(
    ("phrase", "runs"),
    [
        ("ALDER  bridge", [range(0, 2)]),
        ("Paris", [range(4, 5)]),
        ("Par", []),
        ("can't", [range(6, 8)]),
    ],
)
def test_phrases_match_whole_words(phrase, runs):
    (sentence,) = split_sentences(Document("d", "Alder Bridge and a Paris-based firm can’t agree."))
    assert protected_runs(sentence, [phrase]) == runs
