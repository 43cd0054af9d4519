"""The command behind evaluate.py and `sumcomp-evaluate`."""

from pathlib import Path

import hydra
from omegaconf import DictConfig

from sumcomp.resources import CONFIGS
from sumcomp.runs import Scores, run_command, run_task

TASKS = {
    "summaries": "sumcomp.evaluation.summaries:evaluate_summaries",
    "rankings": "sumcomp.evaluation.rankings:evaluate_rankings",
    "mmr": "sumcomp.evaluation.rankings:evaluate_mmr",
    "compression": "sumcomp.evaluation.compression:evaluate_compression",
    "length_given": "sumcomp.evaluation.compression_experiments:length_given",
    "alpha_sweep": "sumcomp.evaluation.compression_experiments:alpha_sweep",
    "learning_curve": "sumcomp.evaluation.compression_experiments:learning_curve",
    "ablation": "sumcomp.evaluation.compression_experiments:ablation",
    "parser": "sumcomp.evaluation.parsing:evaluate_parser",
    "entailment": "sumcomp.evaluation.entailment:evaluate_entailment",
}


def evaluate(cfg: DictConfig, folder: Path) -> Scores:
    return run_task(TASKS, cfg, folder)


@hydra.main(str(CONFIGS), "evaluate", version_base="1.3")
def main(cfg: DictConfig) -> None:
    run_command(TASKS, cfg)


if __name__ == "__main__":
    main()
