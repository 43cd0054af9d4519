import os
import random
import re
import subprocess
import sys
from unittest import mock

import pytest

from sumcomp.errors import BudgetError, SumcompError
from sumcomp.evaluation.clusters import read_clusters
from sumcomp.selection import joint
from sumcomp.selection.summary import METHODS, select_summary
from sumcomp.text.budget import Budget
from sumcomp.text.cuts import assemble, realise_all
from sumcomp.text.documents import as_documents
from sumcomp.text.sentences import split_sentences


def summarise(documents, budget, compressor=None, **options):
    budget = Budget("words", budget) if isinstance(budget, int) else budget
    sentences = [split_sentences(document) for document in as_documents(documents)]
    choices = select_summary(sentences, budget, compressor=compressor, **options)
    return assemble(choices, keep_structure=False), choices


@pytest.fixture(params=["whole", "compressed"])
def compressor(request, model):
    return model.compressor if request.param == "compressed" else None


def letters(text):
    return re.findall(r"[^\W_]", re.sub(r"\ban\b", "a", text.casefold()))


def assert_faithful_and_full(choices, budget):
    assert 0.85 * budget.limit <= budget.count(assemble(choices, False)) <= budget.limit
    for choice, (text, spans) in zip(choices, realise_all(choices), strict=True):
        source = choice.sentence.document.text
        assert letters(text) == letters(" ".join(source[start:end] for start, end in spans))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "budget",
    [
        Budget("words", 100),
        Budget("chars", 600),
        Budget("sentences", 3),
        Budget("tokens", 150, lambda text: len(re.findall(r"\w{1,4}|\S", text))),
    ],
    ids=lambda budget: budget.unit,
)
def test_every_budget_is_hard_and_well_used(articles, compressor, method, budget):
    assert_faithful_and_full(summarise(articles, budget, compressor, method=method)[1], budget)


@pytest.mark.parametrize("corpus", ["multiling", "multinews"])
def test_the_budget_on_real_clusters(data_root, corpus, compressor):
    clusters = read_clusters(data_root / "clusters" / f"{corpus}.jsonl")
    for cluster in clusters[:: 5 if compressor else 1]:
        budget = Budget("words", 100)
        choices = select_summary(cluster.sentences, budget, compressor=compressor)
        assert_faithful_and_full(choices, budget)


def test_a_tokenizer_that_counts_the_whole_above_its_parts_is_obeyed(articles, compressor):
    for limit in (60, 900):
        budget = Budget("tokens", limit, lambda text: (n := len(text.split())) + n * n // 150)
        assert 0 < budget.count(summarise(articles, budget, compressor)[0]) <= limit


def test_a_large_budget_is_spent_in_rounds(articles, compressor, monkeypatch):
    monkeypatch.setattr(joint, "ROUND_WORDS", 60)
    for limit in (250, 650):
        assert_faithful_and_full(summarise(articles, limit, compressor)[1], Budget("words", limit))


def test_the_main_facts_come_once_and_cuts_make_room_for_more(articles, model):
    whole, _ = summarise(articles, 100)
    text, choices = summarise(articles, 100, model.compressor)
    assert whole.count("300 homes") == text.count("300 homes") == 1
    assert any(len(choice.kept) < len(choice.sentence.words) - 3 for choice in choices)


def test_only_a_shortlist_is_parsed(articles, model):
    pile = [each.text.replace("the ", f"the {n}th ") for n in range(4, 20) for each in articles]
    with mock.patch.object(model.compressor, "analyse", wraps=model.compressor.analyse) as analyse:
        summarise(pile, 100, model.compressor)
    assert 0 < sum(len(call.args[0]) for call in analyse.call_args_list) < 100


@pytest.mark.parametrize("limit", [30, 45, 60])
def test_furniture_and_dangling_sentences_stay_out(compressor, limit):
    page = (
        "By Jane Doe\n\nWe use cookies to show you news of the Wend flood at Marlow Ferry.\n\n"
        "MARLOW FERRY (AP) — The River Wend flooded 300 homes in Marlow Ferry on Tuesday night.\n\n"
        "Divers will inspect the cracked pier of the only bridge as soon as the river falls.\n\n"
        "Tomas Okafor is an engineer. He said that the Wend flood had cut Marlow Ferry in two.\n\n"
        "The council has promised an emergency payment to every flooded household this week.\n\n"
        "A temporary ferry will carry children across the river to school from Monday morning."
    )
    text, _ = summarise([page], limit, compressor)
    assert text.startswith("The River Wend flooded 300 homes")
    assert not re.search("Jane|cookies|MARLOW", text)
    assert "He said" not in text or "engineer. He said" in text


def test_order_is_by_date_then_position():
    documents = [
        {"text": "Divers inspected the pier. Engineers reopened the bridge.", "date": "2024-03-09"},
        {"text": "The river flooded the town. Crews rescued a family.", "date": "2024-03-02"},
    ]
    assert summarise(documents, 100)[0] == f"{documents[1]['text']} {documents[0]['text']}"


def test_agreeing_documents_say_the_same_with_the_same_figures():
    documents = [
        "The flood at Marlow Ferry damaged 300 homes on Tuesday night.",
        "On Tuesday night, 300 homes were damaged by a flood in Marlow Ferry.",
        "The flood at Marlow Ferry damaged 900 homes on Tuesday night.",
        "The flood at Marlow Ferry never damaged 300 homes on Tuesday night.",
        "Marlow Ferry holds a cheese market every Tuesday.",
    ]
    (choice,) = summarise(documents, Budget("sentences", 1), method="lead")[1]
    assert choice.agreeing == ("1",)
    assert any("Marlow" in pattern for pattern in choice.patterns)


@pytest.mark.parametrize("method", ["joint", "patterns"])
@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("When was the bridge built?", "1887"),
        ("Who runs a bakery?", "Priya Raman"),
        ("What did the authority blame?", "gauge"),
    ],
)
def test_a_query_steers_the_choice(articles, compressor, method, query, answer):
    assert answer not in summarise(articles, 35, compressor, method=method)[0]
    assert answer in summarise(articles, 35, compressor, method=method, query=query)[0]


