"""Cut the sources of pairs with a rewrite model, straight from their parses."""

from collections.abc import Iterator, Sequence

from sumcomp.compression.analysis import Analysis
from sumcomp.compression.compressor import Compressor, RewriteScorer
from sumcomp.compression.cut import Cut
from sumcomp.compression.decoder import at_cost
from sumcomp.compression.noisy_channel import NoisyChannel
from sumcomp.errors import SumcompError
from sumcomp.text.cuts import realise
from sumcomp.training.pairs import Pair
from sumcomp.training.parses import Parses

BATCH_SENTENCES = 256


class Cutter:
    """Lengths are in tokens, punctuation included, as in the papers."""

    def __init__(
        self, model: RewriteScorer, parses: Parses, pairs: Sequence[Pair], guards: bool = False
    ) -> None:
        self._model, self._pairs, self._guards = model, pairs, guards
        self._compressor = Compressor(parses.parser, model)
        self._parsed = parses.read([pair.words for pair in pairs])
        self._sentences = [pair.sentence() for pair in pairs]

    def analyses(self, ratios: Sequence[float | None] | None = None) -> Iterator[Analysis]:
        ratios = ratios or [None] * len(self._pairs)
        for start in range(0, len(ratios), BATCH_SENTENCES):
            batch = slice(start, start + BATCH_SENTENCES)
            yield from self._compressor.analyse_parsed(
                self._parsed[batch], ratios[batch], guards=self._guards
            )

    def cuts(self, analysis: Analysis) -> list[Cut]:
        """The best cut at each length, with the model's exact scores."""
        if isinstance(self._model, NoisyChannel):
            return self._model.rescore(analysis.tree, analysis.cuts())
        return analysis.cuts()

    def text(self, place: int, kept: Sequence[int]) -> str:
        return realise(self._sentences[place], kept).text

    def outputs(self, length: str) -> list[str]:
        if length == "natural":
            cuts = [analysis.natural(self.cuts(analysis)) for analysis in self.analyses()]
        elif length == "reference":
            lengths = [pair.reference_length for pair in self._pairs]
            ratios = [min(1.0, pair.reference_length / len(pair.words)) for pair in self._pairs]
            cuts = list(map(self._at_length, self.analyses(ratios), lengths))
        else:
            raise SumcompError(f"length is natural or reference, not {length!r}")
        return [self.text(place, cut.kept) for place, cut in enumerate(cuts)]

    def _at_length(self, analysis: Analysis, length: int) -> Cut:
        """Where the guards allow nothing so short, the shortest cut that they do allow."""
        cuts = analysis.cuts()
        if self._guards and cuts[0].cost > length:
            analysis = analysis.terse()
            cuts = analysis.cuts()
        cut = at_cost(cuts, length) or cuts[0]
        if isinstance(self._model, NoisyChannel):
            rivals = analysis.best(self._model.rerank, least=cut.cost, most=cut.cost)
            cut = max(self._model.rescore(analysis.tree, [cut, *rivals]), key=lambda c: c.score)
        return cut
