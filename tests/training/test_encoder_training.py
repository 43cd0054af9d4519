import json

import torch
from hydra import compose, initialize_config_dir
from transformers import BertConfig, BertModel

from sumcomp.checkpoint import load_parser
from sumcomp.resources import CONFIGS
from sumcomp.syntax.pieces import PieceSplitter
from sumcomp.training.main import train
from sumcomp.training.pretrained import pretrained_network

PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "the", "old", "dog", "barked", "slept", "."]
TREES = [
    "(S (NP (DT the) (JJ old) (NN dog)) (VP (VBD barked)) (. .))",
    "(S (NP (DT the) (NN dog)) (VP (VBD slept)) (. .))",
]


def tiny_bert(folder):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 32}
    bert = BertModel(BertConfig(vocab_size=len(PIECES), num_hidden_layers=1, **sizes)).eval()
    bert.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(PIECES) + "\n")
    return bert


def test_the_network_starts_as_the_published_encoder(tmp_path):
    bert = tiny_bert(tmp_path)
    network, vocabulary = pretrained_network(str(tmp_path), 3, 3)
    pieces = PieceSplitter(vocabulary)(["the", "dog", "slept"])
    expected = network.project(2 * bert(torch.tensor(pieces.ids[None])).last_hidden_state)
    assert torch.allclose(network([pieces]), expected, atol=1e-4)


def test_the_encoder_overfits_saves_and_reloads(tmp_path):
    tiny_bert(tmp_path / "bert")
    trees, pairs = tmp_path / "a.trees", tmp_path / "a.jsonl"
    trees.write_text("\n".join(TREES))
    pairs.write_text(json.dumps({"source": "the old dog slept .", "compressions": ["dog slept ."]}))
    overrides = [
        "experiment=encoder",
        f"encoder.pretrained={tmp_path / 'bert'}",
        *(f"encoder.{key}=[{{path:{trees}}}]" for key in ("trees", "dev_trees")),
        *(f"encoder.{key}_pairs=[{pairs}]" for key in ("bulk", "clean", "light", "dev")),
        "encoder.bfloat16=false",
        "encoder.head_rate=0.01",
        "trainer.steps=80",
    ]
    with initialize_config_dir(str(CONFIGS), version_base="1.3"):
        scores = train(compose("train", overrides), tmp_path)
    assert scores == {"bracket_f1": 1.0, "keep_f1": 1.0}
    assert str(load_parser(tmp_path).parse([["the", "dog", "slept", "."]])[0]) == TREES[1]
