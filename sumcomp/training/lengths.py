"""Tune on dev pairs the settings that choose a cut once it is scored."""

import logging
from collections.abc import Sequence
from functools import cache

import numpy as np

from sumcomp.compression.analysis import Analysis
from sumcomp.compression.compressor import RewriteScorer
from sumcomp.evaluation.metrics import compression_ratio, reference_ratio, token_f1
from sumcomp.training.cutting import Cutter
from sumcomp.training.pairs import Pair
from sumcomp.training.parses import Parses

log = logging.getLogger(__name__)

MAX_TUNING_PAIRS = 2000
OVERLAP_WEIGHTS = [0.0, 1.0, 3.0, 8.0]
ALPHAS = np.concatenate([np.arange(-8, -2, 0.5), np.arange(-2, 1, 0.05), np.arange(1, 6.1, 0.25)])
LENGTH_SHIFTS = np.concatenate(
    [np.arange(-8, -2, 0.5), np.arange(-2, 2, 0.2), np.arange(2, 10, 0.4)]
)


def tune(
    model: RewriteScorer, parses: Parses, pairs: Sequence[Pair], tolerance: float
) -> dict[str, float]:
    """Set the model's settings for the best token F1 at about the references' ratio.

    F1 alone would favour long output: where people keep 70%, a plain copy scores over 0.8.
    """
    settings, pairs = model.settings, pairs[:MAX_TUNING_PAIRS]
    cutter, wanted = Cutter(model, parses, pairs), reference_ratio(pairs)
    analyses = list(cutter.analyses())

    @cache
    def measure(place: int, kept: tuple[int, ...]) -> tuple[float, float]:
        text, pair = cutter.text(place, kept), pairs[place]
        return token_f1(text, pair.compressions), compression_ratio(text, pair.source)

    name, grid = ("length_shift", LENGTH_SHIFTS) if settings.dense else ("alpha", ALPHAS)
    trials = []
    for weight in OVERLAP_WEIGHTS if settings.dense else [0.0]:
        settings.overlap_weight = weight
        cuts = list(map(cutter.cuts, analyses))
        for value in grid.round(2).tolist():
            setattr(settings, name, value)
            chosen = map(Analysis.natural, analyses, cuts)
            f1, ratio = np.mean([measure(i, cut.kept) for i, cut in enumerate(chosen)], axis=0)
            trials.append(
                (-max(tolerance, abs(ratio - wanted)), f1, -abs(value), weight, value, ratio)
            )
    _, f1, _, settings.overlap_weight, value, ratio = max(trials)
    setattr(settings, name, value)
    log.info("tuned on dev: %s; the references' ratio is %.3f", settings, wanted)
    return {"dev_token_f1": float(f1), "dev_ratio": float(ratio)}
