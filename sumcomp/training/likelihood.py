"""Fit the log-linear model by penalised maximum likelihood."""

import hashlib
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from omegaconf import DictConfig

from sumcomp.compression.analysis import Settings
from sumcomp.compression.compressor import RewriteModel, dense_inputs
from sumcomp.compression.features import extract
from sumcomp.compression.forest import NODE, Forest
from sumcomp.compression.maxent import MaxEnt, Partition
from sumcomp.errors import SumcompError
from sumcomp.syntax.network import torch_device
from sumcomp.training.examples import Example
from sumcomp.training.loop import fit

MAX_EVALUATION_GAP = 250  # steps; keeps early stopping useful on a large corpus


def log_likelihood(
    model: MaxEnt, settings: Settings, examples: Sequence[Example], told: Sequence[bool]
) -> torch.Tensor:
    """The sum over the batch. Where `told` is set, the model knows the reference's ratio."""
    forests = [Forest(example.parsed.tree) for example in examples]
    paths = []
    for forest, example in zip(forests, examples, strict=True):
        path = forest.path(forest.kept_nodes(example.kept_words))
        if example.matched is not None:
            path &= np.isin(forest.edges[:, NODE], example.matched)
        paths.append(path)
    dense = None
    if settings.dense:
        dense = [
            dense_inputs(parsed, len(kept) / len(parsed.tree.words) if knows else None)
            for (parsed, kept, _), knows in zip(examples, told, strict=True)
        ]
    device = model.table.device
    scores: torch.Tensor = model(
        extract(forests, dense), Partition(forests, settings.local, device)
    )
    return scores[torch.from_numpy(np.concatenate(paths)).to(device)].sum()


def train_maxent(
    train: Sequence[Example],
    dev: Sequence[Example],
    options: DictConfig,
    trainer: DictConfig,
    folder: Path,
) -> tuple[RewriteModel, dict[str, float]]:
    if options.alignment == "top_down" and not options.local:
        raise SumcompError(
            "top-down alignment matches only some rules, so it needs model.local=true"
        )
    settings = Settings(local=options.local, dense=options.dense)
    model = MaxEnt(train[0].parsed.features.shape[1] if settings.dense else 0)
    model.to(torch_device(trainer.device))
    size = trainer.batch_size
    batches = -(-len(train) // size)
    steps = max(trainer.min_steps, trainer.epochs * batches)

    @lru_cache(maxsize=1)
    def order(epoch: int) -> list[int]:
        return random.Random(f"{trainer.seed} {epoch}").sample(range(len(train)), len(train))

    def backward(step: int) -> float:
        epoch, number = divmod(step, batches)
        chosen = order(epoch)[number::batches]
        told = [(index + epoch) % 2 == 0 for index in chosen]
        loss = -log_likelihood(model, settings, [train[i] for i in chosen], told) / len(chosen)
        loss.backward()
        return loss.item()

    def evaluate() -> dict[str, float]:
        parts = (dev[start : start + size] for start in range(0, len(dev), size))
        total = sum(
            log_likelihood(model, settings, part, [i % 2 == 1 for i in range(len(part))]).item()
            for part in parts
        )
        return {"dev_log_likelihood": total / len(dev)}

    optimiser = torch.optim.Adam(
        model.parameters(), trainer.rate, eps=1e-3, weight_decay=options.l2 / len(train), fused=True
    )
    with _deterministic():
        scores = fit(
            model, optimiser, backward, evaluate, trainer=trainer, steps=steps,
            evaluate_every=min(MAX_EVALUATION_GAP, max(batches, steps // 8)), folder=folder,
            job=_job([*train, *dev], options, trainer),
        )  # fmt: skip
    table, projection = (weights.detach().cpu().numpy() for weights in model.parameters())
    return RewriteModel(settings, table, projection), scores


def _job(examples: Sequence[Example], options: DictConfig, trainer: DictConfig) -> str:
    """What must be the same for a run to be resumed. It may be given more epochs."""
    settings = [options, trainer.seed, trainer.batch_size, trainer.rate]
    digest = hashlib.sha256(repr(settings).encode())
    for parsed, kept, _ in examples:
        digest.update(repr((parsed.tree.words, parsed.tree.labels, kept)).encode())
    return digest.hexdigest()


@contextmanager
def _deterministic() -> Iterator[None]:
    """Without this, threads add up the gradient of a feature in a different order each run."""
    before = torch.are_deterministic_algorithms_enabled()
    warned = torch.is_deterministic_algorithms_warn_only_enabled()
    torch.use_deterministic_algorithms(True, warn_only=True)
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(before, warn_only=warned)
