"""The Hydra tasks of the extractor, on a corpus made of the example articles."""

import csv
import itertools
import json

import numpy as np
import pytest
from toy_corpus import config

import sumcomp
from sumcomp.errors import SumcompError
from sumcomp.evaluation.main import evaluate
from sumcomp.extraction.background import load_background
from sumcomp.extraction.weights import load_weights, sigmoid
from sumcomp.training.main import train
from sumcomp.training.regression import fit_logistic, fit_softmax
from sumcomp.training.selection import Trial, best_changes

REFERENCE = (
    "The River Wend burst its banks and flooded about 300 homes in Marlow Ferry. "
    "Engineers found a crack in the central pier of Alder Bridge."
)


@pytest.fixture
def corpus(articles, tmp_path):
    path = tmp_path / "clusters.jsonl"
    rows = [
        {
            "documents": [{"text": each.text} for each in pair],
            "references": [REFERENCE],
        }
        for pair in itertools.combinations(articles[1:], 2)
    ]
    asked = {"query": "How many homes were flooded?", "answer": "300"}
    path.write_text("\n".join(json.dumps(row | asked) for row in rows))
    return path


def own(path):
    return "clusters=own", f"clusters.own.path={path}", "clusters.own.words=40"


def table(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def test_summaries_are_scored_beside_every_peer(corpus, tmp_path):
    pytest.importorskip("sumy", reason="needs the peers extra")
    scores = evaluate(config("evaluate", "experiment=summaries", *own(corpus)), tmp_path)
    assert len(table(tmp_path / "summaries.csv")) == 8 and (tmp_path / "summaries.png").exists()
    assert min(scores.values()) >= 0 and scores["own/sumcomp/ROUGE-1"] > 35
    assert table(tmp_path / "summaries_margins.csv")[1]["Against"] == "no-compress"


def test_questions_are_scored_by_the_answer_kept(corpus, tmp_path):
    pytest.importorskip("rank_bm25", reason="needs the peers extra")
    cfg = config("evaluate", "experiment=questions", *own(corpus), "systems=[sumcomp,BM25]")
    assert evaluate(cfg, tmp_path) == {"own/sumcomp/Answer kept": 100, "own/BM25/Answer kept": 100}


def test_rankings_label_derived_gold(corpus, tmp_path):
    scores = evaluate(config("evaluate", "experiment=rankings", *own(corpus)), tmp_path)
    assert len(rows := table(tmp_path / "rankings.csv")) == 10
    assert "own (derived gold): coverage" in rows[0]
    assert scores["own/n-grams, 1/coverage"] == scores["own/patterns, 1/coverage"]


def test_mmr_finds_the_second_item_of_given_gold(tmp_path):
    texts = [
        "The River Wend flooded Marlow Ferry on Tuesday night.",
        "The River Wend flooded Marlow Ferry on Tuesday evening.",
        "Okafor closed Alder Bridge.",
        "Alder Bridge is shut, said Okafor.",
    ]
    gold = [[[texts[0]], [texts[1]]], [[texts[2]], [texts[3]]]]
    (path := tmp_path / "gold.jsonl").write_text(json.dumps({"documents": texts, "gold": gold}))
    cfg = config("evaluate", "experiment=mmr", *own(path), "background=shipped")
    assert evaluate(cfg, tmp_path)["own/esk/one alpha"] == 1
    (row,) = table(tmp_path / "mmr_by_topic.csv")
    assert (row["Corpus"], row["No MMR"]) == ("own (given gold)", "0.5")


def test_a_corpus_without_references_is_refused_by_line(tmp_path):
    (path := tmp_path / "bare.jsonl").write_text('{"documents": ["A river."]}')
    with pytest.raises(SumcompError, match="line 1, has no `references`"):
        evaluate(config("evaluate", "experiment=summaries", *own(path)), tmp_path)


def test_trained_weights_load_from_their_run_folder(corpus, articles, tmp_path):
    few = "systems=[sumcomp,lead]", "question_systems=[no-compress]", "folds=3", "sample=2"
    cfg = config(
        "train", "experiment=selection", *own(corpus), f"questions.xquad.path={corpus}", *few
    )
    cfg.alternatives = {"alpha": [0.5]}
    scores = train(cfg, tmp_path)
    assert scores["own/sumcomp/ROUGE-2"] > scores["own/lead/ROUGE-2"]
    assert load_weights(tmp_path)["pair"] != load_weights()["pair"]
    assert "300 homes" in sumcomp.load(tmp_path).summarize(articles, words=40).text
    (tmp_path / "selection" / "weights.json").write_text('{"format_version": 1, "weights": {}}')
    with pytest.raises(SumcompError, match="damaged"):
        load_weights(tmp_path)


def test_a_background_table_counts_each_distinct_sentence(tmp_path):
    rows = [{"text": "The river flooded the town. The river flooded the mill."}] * 2
    (path := tmp_path / "texts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    cfg = config(
        "train", "experiment=background", "~backgrounds.ja", f"backgrounds.en.sources=[{path}]"
    )
    train(cfg, tmp_path)
    background = load_background(tmp_path / "background" / "en")
    assert (background.size, background.vocabulary) == (2, ["river", "flood"])


def test_the_regressions_recover_known_weights():
    rng = np.random.default_rng(0)
    examples = [{"a": rng.normal(size=6), "b": rng.normal(size=6)} for _ in range(50)]
    scores = [2 * each["a"] - each["b"] for each in examples]
    expected = pytest.approx({"a": 2, "b": -1}, abs=0.01)
    assert fit_logistic(examples, list(map(sigmoid, scores)), [1] * 50) == expected
    assert fit_softmax(examples, [np.exp(s) / np.exp(s).sum() for s in scores]) == expected


def test_a_setting_changes_only_if_it_gains_across_corpora():
    changes = [{"alpha": 0.5}, {"alpha": 0.7}, {"depth": 1.0}]
    news = Trial("news", np.array([[40, 10], [42, 10.5], [41, 10.2], [44, 11]]))
    reviews = Trial("reviews", np.array([[30, 5], [31, 5.2], [31, 5.1], [24, 4]]))
    assert best_changes([news] * 9 + [reviews], changes, evidence=2) == {"alpha": 0.5}
    unlucky = Trial("news", 2 * news.scores[0] - news.scores)
    assert best_changes([news, news, unlucky], changes, evidence=2) == {}
