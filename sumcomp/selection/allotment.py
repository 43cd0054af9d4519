"""Give each of many sentences one of its lengths, so that the total fits."""

import heapq
from collections.abc import Sequence

import numpy as np

WELL_USED = 0.92  # the share of the budget from which only a real gain earns more of it


def allot(
    costs: Sequence[Sequence[int]], values: Sequence[Sequence[float]], limit: int, eagerness: float
) -> list[int]:
    """An option for each row. Rows are cheapest first, and their first options must fit.

    One price for length is found by bisection, which is optimal but for what it leaves unspent.
    That goes to the best upgrades: any at first, then those that lose under `eagerness` a unit.
    """
    widest = max(map(len, costs))
    filled = np.arange(widest) < np.array(list(map(len, costs)))[:, None]
    prices, worth = np.zeros(filled.shape), np.full(filled.shape, -np.inf)
    prices[filled], worth[filled] = np.concatenate(costs), np.concatenate(values)
    rows, chosen = np.arange(len(costs)), np.zeros(len(costs), dtype=int)
    if len(costs) == 1:
        fitting = prices[0] <= limit
        full = fitting & (prices[0] >= min(WELL_USED * limit, prices[0, fitting].max()))
        return [int(np.where(full, worth[0] + eagerness * prices[0], -np.inf).argmax())]
    low, high = -12.0, 12.0  # the price is their sinh, which spans every useful one
    for _ in range(17):
        middle = (low + high) / 2
        trial = (worth - np.sinh(middle) * prices).argmax(axis=1)
        if prices[rows, trial].sum() <= limit:
            high, chosen = middle, trial
        else:
            low = middle
    options, left = chosen.tolist(), limit - int(prices[rows, chosen].sum())

    def upgrade(row: int) -> tuple[float, int, int]:
        cost, value, now = costs[row], values[row], options[row]
        return min(
            (
                ((value[now] - value[option]) / (cost[option] - cost[now]), row, option)
                for option in range(now + 1, len(cost))
                if 0 < cost[option] - cost[now] <= left
            ),
            default=(np.inf, row, now),
        )

    queue = sorted(map(upgrade, range(len(costs)))) if left else []
    while left and queue and queue[0][0] < np.inf:
        loss, row, option = queue[0]
        if (extra := costs[row][option] - costs[row][options[row]]) <= left:
            if left <= (1 - WELL_USED) * limit and loss > max(eagerness, -np.sinh(low)):
                break
            options[row], left = option, left - extra
        heapq.heapreplace(queue, upgrade(row))
    return options
