"""The encoder's matrices in 8 bits, with a scale for each row."""

import numpy as np

from sumcomp.storage import Weights

_PRODUCTS = ("attend.weight", "merge.weight", "expand.weight", "reduce.weight", "project.weight")
# Without VNNI, x86 adds two 8-bit products in 16 bits; weights up to 63 cannot overflow that.
_PRODUCT_RANGE = 63


def quantise(weights: Weights) -> Weights:
    result = dict(weights)
    for name, matrix in weights.items():
        if name == "pieces.weight" or name.endswith(_PRODUCTS):
            limit = 127 if name == "pieces.weight" else _PRODUCT_RANGE
            scale = abs(matrix).max(axis=1).clip(min=1e-12) / limit
            result[name] = np.rint(matrix / scale[:, None]).astype(np.int8)
            result[f"{name}.scale"] = scale
    return result


def dequantise(weights: Weights) -> Weights:
    return {
        name: matrix * weights[f"{name}.scale"][:, None] if matrix.dtype == np.int8 else matrix
        for name, matrix in weights.items()
        if not name.endswith(".scale")
    }
