"""Token F1, bigram F1, BLEU and compression ratio, against one reference or several."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, partial
from importlib.metadata import version
from itertools import pairwise
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU

from sumcomp.evaluation.bootstrap import (
    RESAMPLES,
    Comparison,
    Estimate,
    Statistic,
    estimate,
    paired_test,
)
from sumcomp.training.pairs import Pair

_TOKEN = re.compile(r"\w+|[^\w\s]")
HEADINGS = {"token_f1": "Token F1", "bigram_f1": "Bigram F1", "bleu": "BLEU", "ratio": "Ratio"}


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFC", text).lower())


def _f1(output: Sequence[Any], reference: Sequence[Any]) -> float:
    shared = (Counter(output) & Counter(reference)).total()
    return 2 * shared / (len(output) + len(reference)) if shared else 0.0


def token_f1(output: str, references: Sequence[str]) -> float:
    words = tokens(output)
    return sum(_f1(words, tokens(reference)) for reference in references) / len(references)


def bigram_f1(output: str, references: Sequence[str]) -> float:
    bigrams, *others = (list(pairwise(tokens(text))) for text in [output, *references])
    return sum(_f1(bigrams, other) for other in others) / len(others)


def compression_ratio(output: str, source: str) -> float:
    return len(tokens(output)) / len(tokens(source))


def reference_ratio(pairs: Sequence[Pair]) -> float:
    each = (
        np.mean([compression_ratio(t, pair.source) for t in pair.compressions]) for pair in pairs
    )
    return float(sum(each) / len(pairs))


def _bleu(sentences: int, means: np.ndarray) -> float:
    counts = (means * sentences).round().astype(int).tolist()
    return BLEU.compute_bleu(counts[2:6], counts[6:], counts[0], counts[1]).score / 100


class Scored:
    """One system's outputs on a list of pairs. Every score runs from 0 to 1, BLEU included."""

    def __init__(self, outputs: Sequence[str], pairs: Sequence[Pair]) -> None:
        self.outputs, self.pairs = outputs, pairs

    @cached_property
    def rows(self) -> dict[str, tuple[np.ndarray, Statistic]]:
        bleu = BLEU(lowercase=True, force=True, effective_order=True)
        counts, scores = [], []
        for output, pair in zip(self.outputs, self.pairs, strict=True):
            found = bleu.sentence_score(output, pair.compressions)
            counts.append([found.sys_len, found.ref_len, *found.counts, *found.totals])
            overlaps = [metric(output, pair.compressions) for metric in (token_f1, bigram_f1)]
            scores.append([*overlaps, compression_ratio(output, pair.source)])
        unigrams, bigrams, ratios = np.array(scores).T
        corpus_bleu = np.array(counts), partial(_bleu, len(counts))
        columns: list[tuple[np.ndarray, Statistic]]
        columns = [(unigrams, float), (bigrams, float), corpus_bleu, (ratios, float)]
        return dict(zip(HEADINGS, columns, strict=True))

    def values(self) -> dict[str, float]:
        return {name: score(rows.mean(axis=0)) for name, (rows, score) in self.rows.items()}

    def estimates(self, resamples: int = RESAMPLES, seed: int = 0) -> dict[str, Estimate]:
        """Keyed by the metrics' headings, ready to be a row of a table."""
        return {HEADINGS[name]: estimate(*self.rows[name], resamples, seed) for name in HEADINGS}

    def against(
        self, baseline: "Scored", resamples: int = RESAMPLES, seed: int = 0
    ) -> dict[str, Comparison]:
        return {
            HEADINGS[name]: paired_test(rows, baseline.rows[name][0], score, resamples, seed)
            for name, (rows, score) in self.rows.items()
        }


def signature(resamples: int, seed: int) -> str:
    return (
        f"BLEU: sacrebleu {version('sacrebleu')}, lower case, tok 13a, no smoothing. "
        f"95% intervals from {resamples} resamples, seed {seed}."
    )
