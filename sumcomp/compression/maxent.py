"""The log-linear model over rewrites (Unno et al. 2006) as a torch module."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from sumcomp.compression import forest as f
from sumcomp.compression.features import TABLE_BITS, Features, offsets


class Partition:
    """Sums over all the candidates of a batch of forests, one level of edges at a time.

    `local` normalises each node over its own candidates, as the paper does. Otherwise a cut is
    normalised over all cuts of its tree, so that a chain of unusual steps can still be likely.
    """

    def __init__(self, forests: Sequence[f.Forest], local: bool, device: torch.device) -> None:
        edges = np.concatenate([forest.edges for forest in forests]).T
        sizes = [forest.items for forest in forests]
        base = offsets(sizes, [len(forest.edges) for forest in forests])
        self._items = nothing = sum(sizes)  # an extra item of weight one
        heads = edges[f.HEAD] + base
        tails = np.where(edges[f.TAIL] < 0, nothing, edges[f.TAIL] + base)
        children = np.where(edges[f.KEEP] & (not local), edges[f.CHILD] + base, nothing)
        levels = edges[f.POSITION if local else f.LEVEL]
        order = np.argsort(levels, kind="stable")
        counts = np.unique(levels, return_counts=True)[1].tolist()
        table = torch.from_numpy(np.stack([order, heads[order], tails[order], children[order]]))
        self._levels = table.to(device).split(counts, dim=1)
        roots = np.repeat([len(x.nodes) - 1 for x in forests], [len(x.edges) for x in forests])
        closing = edges[f.HEAD] == (edges[f.NODE] if local else roots)
        self._normalisers = torch.from_numpy(np.where(closing, heads, nothing)).to(device)

    def normalise(self, scores: Tensor) -> Tensor:
        """Edge scores whose sum over a cut is the cut's log probability."""
        inside = scores.new_zeros(self._items + 1)
        for edges, heads, tails, children in self._levels:
            terms = scores.index_select(0, edges) + inside.index_select(0, tails)
            terms = terms + inside.index_select(0, children)
            peaks = torch.zeros_like(inside).scatter_reduce(
                0, heads, terms.detach(), "amax", include_self=False
            )[heads]
            sums = torch.zeros_like(inside).index_add(0, heads, (terms - peaks).exp())
            # Edges that share a head write the same value, so each carries a share of it.
            shares = torch.bincount(heads)[heads]
            inside = inside.index_add(
                0, heads, (sums.index_select(0, heads).log() + peaks) / shares
            )
        return scores - inside.index_select(0, self._normalisers)


class MaxEnt(nn.Module):
    def __init__(self, dense_size: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(1 << TABLE_BITS, 2))
        self.projection = nn.Parameter(torch.zeros(2, dense_size))

    def forward(self, features: Features, partition: Partition) -> Tensor:
        """The normalised score of every edge in the batch."""

        def to_device(array: np.ndarray) -> Tensor:
            kind = self.table.dtype if array.dtype.kind == "f" else None
            return torch.as_tensor(array, dtype=kind, device=self.table.device)

        scores = features.mapped(to_device).edge_scores(self.table, self.projection)
        return partition.normalise(scores)
