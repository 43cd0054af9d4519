"""What train.py and evaluate.py share: run the task that a Hydra config names."""

import json
import math
import pkgutil
import sys
from collections.abc import Mapping
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from sumcomp.errors import SumcompError

Scores = dict[str, float]


def check_numbers(config: DictConfig, kind: type, least: float, *names: str) -> None:
    """`kind` is int or float. Names that the config lacks are passed over."""
    for name in names:
        value = config.get(name, least)
        if type(value) not in (int, kind) or not least <= value < math.inf:
            wanted = "a whole number" if kind is int else "a number"
            raise SumcompError(f"{name} must be {wanted} of at least {least}, not {value!r}")


def run_task(tasks: Mapping[str, str], cfg: DictConfig, folder: Path) -> Scores:
    """`tasks` maps names to "module:function", so that only the chosen task is imported."""
    if cfg.task not in tasks:
        raise SumcompError(f"there is no task {cfg.task!r}; choose from {', '.join(tasks)}")
    check_numbers(cfg, int, 0, "seed")
    check_numbers(cfg, int, 1, "resamples")
    check_numbers(cfg.trainer, int, 0, "seed", "min_steps")
    check_numbers(cfg.trainer, int, 1, "epochs", "batch_size", "save_every", "patience")
    check_numbers(cfg.trainer, float, 0, "rate", "warmup", "decay")
    folder.mkdir(parents=True, exist_ok=True)
    scores: Scores = pkgutil.resolve_name(tasks[cfg.task])(cfg, folder) or {}
    (folder / "scores.json").write_text(json.dumps(scores, indent=1, default=float) + "\n")
    return scores


def run_command(tasks: Mapping[str, str], cfg: DictConfig) -> None:
    """Run in Hydra's folder, and turn a failure that the user can act on into one line."""
    folder = Path(HydraConfig.get().runtime.output_dir)
    try:
        scores = run_task(tasks, cfg, folder)
    except (SumcompError, OmegaConfBaseException, OSError) as error:
        sys.exit(f"error: {str(error).splitlines()[0]}")
    except KeyboardInterrupt:
        print(f"interrupted; a training run resumes with hydra.run.dir={folder}", file=sys.stderr)
        sys.exit(130)
    if not any(folder.glob("*.md")):  # a task with a table has printed it
        for name, score in scores.items():
            print(f"{name}: {score:.4f}")
    print(f"saved in {folder}", file=sys.stderr)
