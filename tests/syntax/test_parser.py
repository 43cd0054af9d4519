import json
import shutil

import numpy as np
import pytest
import torch

from sumcomp.checkpoint import DEFAULT, load_compressor
from sumcomp.errors import SumcompError
from sumcomp.evaluation.parsing import parser_scores
from sumcomp.syntax.network import TorchEngine
from sumcomp.syntax.treebank import read_trees

SENTENCES = [
    "The old bridge collapsed on Monday .".split(),
    "A tall man bought the house .".split(),
    "Engineers said that it would reopen soon , despite the floods .".split(),
    ["Yes"],
]


@pytest.fixture(scope="module")
def parser(model):
    return model.compressor.parser


def test_a_plain_sentence_gets_its_tree_and_heads(parser):
    (tree,) = parser.parse(SENTENCES[1:2])
    assert str(tree) == (
        "(S (NP (DT A) (JJ tall) (NN man)) (VP (VBD bought) (NP (DT the) (NN house))) (. .))"
    )
    assert [tree.words[tree.heads[node]] for node in tree.phrases] == [
        "man",
        "house",
        "bought",
        "bought",
    ]


def test_features_do_not_depend_on_the_batch(parser):
    for words, together in zip(SENTENCES, parser.read(SENTENCES), strict=True):
        assert np.array_equal(parser.read([words])[0].features, together.features)


def test_a_sentence_longer_than_the_encoder_is_one_tree(parser):
    words = SENTENCES[2] * 30
    (parsed,) = parser.read([words])
    assert parsed.tree.words == words and len(parsed.logits) == len(words)
    assert parsed.tree.brackets[-1][:2] == (0, len(words))


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_the_8_bit_engine_agrees_with_torch(parser, device):
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("there is no GPU")
    pieces = list(map(parser._splitter, SENTENCES))
    expected = dict(TorchEngine(parser.shape, parser.weights, device)(pieces))
    for place, outputs in parser._engine(pieces):
        assert abs(outputs - expected[place]).mean() < 0.1 * abs(expected[place]).mean()


def test_newswire_accuracy(parser, data_root):
    gold = read_trees(data_root / "trees" / "wsj_check.trees.gz")
    assert parser_scores(parser, gold)["bracket_f1"] >= 0.85


def test_trees_lose_function_tags_and_empty_elements(tmp_path):
    path = tmp_path / "a.trees"
    path.write_text("( (S (NP-SBJ-1 (-NONE- *))\r\n (VP (VB Go) (-LRB- -LRB-))) )\r\n", "utf-8-sig")
    (tree,) = read_trees(path)
    assert (tree.words, tree.brackets) == (["Go", "("], [(0, 2, "VP"), (0, 2, "S")])
    path.write_text("(S (NP (NN dog)")
    with pytest.raises(SumcompError, match="cannot read trees"):
        read_trees(path)


@pytest.mark.parametrize("name", ["encoder.json", "encoder.safetensors", "rewrites.safetensors"])
@pytest.mark.parametrize("lost", [False, True])
def test_a_damaged_checkpoint_is_named(tmp_path, name, lost):
    folder = shutil.copytree(DEFAULT, tmp_path / "run")
    (folder / name).write_bytes((folder / name).read_bytes()[:1000])
    if lost:
        (folder / name).unlink()
    with pytest.raises(SumcompError, match="is damaged"):
        load_compressor(folder)


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    (tmp_path / "rewrites.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(SumcompError, match="upgrade sumcomp"):
        load_compressor(tmp_path)
