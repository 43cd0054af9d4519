import csv
import json

import pytest
from toy_corpus import QUICK, config, toy_pairs, write_pairs

from sumcomp.errors import SumcompError
from sumcomp.evaluation.main import evaluate


@pytest.fixture
def run(tmp_path):
    path = write_pairs(tmp_path / "pairs.jsonl", toy_pairs(60))

    def evaluated(*overrides):
        data = ["data=pairs", f"data.path={path}", "data.split=[40,10,10]", "resamples=50"]
        return evaluate(config("evaluate", *data, *overrides), tmp_path)

    return evaluated


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def outputs(folder):
    return [json.loads(row)["text"] for row in (folder / "outputs.jsonl").read_text().splitlines()]


def test_saved_outputs_are_matched_by_id_and_tested_against_a_baseline(run, tmp_path):
    rows = [{"id": i, "text": short} for i, (_, short) in enumerate(toy_pairs(60), 1)]
    (tmp_path / "perfect.jsonl").write_text("\n".join(map(json.dumps, rows[::-1])))
    scores = run(f"outputs={tmp_path}/perfect.jsonl")
    assert [scores[name] for name in ("token_f1", "bigram_f1", "bleu")] == pytest.approx([1] * 3)
    (tmp_path / "half.txt").write_text("".join(f"{text[:15]}\n" for text in outputs(tmp_path)))
    run(f"outputs={tmp_path}/perfect.jsonl", f"baseline={tmp_path}/half.txt")
    test = table(tmp_path / "paired_test.csv")[0]
    assert float(test["Difference low"]) > 0.3
    assert float(test["p"]) < 0.05
    with pytest.raises(SumcompError, match="10 outputs for 40 pairs"):
        run(f"outputs={tmp_path}/half.txt", "split=train")
    (tmp_path / "perfect.jsonl").write_text(json.dumps(rows[0]))
    with pytest.raises(SumcompError, match="lacks"):
        run(f"outputs={tmp_path}/perfect.jsonl")


@pytest.mark.parametrize("source", ["tokens", "source"])
def test_the_reference_length_is_the_budget(run, tmp_path, source):
    assert run("length=reference", "guards=false", f"input={source}")["token_f1"] > 0.6
    assert {len(text.split()) for text in outputs(tmp_path)} == {6}


def test_raw_sources_come_out_as_written_text_and_guards_can_be_lifted(run, tmp_path):
    row = {
        "source": "The council did n't approve the plan on Monday , officials said .",
        "raw_source": "The council didn't approve the plan on Monday, officials said.",
        "compressions": ["The council did n't approve the plan ."],
    }
    (tmp_path / "raw.jsonl").write_text(json.dumps(row))
    options = [f"data.test={tmp_path}/raw.jsonl", "length=reference"]
    run(*options, "input=raw_source")
    assert outputs(tmp_path) == ["The council didn't approve the plan."]
    (tmp_path / "raw.jsonl").write_text(json.dumps({**row, "compressions": ["the plan"]}))
    for source in ("tokens", "source"):
        run(*options, f"input={source}", "guards=false")
        assert len(outputs(tmp_path)[0].split()) == 2
        run(*options, f"input={source}")
        assert len(outputs(tmp_path)[0].split()) > 2
    with pytest.raises(SumcompError, match="no raw_source"):
        run("input=raw_source")


@pytest.mark.parametrize(
    ("name", "options", "rows"),
    [
        ("length_given", [], 3),
        ("alpha_sweep", ["alphas=[-6,0,6]"], 9),
        ("learning_curve", ["sizes=[2,500]"], 2),
        ("ablation", ["unseen.path=${data.path}"], 4),
    ],
)
def test_each_experiment_writes_its_table_and_plot(run, tmp_path, name, options, rows):
    scores = run(f"experiment={name}", *QUICK, "trainer.min_steps=12", *options)
    assert 0.8 < max(scores.values()) <= 1
    found = table(tmp_path / f"{name}.csv")
    assert len(found) == rows
    assert (tmp_path / f"{name}.md").read_text().count("|\n") == rows + 2
    assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    if name == "alpha_sweep":
        ratios = [float(row["Ratio"]) for row in found[:3]]
        assert ratios[0] > ratios[2]
