"""The encoder in torch: a small BERT whose word vectors feed the parser and the compressor."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sumcomp.errors import SumcompError
from sumcomp.storage import Weights
from sumcomp.syntax.pieces import Pieces
from sumcomp.syntax.quantise import dequantise
from sumcomp.syntax.shape import MAX_WIDTH, NORM_EPSILON, RATIO_KNOTS, Shape

BATCH_SENTENCES = 128


class Layer(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.heads = shape.heads
        self.attend = nn.Linear(shape.hidden, 3 * shape.hidden)
        self.merge = nn.Linear(shape.hidden, shape.hidden)
        self.merge_norm = nn.LayerNorm(shape.hidden, NORM_EPSILON)
        self.expand = nn.Linear(shape.hidden, shape.inner)
        self.reduce = nn.Linear(shape.inner, shape.hidden)
        self.reduce_norm = nn.LayerNorm(shape.hidden, NORM_EPSILON)

    def forward(self, states: Tensor, mask: Tensor, dropout: float) -> Tensor:
        parts = self.attend(states).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        query, key, value = parts.contiguous().unbind()
        # Written out, since the fused kernel's backward pass is slow in bfloat16 on a CPU.
        affinities = query @ key.mT * query.shape[-1] ** -0.5 + mask
        attended = affinities.softmax(-1).to(value.dtype) @ value
        update = self.merge(attended.transpose(1, 2).flatten(2))
        states = self.merge_norm(states + functional.dropout(update, dropout))
        update = self.reduce(functional.gelu(self.expand(states)))
        return self.reduce_norm(states + functional.dropout(update, dropout))


class Network(nn.Module):
    """Word pieces in, one vector a word out; `Shape` says what its parts mean."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.pieces = nn.Embedding(shape.vocabulary, shape.hidden)
        self.positions = nn.Embedding(shape.positions, shape.hidden)
        self.cases = nn.Embedding(3, shape.hidden)
        self.norm = nn.LayerNorm(shape.hidden, NORM_EPSILON)
        self.layers = nn.ModuleList(Layer(shape) for _ in range(shape.layers))
        self.project = nn.Linear(shape.hidden, shape.outputs)
        self.widths = nn.Embedding(MAX_WIDTH, shape.span)
        self.bracket = nn.Linear(shape.span, 1)
        self.label = nn.Linear(shape.span, shape.labels)
        self.keep = nn.Linear(shape.keep, 1 + len(RATIO_KNOTS))
        nn.init.zeros_(self.cases.weight)
        nn.init.normal_(self.widths.weight, std=0.1)
        nn.init.constant_(self.bracket.bias, -2.5)

    def padded(self, rows: Sequence[np.ndarray], fill: int = 0) -> Tensor:
        """Rows of integers as one tensor on the network's device."""
        tensors = [torch.as_tensor(row) for row in rows]
        return nn.utils.rnn.pad_sequence(tensors, True, fill).to(self.project.weight.device)

    def forward(self, batch: Sequence[Pieces], dropout: float = 0.0) -> Tensor:
        """Returns (sentences, words + 2, shape.outputs), padded to the longest sentence."""
        ids, cases, first, last = (self.padded(rows, -1) for rows in zip(*batch, strict=True))
        states = self.pieces(ids.clamp(min=0)) + self.cases(cases.clamp(min=0))
        states = self.norm(states + self.positions.weight[: ids.shape[1]])
        states = functional.dropout(states, dropout)
        mask = torch.where(ids < 0, -1e9, 0.0)[:, None, None]
        for layer in self.layers:
            states = layer(states, mask, dropout)
        rows = torch.arange(len(batch), device=ids.device)[:, None]
        return self.project(functional.dropout(states[rows, first] + states[rows, last], dropout))


class TorchEngine:
    """The saved network in float32 on a torch device."""

    def __init__(self, shape: Shape, weights: Weights, device: str) -> None:
        self._network = Network(shape)
        self._network.load_state_dict({k: torch.tensor(v) for k, v in dequantise(weights).items()})
        self._network.to(torch_device(device))

    def __call__(self, sentences: Sequence[Pieces]) -> Iterator[tuple[int, np.ndarray]]:
        places = sorted(range(len(sentences)), key=lambda place: len(sentences[place].ids))
        for start in range(0, len(places), BATCH_SENTENCES):
            batch = places[start : start + BATCH_SENTENCES]
            with torch.inference_mode():
                outputs = self._network([sentences[place] for place in batch]).cpu().numpy()
            for place, rows in zip(batch, outputs, strict=True):
                yield place, rows[: len(sentences[place].first)]


def torch_device(name: str) -> torch.device:
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError) as error:
        raise SumcompError(
            f"cannot use the device {name!r}: {str(error).splitlines()[0]}"
        ) from error
