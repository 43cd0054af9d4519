"""What train.py and evaluate.py share: run the task that a Hydra config names."""

import json
import pkgutil
import sys
from collections.abc import Mapping
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from sumcomp.errors import SumcompError

Scores = dict[str, float]


def run_task(tasks: Mapping[str, str], cfg: DictConfig, folder: Path) -> Scores:
    """`tasks` maps names to "module:function", so that only the chosen task is imported."""
    if cfg.task not in tasks:
        raise SumcompError(f"there is no task {cfg.task!r}; choose from {', '.join(tasks)}")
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
        print(f"interrupted; to go on, add hydra.run.dir={folder}", file=sys.stderr)
        sys.exit(130)
    if not any(folder.glob("*.md")):  # a task with a table has printed it
        for name, score in scores.items():
            print(f"{name}: {score:.4f}")
    print(f"saved in {folder}", file=sys.stderr)
