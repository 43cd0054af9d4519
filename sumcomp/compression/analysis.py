"""One parsed and scored sentence, ready to be cut in any way."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from sumcomp.compression.cut import Cut
from sumcomp.compression.decoder import Decoder, TangledConstraintsError, by_alpha, untangled
from sumcomp.compression.forest import Forest
from sumcomp.compression.guards import Guards

Bonus = Sequence[float] | np.ndarray | None


@dataclass
class Settings:
    """How a rewrite model scores cuts and chooses a length."""

    local: bool = True  # normalised node by node, not over the tree
    dense: bool = False  # reads the encoder's features
    alpha: float = 0.0  # chooses the length when there are no dense features
    overlap_weight: float = 0.0  # rewards each kept word's keep probability
    length_shift: float = 0.0  # added to the logits when the length is chosen for expected F1


class Analysis:
    def __init__(
        self,
        forest: Forest,
        scores: np.ndarray,
        logits: np.ndarray,
        settings: Settings,
        guards: Guards,
    ) -> None:
        self.tree = forest.tree
        self.keep_probability = _sigmoid(logits)
        self._forest, self._scores, self._logits = forest, scores, logits
        self._settings, self._guards = settings, guards
        self._decoder = Decoder(forest, scores, guards.meaning + guards.grammar)

    def terse(self) -> "Analysis":
        """The same sentence, free to lose articles and the like, for a very tight budget."""
        guards = Guards(self._guards.meaning, [])
        return Analysis(self._forest, self._scores, self._logits, self._settings, guards)

    def _bonus(self, bonus: Bonus) -> np.ndarray:
        own = self._settings.overlap_weight * (self.keep_probability - 0.5)
        return own if bonus is None else own + bonus

    def cuts(
        self, costs: Sequence[int] | None = None, bonus: Bonus = None, keep: Iterable[int] = ()
    ) -> list[Cut]:
        """The best cut at each cost, cheapest first. The last is the whole sentence."""
        keep, words, gains = tuple(keep), self.tree.words, self._bonus(bonus)
        while True:
            try:
                cuts = self._decoder.cuts(costs, gains, keep)
                break
            except TangledConstraintsError:
                constraints = untangled(self._decoder.constraints, len(words))
                self._decoder = Decoder(self._forest, self._scores, constraints)
        if len(cuts[-1].kept) < len(words):  # it saved only free punctuation
            cuts[-1] = cuts[-1]._replace(kept=tuple(range(len(words))))
        while len(cuts) > 1 and not any(map(str.isalnum, "".join(words[i] for i in cuts[0].kept))):
            del cuts[0]
        return cuts

    def best(
        self,
        count: int,
        costs: Sequence[int] | None = None,
        bonus: Bonus = None,
        keep: Iterable[int] = (),
        *,
        least: int = 0,
        most: float = float("inf"),
    ) -> list[Cut]:
        """The `count` best cuts that cost from `least` to `most`, best first."""
        self.cuts(costs)  # settles which constraints the decoder can carry
        return self._decoder.best(count, costs, self._bonus(bonus), keep, least=least, most=most)

    def natural(self, cuts: Sequence[Cut]) -> Cut:
        """The cut for no given length: with dense features, that of the best expected F1."""
        if not self._settings.dense:
            return by_alpha(cuts, self._settings.alpha)
        chances = _sigmoid(self._logits + self._settings.length_shift).tolist()
        expected = sum(chances)
        return max(cuts, key=lambda c: sum([chances[i] for i in c.kept]) / (len(c.kept) + expected))


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits.astype(np.float64))
