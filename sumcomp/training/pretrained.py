"""Start the network from a published uncased BERT encoder."""

import json
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file

from sumcomp.errors import SumcompError
from sumcomp.syntax.network import Network
from sumcomp.syntax.shape import Shape

_FILES = ["config.json", "vocab.txt", "model.safetensors"]
_LAYER_PARTS = {
    "merge": "attention.output.dense",
    "merge_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "reduce": "output.dense",
    "reduce_norm": "output.LayerNorm",
}


def pretrained_network(name: str, tags: int, labels: int) -> tuple[Network, list[str]]:
    """The network with fresh heads, and its word pieces. `name` is a hub name or a folder."""
    try:
        folder = Path(
            name if Path(name).is_dir() else snapshot_download(name, allow_patterns=_FILES)
        )
        config = json.loads((folder / "config.json").read_text())
        vocabulary = (folder / "vocab.txt").read_text("utf-8").removesuffix("\n").split("\n")
        saved = load_file(folder / "model.safetensors")
    except (OSError, ValueError) as error:
        raise SumcompError(
            f"cannot load the encoder {name}: {str(error).splitlines()[0]}"
        ) from error
    bert = {
        key.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): tensor
        for key, tensor in saved.items()
    }
    shape = Shape(
        vocabulary=config["vocab_size"],
        tags=tags,
        labels=labels,
        hidden=config["hidden_size"],
        layers=config["num_hidden_layers"],
        heads=config["num_attention_heads"],
        inner=config["intermediate_size"],
        positions=config["max_position_embeddings"],
    )
    state = {
        "pieces.weight": bert["embeddings.word_embeddings.weight"],
        "positions.weight": bert["embeddings.position_embeddings.weight"]
        + bert["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        state[f"norm.{kind}"] = bert[f"embeddings.LayerNorm.{kind}"]
        for index in range(shape.layers):
            theirs = f"encoder.layer.{index}"
            state[f"layers.{index}.attend.{kind}"] = torch.cat(
                [
                    bert[f"{theirs}.attention.self.{part}.{kind}"]
                    for part in ("query", "key", "value")
                ]
            )
            for ours, part in _LAYER_PARTS.items():
                state[f"layers.{index}.{ours}.{kind}"] = bert[f"{theirs}.{part}.{kind}"]
    network = Network(shape)
    network.load_state_dict(state, strict=False)
    return network, vocabulary
