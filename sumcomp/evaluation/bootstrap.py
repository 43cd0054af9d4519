"""Bootstrap intervals and the paired test (Koehn 2004).

`rows` holds one number, or one row of counts, for each test item. `statistic` turns their mean
over the items into the score, so a corpus-level score such as BLEU is resampled correctly.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sumcomp.errors import SumcompError

Statistic = Callable[[Any], float]
RESAMPLES = 1000


class Estimate(NamedTuple):
    """A score with its 95% percentile interval."""

    value: float
    low: float
    high: float


class Comparison(NamedTuple):
    difference: Estimate
    p_value: float  # two-sided, against the hypothesis of no difference


def _resampled(
    rows: ArrayLike, statistic: Statistic, resamples: int, seed: int
) -> tuple[float, np.ndarray]:
    table, generator = np.asarray(rows, dtype=float), np.random.default_rng(seed)
    if not len(table) or resamples < 1:
        raise SumcompError("the bootstrap needs at least one item and one resample")
    draws = (generator.integers(len(table), size=len(table)) for _ in range(resamples))
    samples = [statistic(table[draw].mean(axis=0)) for draw in draws]
    return float(statistic(table.mean(axis=0))), np.array(samples)


def _interval(value: float, samples: np.ndarray) -> Estimate:
    return Estimate(value, *np.percentile(samples, [2.5, 97.5]).tolist())


def estimate(
    rows: ArrayLike, statistic: Statistic = float, resamples: int = RESAMPLES, seed: int = 0
) -> Estimate:
    return _interval(*_resampled(rows, statistic, resamples, seed))


def paired_test(
    rows: ArrayLike,
    baseline_rows: ArrayLike,
    statistic: Statistic = float,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Comparison:
    """The first system's score less the baseline's. Both are resampled on the same items."""
    if np.shape(rows) != np.shape(baseline_rows):
        raise SumcompError("a paired test needs both systems' scores on the same items")
    value, samples = _resampled(rows, statistic, resamples, seed)
    baseline, baseline_samples = _resampled(baseline_rows, statistic, resamples, seed)
    difference, differences = value - baseline, samples - baseline_samples
    as_extreme = int((abs(differences - difference) >= abs(difference)).sum())
    return Comparison(_interval(difference, differences), (as_extreme + 1) / (resamples + 1))
