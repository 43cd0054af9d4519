"""The three experiments of Unno et al. 2006, and the ablation of the default model."""

import logging
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from omegaconf import DictConfig

from sumcomp.compression.compressor import RewriteScorer
from sumcomp.compression.decoder import by_alpha
from sumcomp.evaluation.compression import describe
from sumcomp.evaluation.metrics import HEADINGS, Scored, reference_ratio, signature
from sumcomp.evaluation.reporting import draw_bars, plot, write_table
from sumcomp.training.cutting import Cutter
from sumcomp.training.pairs import Pair
from sumcomp.training.rewrites import open_parses, train_model
from sumcomp.training.splits import load_splits

log = logging.getLogger(__name__)

QUALITIES = ("token_f1", "bigram_f1", "bleu")
LABELS = {
    "noisy_channel": "Noisy channel",
    "maxent_top_down": "Maxent, top-down",
    "maxent_bottom_up": "Maxent, bottom-up",
    "paper_features": "The paper's features",
    "dense_features": "With dense features",
    "whole_tree": "With whole-tree normalisation",
}


class Experiment:
    """Trains the config's `systems` on its data, and scores them on its split."""

    def __init__(self, cfg: DictConfig, folder: Path) -> None:
        self.cfg, self.folder = cfg, folder
        splits = load_splits(cfg.data)
        self.train, self.dev, self.test = map(splits.part, ("train", "dev", cfg.split))
        self.parses = open_parses(cfg, cfg.device)
        self.bootstrap = cfg.resamples, cfg.seed
        self.title = f"{cfg.data.name}/{cfg.split}"

    def models(self, size: int | None = None) -> Iterator[tuple[str, RewriteScorer]]:
        """Each system's label and model. Smaller training sets lie within larger ones."""
        train = self.train
        if size is not None and size < len(train):
            train = random.Random(self.cfg.trainer.seed).sample(train, len(train))[:size]
        for name, options in self.cfg.systems.items():
            log.info("training %s on %d pairs", name, len(train))
            with TemporaryDirectory() as scratch:
                model, _ = train_model(
                    train, self.dev, self.parses, options, self.cfg.trainer, Path(scratch)
                )
            yield LABELS.get(name, name), model

    def scored(
        self, model: RewriteScorer, pairs: Sequence[Pair], length: str, guards: bool
    ) -> Scored:
        return Scored(Cutter(model, self.parses, pairs, guards).outputs(length), pairs)

    def write(self, name: str, rows: Sequence[dict[str, Any]], note: str = "") -> None:
        about = describe(self.cfg, self.cfg.split, self.test)
        write_table(self.folder, name, rows, note=about + note + signature(*self.bootstrap))


def length_given(cfg: DictConfig, folder: Path) -> dict[str, float]:
    run = Experiment(cfg, folder)
    systems = {
        label: run.scored(model, run.test, "reference", cfg.guards) for label, model in run.models()
    }
    estimates = {label: scored.estimates(*run.bootstrap) for label, scored in systems.items()}
    rows: list[dict[str, Any]] = [{"System": label, **row} for label, row in estimates.items()]
    run.write("length_given", rows)
    labels = list(systems)
    tests = [
        {"System": label, "Baseline": baseline, "Metric": metric, "Difference": gap, "p": p}
        for place, label in enumerate(labels)
        for baseline in labels[:place]
        for metric, (gap, p) in systems[label].against(systems[baseline], *run.bootstrap).items()
        if metric != HEADINGS["ratio"]
    ]
    if tests:
        run.write("paired_tests", tests)
    with plot(folder / "length_given.png", f"{run.title}, length given", 3, 3.2) as panels:
        for axes, metric in zip(panels, QUALITIES, strict=True):
            draw_bars(axes, {label: row[HEADINGS[metric]] for label, row in estimates.items()})
            axes.set(title=HEADINGS[metric], ylim=(0, 1))
    return {label: row["Token F1"].value for label, row in estimates.items()}


