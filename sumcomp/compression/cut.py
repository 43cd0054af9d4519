"""What the decoder returns."""

from typing import NamedTuple


class Cut(NamedTuple):
    """One compression of a sentence."""

    cost: int  # the sum of the kept tokens' costs
    score: float  # the model's score, bonuses included
    kept: tuple[int, ...]  # token indices, ascending
