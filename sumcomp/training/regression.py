"""Log-linear models of a few named features, fitted by Newton's method."""

from collections.abc import Callable, Sequence

import numpy as np

from sumcomp.extraction.weights import Features, sigmoid

RIDGE = 1e-4  # against a loss whose examples' importance sums to 1
Derivatives = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


def fit_logistic(
    examples: Sequence[Features], labels: Sequence[np.ndarray], importance: Sequence[float]
) -> dict[str, float]:
    """Each example is many rows, with labels from 0 to 1; `importance` applies to all of them."""
    table, truth = _stacked(examples), np.concatenate(labels)
    weight = np.repeat(importance, list(map(len, labels)))
    weight = weight / max((weight * truth).sum(), 1e-9)

    def derivatives(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chance = sigmoid(table @ values)
        spread = weight * chance * (1 - chance)
        return table.T @ (weight * (chance - truth)), (table.T * spread) @ table

    return _minimise(list(examples[0]), derivatives)


def fit_softmax(examples: Sequence[Features], labels: Sequence[np.ndarray]) -> dict[str, float]:
    """Each example is one choice among its rows, and its labels sum to 1."""
    table, truth = _stacked(examples), np.concatenate(labels)
    sizes = list(map(len, labels))
    starts, example = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)

    def derivatives(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scores = table @ values
        chance = np.exp(scores - np.maximum.reduceat(scores, starts)[example])
        chance /= np.add.reduceat(chance, starts)[example]
        centred = table - np.add.reduceat(table * chance[:, None], starts)[example]
        return table.T @ (chance - truth) / len(sizes), (centred.T * chance) @ centred / len(sizes)

    return _minimise(list(examples[0]), derivatives)


def _stacked(examples: Sequence[Features]) -> np.ndarray:
    return np.concatenate([np.column_stack(list(features.values())) for features in examples])


def _minimise(names: list[str], derivatives: Derivatives) -> dict[str, float]:
    values = np.zeros(len(names))
    for _ in range(100):
        gradient, hessian = derivatives(values)
        step = np.linalg.solve(hessian + RIDGE * np.eye(len(names)), gradient + RIDGE * values)
        values -= step / max(1, abs(step).max() / 2)  # a full step far from the optimum can diverge
        if abs(step).max() < 1e-4:
            break
    return dict(zip(names, np.round(values, 4).tolist(), strict=True))
