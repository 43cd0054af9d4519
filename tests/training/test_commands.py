"""train.py and evaluate.py as processes, and their configs."""

import json
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest
from omegaconf import OmegaConf
from toy_corpus import QUICK, config, toy_pairs

from sumcomp.evaluation import main as evaluation
from sumcomp.resources import CONFIGS
from sumcomp.training import main as training

ROOT = Path(__file__).parents[2]
CHOICES = [
    f"{'' if path.parent.name in ('data', 'model', 'trainer', 'experiment') else '+'}"
    f"{path.parent.name}={path.stem}"
    for path in sorted(CONFIGS.glob("*/*.yaml"))
]


def command(folder, script, *arguments):
    line = [sys.executable, str(ROOT / script), *arguments]
    return subprocess.run(line, cwd=folder, capture_output=True, text=True, timeout=600)


@pytest.mark.parametrize("choice", CHOICES)
def test_every_config_composes_and_names_a_task(choice):
    cfg, tasks = config("train", choice), training.TASKS
    if cfg.task not in tasks:
        cfg, tasks = config("evaluate", choice), evaluation.TASKS
    OmegaConf.to_container(cfg, resolve=True)
    assert callable(resolve_name(tasks[cfg.task]))


def test_multirun_trains_on_a_users_table_through_a_launcher_plugin(tmp_path):
    pytest.importorskip("hydra_plugins.hydra_joblib_launcher", reason="needs hydra-joblib-launcher")
    (tmp_path / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in toy_pairs(40)))
    sweep = ["hydra/launcher=joblib", "hydra.launcher.n_jobs=2", "hydra.sweep.dir=sweep"]
    data = ["data=pairs", "data.path=pairs.tsv", "cache=cache"]
    done = command(tmp_path, "train.py", "-m", *sweep, *data, *QUICK, "model=maxent,dense")
    assert done.returncode == 0, done.stderr
    assert "32 / 4 / 4 pairs" in done.stderr
    saved = [json.loads((tmp_path / f"sweep/{job}/rewrites.json").read_text()) for job in (0, 1)]
    assert [each["settings"]["dense"] for each in saved] == [False, True]
    assert {path.name for path in tmp_path.iterdir()} == {"pairs.tsv", "sweep", "cache"}


def test_a_failure_is_one_line_on_stderr(tmp_path):
    done = command(tmp_path, "evaluate.py", "data=ziff_davis")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert done.stderr.startswith("error: data=ziff_davis needs a path.")
