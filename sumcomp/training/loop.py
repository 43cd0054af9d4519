"""The training loop: progress, early stopping, and resumption after a kill."""

import copy
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from omegaconf import DictConfig
from tqdm import tqdm

from sumcomp.errors import SumcompError

log = logging.getLogger(__name__)

STATE_FILE = "training_state.pt"


def rate_factor(step: int, steps: int, warmup: float, decay: float) -> float:
    """Rise, hold, then fall to zero; `warmup` and `decay` are shares of the steps."""
    return min(1.0, (step + 1) / max(1.0, warmup * steps), (steps - step) / max(1.0, decay * steps))


def fit(
    model: torch.nn.Module,
    optimiser: torch.optim.Optimizer,
    backward: Callable[[int], float],
    evaluate: Callable[[], dict[str, float]],
    *,
    trainer: DictConfig,
    steps: int,
    evaluate_every: int,
    folder: Path,
    job: str,
) -> dict[str, float]:
    """Train, and leave `model` with the weights of its best evaluation, whose scores it returns.

    `backward(step)` fills the gradients from that step's batch alone, so a resumed run ends as
    an unbroken one would. `evaluate()` gives named dev scores, and their sum decides what is
    best. `job` identifies the data and the model: a folder is never resumed for another job.
    """
    rates = [group["lr"] for group in optimiser.param_groups]
    path = folder / STATE_FILE
    state: dict[str, Any] = {"job": job, "step": 0, "stale": 0, "scores": None}
    if path.exists():
        state = _resume(path, job, model, optimiser)
    progress = tqdm(total=steps, initial=state["step"], unit="step", disable=None)
    while state["step"] < steps and state["stale"] < trainer.patience:
        step = state["step"]
        torch.manual_seed(trainer.seed * 1_000_003 + step)
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * rate_factor(step, steps, trainer.warmup, trainer.decay)
        optimiser.zero_grad()
        progress.set_postfix(loss=backward(step), refresh=False)
        optimiser.step()
        progress.update()
        state["step"] = step = step + 1
        if due := step % evaluate_every == 0 or step == steps:
            with torch.no_grad():
                scores = evaluate()
            log.info("step %d: %s", step, ", ".join(f"{k} {v:.4f}" for k, v in scores.items()))
            state["stale"] += 1
            if state["scores"] is None or sum(scores.values()) > sum(state["scores"].values()):
                state.update(stale=0, scores=scores, best=copy.deepcopy(model.state_dict()))
        if due or step % trainer.save_every == 0:
            state.update(model=model.state_dict(), optimiser=optimiser.state_dict())
            torch.save(state, path.with_suffix(".partial"))
            os.replace(path.with_suffix(".partial"), path)
    progress.close()
    model.load_state_dict(state["best"])
    return dict(state["scores"])


def _resume(
    path: Path, job: str, model: torch.nn.Module, optimiser: torch.optim.Optimizer
) -> dict[str, Any]:
    try:
        state: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # torch raises many kinds for a damaged file
        raise SumcompError(f"{path} is damaged; delete it to start again") from error
    if state["job"] != job:
        raise SumcompError(
            f"{path.parent} holds a run with other data or another model; "
            "choose a new hydra.run.dir"
        )
    model.load_state_dict(state["model"])
    optimiser.load_state_dict(state["optimiser"])
    log.info("resuming at step %d", state["step"])
    return state