@pytest.mark.parametrize("method", ["joint", "lead"])
def test_kept_phrases_are_in_the_summary(articles, compressor, method):
    keep = ["Stoke Hallam", "faulty gauge", "not in any article"]
    text, _ = summarise(articles, 50, compressor, keep=keep, method=method)
    assert keep[0] in text and keep[1] in text and len(text.split()) <= 50


@pytest.mark.parametrize("method", ["joint", "tfidf"])
@pytest.mark.parametrize("keep", [(), ("Stoke Hallam", "faulty gauge")])
def test_the_error_names_the_smallest_budget_that_works(articles, compressor, method, keep):
    def run(limit):
        return summarise(articles, Budget("chars", limit), compressor, keep=keep, method=method)[0]

    with pytest.raises(BudgetError) as caught:
        run(3)
    text = run(caught.value.smallest)
    assert len(text) == caught.value.smallest and all(phrase in text for phrase in keep)
    with pytest.raises(BudgetError):
        run(caught.value.smallest - 1)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        (["", " "], ""),
        (["Hello"], "Hello"),
        (["?!"], "?!"),
        (["", "The river rose. However, the old wall held through the long night."], None),
        (["The river rose.\n" * 1000], "The river rose."),
    ],
)
def test_short_input_comes_back_whole(compressor, method, documents, expected):
    text, _ = summarise(documents, 100, compressor, method=method, query="river?")
    assert text == (documents[1] if expected is None else expected)


@pytest.mark.parametrize("method", ["joint", "patterns"])
def test_thirty_near_copies_give_each_sentence_once(articles, method):
    rng = random.Random(0)
    words = articles[1].text.split(" ")
    copies = [
        " ".join(w for w in words if not re.fullmatch("[a-z]+", w) or rng.random() > 0.03)
        for _ in range(30)
    ]
    text, choices = summarise(copies, 100, method=method)
    assert len(text.split()) >= 85 and all(len(choice.agreeing) > 20 for choice in choices)
    if method == "joint":
        assert len({choice.sentence.index for choice in choices}) == len(choices)


def test_a_transcript_without_punctuation_is_summarised(articles, compressor):
    speech = " ".join(re.findall(r"\w+", " ".join(each.text for each in articles).lower()))
    assert_faithful_and_full(summarise([speech], 100, compressor)[1], Budget("words", 100))


def test_other_languages_are_extracted_whole_and_never_parsed(examples, model):
    pytest.importorskip("sudachipy", reason="needs the ja extra")
    japanese = [path.read_text("utf-8") for path in sorted((examples / "flood-ja").iterdir())]
    german = [
        "Der Fluss ist in der Nacht über die Ufer getreten und hat die Stadt überflutet. "
        "Die Brücke bleibt für sechs Monate gesperrt, weil ein Pfeiler gerissen ist. "
        "Der Rat zahlt jedem Haushalt eine Hilfe, die bis zum Ende der Woche kommen soll."
    ]
    with mock.patch.object(model.compressor.parser, "stream", side_effect=AssertionError):
        for documents in (japanese, german):
            text, choices = summarise(documents, Budget("chars", 170), model.compressor)
            joint = "" if documents is japanese else " "
            assert text == joint.join(choice.sentence.text for choice in choices)
            assert 145 <= len(text) <= 170


def test_an_unknown_method_lists_the_known_ones():
    with pytest.raises(SumcompError, match="joint, patterns"):
        summarise(["A river."], 10, method="best")


def test_output_does_not_depend_on_the_hash_seed_or_threads(examples):
    script = (
        "import sumcomp, sys; documents = sumcomp.read_documents(sys.argv[1])\n"
        "for more in ({}, {'query': 'bridge repairs', 'keep': ['ferry', 'Voss', 'rain']}):\n"
        "    print(sumcomp.summarize(documents, words=80, **more).sentences)"
    )
    outputs = {
        subprocess.run(
            [sys.executable, "-c", script, examples / "flood"],
            env=os.environ
            | dict.fromkeys(["PYTHONHASHSEED", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], n),
            capture_output=True,
            check=True,
        ).stdout
        for n in "12"
    }
    assert len(outputs) == 1