def alpha_sweep(cfg: DictConfig, folder: Path) -> dict[str, float]:
    run = Experiment(cfg, folder)
    curves: dict[str, list[dict[str, float]]] = {}
    tuned: list[dict[str, Any]] = []
    for label, model in run.models():
        cutter = Cutter(model, run.parses, run.test, cfg.guards)
        cuts = list(map(cutter.cuts, cutter.analyses()))
        chosen, *swept = (
            Scored([cutter.text(i, by_alpha(c, alpha).kept) for i, c in enumerate(cuts)], run.test)
            for alpha in [model.settings.alpha, *cfg.alphas]
        )
        curves[label] = [scored.values() for scored in swept]
        alpha = model.settings.alpha
        tuned.append({"System": label, "Alpha": alpha, **chosen.estimates(*run.bootstrap)})
    rows = [
        {"System": label, "Alpha": alpha, **{HEADINGS[name]: point[name] for name in HEADINGS}}
        for label, curve in curves.items()
        for alpha, point in zip(cfg.alphas, curve, strict=True)
    ]
    run.write("alpha_sweep", rows)
    run.write("alpha_tuned", tuned, "Alpha is tuned on dev. ")
    with plot(folder / "alpha_sweep.png", f"{run.title}, α swept", 3, 3.4) as panels:
        for axes, metric in zip(panels, QUALITIES, strict=True):
            for label, curve in curves.items():
                axes.plot(*np.array(sorted((p["ratio"], p[metric]) for p in curve)).T, label=label)
            wanted = reference_ratio(run.test)
            axes.axvline(wanted, color="grey", linestyle=":", label="References' ratio")
            axes.set(title=HEADINGS[metric], xlabel="Compression ratio", xlim=(0, 1), ylim=(0, 1))
    return {row["System"]: row["Token F1"].value for row in tuned}


def learning_curve(cfg: DictConfig, folder: Path) -> dict[str, float]:
    run = Experiment(cfg, folder)
    sizes = [*sorted(size for size in cfg.sizes if size < len(run.train)), len(run.train)]
    rows: list[dict[str, Any]] = []
    for size in sizes:
        for label, model in run.models(size):
            scored = run.scored(model, run.test, "reference", cfg.guards)
            rows.append({"System": label, "Pairs": size, **scored.estimates(*run.bootstrap)})
    run.write("learning_curve", rows)
    title = f"{run.title}, length given, by the size of the training set"
    with plot(folder / "learning_curve.png", title, 3, 3.4) as panels:
        for axes, metric in zip(panels, QUALITIES, strict=True):
            for label in dict.fromkeys(row["System"] for row in rows):
                curve = [row[HEADINGS[metric]] for row in rows if row["System"] == label]
                values, lows, highs = zip(*curve, strict=True)
                (line,) = axes.plot(sizes, values, label=label)
                axes.fill_between(sizes, lows, highs, color=line.get_color(), alpha=0.15, lw=0)
            axes.set(title=HEADINGS[metric], xlabel="Training pairs (log scale)", xscale="log")
            ticks = sizes[::2]
            axes.set_xticks(ticks, map(str, ticks))
            axes.minorticks_off()
    return {f"{row['System']}, {row['Pairs']}": row["Token F1"].value for row in rows}


def ablation(cfg: DictConfig, folder: Path) -> dict[str, float]:
    """Each row adds one thing to the row above; the last adds the guards."""
    run = Experiment(cfg, folder)
    unseen = load_splits(cfg.unseen).part("all")
    steps = [(label, model, False) for label, model in run.models()]
    steps.append(("With guards", steps[-1][1], True))
    tasks = {
        f"{run.title}, natural length": (run.test, "natural"),
        f"{cfg.unseen.name}/all, length given": (unseen, "reference"),
    }
    estimates = {
        column: {
            label: run.scored(model, *task, guards).estimates(*run.bootstrap)["Token F1"]
            for label, model, guards in steps
        }
        for column, task in tasks.items()
    }
    rows = [
        {"Model": label, **{column: estimates[column][label] for column in tasks}}
        for label, _, _ in steps
    ]
    run.write("ablation", rows, "Token F1; each row adds to the one above. ")
    with plot(folder / "ablation.png", "Token F1, a step at a time", 2, 5.0) as panels:
        for axes, (column, bars) in zip(panels, estimates.items(), strict=True):
            draw_bars(axes, bars)
            axes.set(title=column, ylim=(0, 1))
    return {label: score.value for label, score in next(iter(estimates.values())).items()}
