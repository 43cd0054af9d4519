"""The encoder of `network.py` as an 8-bit ONNX Runtime graph, which needs no torch import.

Activations are quantised with a scale for each word piece, and sentences of one length are
batched without padding, so a sentence's vectors never depend on its neighbours.
"""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from onnx import numpy_helper, parser

from sumcomp.storage import Weights
from sumcomp.syntax.pieces import Pieces
from sumcomp.syntax.shape import NORM_EPSILON, Shape

_HEADER = """<ir_version: 10, opset_import: ["" : 18, "com.microsoft" : 1]>
encoder (float[b, t, h] embedded, int64[w] first, int64[w] last) => (float[w, o] outputs)"""


class _Graph:
    """Collects the graph's text and the weights that it names."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self.lines: list[str] = []
        self.constants: Weights = {}

    def add(self, operator: str, *inputs: str | np.ndarray, outputs: int = 1) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants[name := f"c{len(self.constants)}"] = value
                value = name
            names.append(value)
        result = ", ".join(f"v{len(self.lines)}_{index}" for index in range(outputs))
        self.lines.append(f"{result} = {operator}({', '.join(names)})")
        return result

    def affine(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]

    def product(self, states: str, name: str) -> str:
        """`states` times a layer's matrix; the caller adds the bias."""
        peak = self.add("ReduceMax", self.add("Abs", states), np.array([-1]))
        peak = self.add("Max", peak, np.array(1e-6, np.float32))
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        small = self.add("QuantizeLinear", self.add("Div", states, peak), step, zero)
        matrix, scale = self._weights[f"{name}.weight"], self._weights[f"{name}.weight.scale"]
        result = self.add("com.microsoft.MatMulIntegerToFloat", small, matrix.T, step, scale, zero)
        return self.add("Mul", result, peak)

    def linear(self, states: str, name: str) -> str:
        return self.add("Add", self.product(states, name), self.affine(name)[1])

    def residual(self, states: str, update: str, name: str) -> str:
        return self.add(
            f"com.microsoft.SkipLayerNormalization<epsilon = {NORM_EPSILON}>",
            self.product(update, name),
            states,
            *self.affine(f"{name}_norm"),
            self.affine(name)[1],
        )


def _serialised(shape: Shape, weights: Weights) -> bytes:
    graph = _Graph(weights)
    states = graph.add(
        f"LayerNormalization<epsilon = {NORM_EPSILON}>", "embedded", *graph.affine("norm")
    )
    for layer in (f"layers.{index}" for index in range(shape.layers)):
        parts = graph.add(
            "Split<axis = -1, num_outputs = 3>", graph.product(states, f"{layer}.attend"), outputs=3
        )
        attended = graph.add(
            f"com.microsoft.MultiHeadAttention<num_heads = {shape.heads}>",
            parts,
            graph.affine(f"{layer}.attend")[1],
        )
        states = graph.residual(states, attended, f"{layer}.merge")
        inner = graph.add(
            "com.microsoft.BiasGelu",
            graph.product(states, f"{layer}.expand"),
            graph.affine(f"{layer}.expand")[1],
        )
        states = graph.residual(states, inner, f"{layer}.reduce")
    flat = graph.add("Reshape", states, np.array([-1, shape.hidden]))
    words = graph.add("Add", graph.add("Gather", flat, "first"), graph.add("Gather", flat, "last"))
    graph.lines.append(f"outputs = Identity({graph.linear(words, 'project')})")
    model = parser.parse_model(_HEADER + " {\n" + "\n".join(graph.lines) + "\n}")
    model.graph.initializer.extend(
        numpy_helper.from_array(value, name) for name, value in graph.constants.items()
    )
    return bytes(model.SerializeToString())


class CpuEngine:
    """Runs on the calling thread alone, and releases the interpreter while it does."""

    def __init__(self, shape: Shape, weights: Weights) -> None:
        self._weights = weights
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would remember a plan for every batch shape
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            _serialised(shape, weights), options, ["CPUExecutionProvider"]
        )

    def __call__(self, batch: Sequence[Pieces]) -> list[np.ndarray]:
        """Each sentence's (words + 2, outputs). All must have the same number of pieces."""
        weights = self._weights
        ids = np.array([pieces.ids for pieces in batch])
        length = ids.shape[1]
        embedded = weights["pieces.weight"][ids] * weights["pieces.weight.scale"][ids, None]
        embedded += weights["cases.weight"][np.array([pieces.cases for pieces in batch])]
        embedded += weights["positions.weight"][:length]
        inputs = {
            "embedded": embedded,
            "first": np.concatenate([p.first + row * length for row, p in enumerate(batch)]),
            "last": np.concatenate([p.last + row * length for row, p in enumerate(batch)]),
        }
        (outputs,) = self._session.run(None, inputs)
        return np.split(outputs, np.cumsum([len(pieces.first) for pieces in batch[:-1]], dtype=int))
