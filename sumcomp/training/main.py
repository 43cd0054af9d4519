"""The command behind train.py and `sumcomp-train`."""

from pathlib import Path

import hydra
from omegaconf import DictConfig

from sumcomp.resources import CONFIGS
from sumcomp.runs import Scores, run_command, run_task

TASKS = {
    "rewrites": "sumcomp.training.rewrites:train_rewrites",
    "encoder": "sumcomp.training.encoder:train_encoder",
    "background": "sumcomp.training.backgrounds:build_backgrounds",
    "selection": "sumcomp.training.selection:train_selection",
}


def train(cfg: DictConfig, folder: Path) -> Scores:
    return run_task(TASKS, cfg, folder)


@hydra.main(str(CONFIGS), "train", version_base="1.3")
def main(cfg: DictConfig) -> None:
    run_command(TASKS, cfg)


if __name__ == "__main__":
    main()
