"""The network's sizes, and the arithmetic on its outputs that training and inference share."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

Array = Any  # a numpy array or a torch tensor: only what both offer is used

RATIO_KNOTS = np.array([0.15, 0.35, 0.55, 0.75, 0.95], dtype=np.float32)
MAX_WIDTH = 24  # wider spans share one width embedding
NORM_EPSILON = 1e-12


@dataclass(frozen=True)
class Shape:
    """Sizes of the encoder and of the heads that read it."""

    vocabulary: int
    tags: int
    labels: int
    hidden: int = 384
    layers: int = 6
    heads: int = 12
    inner: int = 1536
    positions: int = 512
    span: int = 160  # width of the span scorer's hidden layer
    match: int = 32  # width of its bilinear term
    keep: int = 128  # width of the dense features for compression

    @property
    def outputs(self) -> int:
        return 4 * (self.span + self.match) + self.tags + self.keep

    def fenceposts(self, outputs: Array) -> tuple[Array, Array]:
        """What each word adds to a span that opens or closes on it, with its outer neighbour.

        `outputs` is (..., words + 2, outputs); both results are (..., words, span + match).
        """
        size = self.span + self.match
        opens = outputs[..., 1:-1, :size] + outputs[..., :-2, size : 2 * size]
        closes = outputs[..., 1:-1, 2 * size : 3 * size] + outputs[..., 2:, 3 * size : 4 * size]
        return opens, closes

    def tag_scores(self, outputs: Array) -> Array:
        return outputs[..., 1:-1, -self.keep - self.tags : -self.keep]

    def keep_features(self, outputs: Array) -> Array:
        return outputs[..., 1:-1, -self.keep :].clip(min=0)


@lru_cache(maxsize=1024)
def ratio_weights(ratio: float | None) -> np.ndarray:
    """How to mix the keep head's outputs: the first knows no ratio, the rest sit on the knots."""
    weights = np.zeros(1 + len(RATIO_KNOTS), dtype=np.float32)
    if ratio is None:
        weights[0] = 1
    else:
        step = RATIO_KNOTS[1] - RATIO_KNOTS[0]
        distance = abs(RATIO_KNOTS - np.clip(ratio, RATIO_KNOTS[0], RATIO_KNOTS[-1]))
        weights[1:] = (1 - distance / step).clip(min=0)
    return weights
