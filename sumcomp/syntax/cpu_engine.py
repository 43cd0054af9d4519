"""The encoder of `network.py` as an 8-bit ONNX Runtime graph, which needs no torch import.

Activations are quantised with a scale for each word piece, and sentences of one length are
batched without padding, so a sentence's vectors never depend on its neighbours.
"""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
from onnx import numpy_helper, parser

from sumcomp.storage import Weights
from sumcomp.syntax.pieces import Pieces
from sumcomp.syntax.shape import NORM_EPSILON, Shape

BATCH_PIECES = 256  # a batch of this size stays in the cache
_ZERO = 128  # what 0.0 is quantised to
_GELU_FLOOR = 0.17  # GELU is never below minus this
_HEADER = """<ir_version: 10, opset_import: ["" : 18, "com.microsoft" : 1]>
encoder (float[t, h] embedded, uint8[t] zeros, int64[3] sentences, int64[w] first, int64[w] last)
=> (float[w, o] outputs)"""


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

    def bias(self, name: str) -> np.ndarray:
        return self._weights[f"{name}.bias"]

    def norm(self, states: str, name: str) -> str:
        operator = f"LayerNormalization<epsilon = {NORM_EPSILON}>"
        return self.add(operator, states, self._weights[f"{name}.weight"], self.bias(name))

    def product(self, states: str, name: str, after_gelu: bool = False) -> str:
        """(pieces, inputs) times a layer's matrix; the caller adds the bias."""
        sizes = states if after_gelu else self.add("Abs", states)
        peaks = self.add("ReduceMax<keepdims = 0>", sizes, np.array([-1]))
        peaks = self.add("Max", peaks, np.array(_GELU_FLOOR if after_gelu else 1e-6, np.float32))
        steps = self.add("Div", peaks, np.array(127, np.float32))
        small = self.add("QuantizeLinear<axis = 0>", states, steps, "zeros")
        result = self.add(
            "com.microsoft.MatMulIntegerToFloat",
            small,
            self._weights[f"{name}.weight"].T,
            np.array(1, np.float32),
            self._weights[f"{name}.weight.scale"],
            np.array(_ZERO, np.uint8),
        )
        return self.add("Mul", result, self.add("Unsqueeze", steps, np.array([1])))

    def residual(self, states: str, update: str, name: str, after_gelu: bool = False) -> str:
        # The fused SkipLayerNormalization is several times slower than these three steps.
        update = self.add("Add", self.product(update, name, after_gelu), self.bias(name))
        return self.norm(self.add("Add", update, states), f"{name}_norm")


def _serialised(shape: Shape, weights: Weights) -> bytes:
    graph = _Graph(weights)
    states = graph.norm("embedded", "norm")
    for layer in (f"layers.{index}" for index in range(shape.layers)):
        parts = graph.add("Reshape", graph.product(states, f"{layer}.attend"), "sentences")
        attended = graph.add(
            f"com.microsoft.MultiHeadAttention<num_heads = {shape.heads}>",
            graph.add("Split<axis = -1, num_outputs = 3>", parts, outputs=3),
            graph.bias(f"{layer}.attend"),
        )
        attended = graph.add("Reshape", attended, np.array([-1, shape.hidden]))
        states = graph.residual(states, attended, f"{layer}.merge")
        inner = graph.product(states, f"{layer}.expand")
        inner = graph.add("com.microsoft.BiasGelu", inner, graph.bias(f"{layer}.expand"))
        states = graph.residual(states, inner, f"{layer}.reduce", after_gelu=True)
    # A word is the sum of its first and last pieces, and the projection is linear.
    pieces = graph.product(states, "project")
    ends = [graph.add("Gather", pieces, end) for end in ("first", "last")]
    outputs = graph.add("Add", graph.add("Add", *ends), graph.bias("project"))
    graph.lines.append(f"outputs = Identity({outputs})")
    model = parser.parse_model(_HEADER + " {\n" + "\n".join(graph.lines) + "\n}")
    model.graph.initializer.extend(
        numpy_helper.from_array(value, name) for name, value in graph.constants.items()
    )
    return bytes(model.SerializeToString())


class CpuEngine:
    """One thread a batch. The threads leave the interpreter to the caller while they run."""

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

    def __call__(self, sentences: Sequence[Pieces]) -> Iterator[tuple[int, np.ndarray]]:
        """Each sentence's place and its (words + 2, outputs), as they become ready."""
        by_length: dict[int, list[int]] = {}
        for place, sentence in enumerate(sentences):
            by_length.setdefault(len(sentence.ids), []).append(place)
        batches = [
            places[start : start + size]
            for length, places in sorted(by_length.items(), reverse=True)
            for size in [max(1, BATCH_PIECES // length)]
            for start in range(0, len(places), size)
        ]
        inputs = (self._inputs([sentences[place] for place in batch]) for batch in batches)
        with ThreadPoolExecutor(_cores()) as pool:
            results = pool.map(lambda feed: self._session.run(None, feed)[0], inputs)
            for batch, outputs in zip(batches, results, strict=True):
                start = 0
                for place in batch:
                    end = start + len(sentences[place].first)
                    yield place, outputs[start:end]
                    start = end

    def _inputs(self, batch: Sequence[Pieces]) -> dict[str, np.ndarray]:
        weights = self._weights
        ids = np.array([pieces.ids for pieces in batch])
        length = ids.shape[1]
        embedded = weights["pieces.weight"][ids] * weights["pieces.weight.scale"][ids, None]
        embedded += weights["cases.weight"][np.array([pieces.cases for pieces in batch])]
        embedded += weights["positions.weight"][:length]
        return {
            "embedded": embedded.reshape(ids.size, -1),
            "zeros": np.full(ids.size, _ZERO, np.uint8),
            "sentences": np.array([*ids.shape, -1]),
            "first": np.concatenate([p.first + row * length for row, p in enumerate(batch)]),
            "last": np.concatenate([p.last + row * length for row, p in enumerate(batch)]),
        }


def _cores() -> int:
    """The cores that this process may use; OMP_NUM_THREADS lowers that, as Ray workers set it."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    wanted = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(cores or 1, int(wanted))) if wanted.isdigit() else cores or 1
