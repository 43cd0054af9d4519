import numpy as np
from forests import random_tree

from sumcomp import jit
from sumcomp.compression.decoder import Decoder
from sumcomp.compression.forest import Forest
from sumcomp.syntax.chart import best_spans


def test_interpreted_and_compiled_loops_give_the_same_bits(monkeypatch):
    def run():
        rng = np.random.default_rng(0)
        forest = Forest(random_tree(rng, 14))
        decoder = Decoder(forest, rng.normal(size=len(forest.edges)), [((1, 9), (4, 12))])
        return decoder.cuts(), best_spans(rng.normal(size=(9, 9)).astype(np.float32)).tolist()

    monkeypatch.setattr(jit, "PATIENCE_SECONDS", float("inf"))
    interpreted = run()
    monkeypatch.setattr(jit, "PATIENCE_SECONDS", 0.0)
    assert run() == interpreted
