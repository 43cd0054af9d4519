import json
import logging

import numpy as np
import pytest
from toy_corpus import QUICK, config, toy_pairs, write_pairs

import sumcomp
from sumcomp.checkpoint import load_parser
from sumcomp.compression.compressor import RewriteModel
from sumcomp.errors import SumcompError
from sumcomp.syntax.parser import Parser
from sumcomp.training import likelihood
from sumcomp.training.main import train
from sumcomp.training.parses import Parses


def run(folder, pairs, *overrides):
    path = write_pairs(folder.with_suffix(".jsonl"), pairs)
    return train(config("train", "data=pairs", f"data.path={path}", *QUICK, *overrides), folder)


@pytest.mark.parametrize(
    ("kind", "gentle"),
    [
        ("dense", False),
        ("dense", True),
        ("maxent", False),
        ("maxent_top_down", True),
        ("noisy_channel", False),
    ],
)
def test_a_reloaded_model_cuts_new_sentences_as_its_pairs_do(tmp_path, kind, gentle):
    pairs = toy_pairs(110, gentle=gentle)
    run(tmp_path / "run", pairs[:100], f"model={kind}", "data.split=[0.7,0.3,0]")
    model = sumcomp.load(tmp_path / "run")
    sources, wanted = zip(*pairs[100:], strict=True)
    jobs = [{"source": a, "words": len(b.split())} for a, b in pairs[100:]]
    fitted = [result.text for result in model.compress_batch(jobs, guards=False)]
    assert sum(map(str.__eq__, fitted, wanted)) >= 8
    natural = [result.text for result in model.compress_batch(sources, guards=False)]
    assert len(" ".join(natural).split()) == pytest.approx(len(" ".join(wanted).split()), rel=0.15)


def test_a_resumed_run_ends_exactly_as_an_unbroken_one(tmp_path, monkeypatch, caplog):
    pairs, options = toy_pairs(50), ["trainer.save_every=5"]
    whole = run(tmp_path / "whole", pairs, *options)
    real, calls = likelihood.log_likelihood, iter(range(15))

    def dying(*arguments):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return real(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(likelihood, "log_likelihood", dying)
        run(tmp_path / "broken", pairs, *options)
    with caplog.at_level(logging.INFO):
        assert run(tmp_path / "broken", pairs, *options) == whole
    assert "resuming at step 1" in caplog.text
    first, second = (RewriteModel.load(tmp_path / name) for name in ("whole", "broken"))
    assert first.table.any()
    assert np.array_equal(first.table, second.table)
    assert np.array_equal(first.projection, second.projection)
    with pytest.raises(SumcompError, match="other data"):
        run(tmp_path / "broken", toy_pairs(50, seed=1), *options)
    with pytest.raises(SumcompError, match="another kind"):
        run(tmp_path / "broken", pairs, "model=noisy_channel")
    assert run(tmp_path / "reseeded", pairs, "trainer.seed=1") != whole


def test_training_stops_early_when_dev_gets_no_better(tmp_path, caplog):
    dev = write_pairs(tmp_path / "dev.jsonl", [(a, a) for a, _ in toy_pairs(5)])
    with caplog.at_level(logging.INFO):
        run(tmp_path / "run", toy_pairs(30), f"data.dev={dev}", "trainer.patience=1")
    assert "step 6:" in caplog.text
    assert "step 24:" not in caplog.text


def test_pairs_that_are_not_deletions_are_counted(tmp_path, caplog):
    dev = write_pairs(tmp_path / "dev.jsonl", toy_pairs(5))
    pairs = [("it rained all day .", "the weather was wet ."), *toy_pairs(9)]
    with caplog.at_level(logging.INFO):
        run(tmp_path / "run", pairs, f"data.dev={dev}", "model=noisy_channel")
    assert "1 of 10 train pairs are not deletions and are left out (ids 1)" in caplog.text
    record = json.loads((tmp_path / "run" / "channel.json").read_text())["record"]
    assert record["pairs"] == {"train": 9, "not_deletions": 1, "dev": 5}
    with pytest.raises(SumcompError, match="that the source comes first"):
        run(tmp_path / "swapped", [(b, a) for a, b in toy_pairs(30)])


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("trainer.device=abacus", "device"),
        ("trainer.batch_size=0", "batch_size"),
        ("model.l2=much", "l2 must be a number"),
        ("model.alignment=sideways", "bottom_up or top_down"),
        ("model.alignment=top_down", "model.local=true"),
        ("data.split=[1,2]", "three sizes"),
        ("checkpoint=absent", "absent"),
    ],
)
def test_a_bad_option_is_named(tmp_path, override, message):
    with pytest.raises(SumcompError, match=message):
        run(tmp_path / "run", toy_pairs(20), override)


def test_cached_parses_equal_fresh_ones_and_are_not_made_again(tmp_path, monkeypatch):
    parser, sentences = load_parser(), [source.split() for source, _ in toy_pairs(4)]
    fresh = parser.read(sentences)
    Parses(parser, None, str(tmp_path)).read(sentences[:3])
    parses, asked = Parses(parser, None, str(tmp_path)), []
    monkeypatch.setattr(parser, "read", lambda s: asked.extend(s) or Parser.read(parser, s))
    for ours, theirs in zip(parses.read(sentences), fresh, strict=True):
        assert str(ours.tree) == str(theirs.tree)
        assert np.array_equal(ours.features, theirs.features)
        assert np.array_equal(ours.logits, theirs.logits)
    assert asked == sentences[3:]
    parser.weights = {**parser.weights, "keep.bias": parser.weights["keep.bias"] + 1}
    Parses(parser, None, str(tmp_path)).read(sentences)
    assert asked[-4:] == sentences


def test_the_users_own_trees_replace_the_parsers(tmp_path):
    (tmp_path / "own.trees").write_text("(ROOT (FOO (A Dogs)\n (BAR-SBJ (B -LRB-) (C bark))))")
    parses = Parses(load_parser(), None, None, str(tmp_path / "own.trees"))
    own, other = parses.read([["dogs", "(", "bark"], ["cats", "purr"]])
    assert str(own.tree) == "(FOO (A dogs) (BAR (B -LRB-) (C bark)))"
    assert other.tree.words == ["cats", "purr"]
