import csv

import pytest

from benchmarks import run, scale
from benchmarks.case import Corpus
from sumcomp import SumcompError


def table(path):
    with open(path, encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_a_corpus_never_repeats_itself(articles):
    corpus = Corpus([articles[0].text])
    first, second = corpus.articles(2, 60)
    assert articles[0].text.startswith(first) and second not in first and second in articles[0].text
    with pytest.raises(SumcompError, match="run out"):
        corpus.text(1000)


def test_every_route_is_timed_beside_the_peer(examples, tmp_path):
    options = [
        "--scale",
        "0.02",
        "--repeats",
        "1",
        "--only",
        "summarize",
        "--output",
        str(tmp_path),
    ]
    assert run.main([*options, "--corpus", *[str(examples / "flood")] * 6]) == 0
    rows = table(tmp_path / "peers.csv")
    assert [row["Through"] for row in rows] == ["API", "CLI", "batch"] * 2


def test_an_axis_is_measured_at_three_sizes(examples, tmp_path):
    options = ["--scale", "0.0002", "--only", "index", "--output", str(tmp_path)]
    assert scale.main([*options, "--corpus", str(examples / "flood")]) == 0
    (row,) = table(tmp_path / "scale.csv")
    assert all(row[f"At {factor}x"].endswith(" MB") for factor in (1, 10, 100))
