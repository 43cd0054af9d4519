"""The tuned numbers of the default method, as `python train.py experiment=selection` saves them."""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from sumcomp.errors import SumcompError
from sumcomp.resources import CHECKPOINTS

FORMAT_VERSION = 1
FILE = Path("selection") / "weights.json"

# Groups of named numbers: "word", "pair", "pattern", "query", "answer" and "search".
Weights = Mapping[str, Mapping[str, float]]
Features = dict[str, np.ndarray]


def load_weights(checkpoint: str | Path | None = None) -> Weights:
    """The weights in a checkpoint or run folder if it holds any, and else the shipped ones."""
    if checkpoint is None or not (path := Path(checkpoint) / FILE).exists():
        return _shipped()
    try:
        saved = json.loads(path.read_bytes())
        if saved["format_version"] != FORMAT_VERSION:
            raise ValueError(f"this sumcomp reads format version {FORMAT_VERSION}")
        weights = {
            group: {name: float(saved["weights"][group][name]) for name in names}
            for group, names in _shipped().items()
        }
        if not all(math.isfinite(value) for group in weights.values() for value in group.values()):
            raise ValueError("a weight is not a finite number")
        return weights
    except (OSError, ValueError, KeyError, TypeError) as error:
        reason = f"{error} is missing" if isinstance(error, KeyError) else error
        raise SumcompError(f"the selection weights {path} are damaged: {reason}") from error


def save_weights(checkpoint: Path, weights: Weights, **notes: object) -> None:
    path = checkpoint / FILE
    path.parent.mkdir(parents=True, exist_ok=True)
    saved = {"format_version": FORMAT_VERSION, "weights": weights, **notes}
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(saved, indent=1) + "\n", encoding="utf-8")
    partial.replace(path)


def linear(features: Mapping[str, np.ndarray], weights: Mapping[str, float]) -> np.ndarray:
    return np.sum([weights[name] * values for name, values in features.items()], axis=0)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(logits, -30, 30)))


@cache
def _shipped() -> Weights:
    return json.loads((CHECKPOINTS / FILE).read_bytes())["weights"]
