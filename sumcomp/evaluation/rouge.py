"""ROUGE-1 and ROUGE-2 recall by rouge-score: stemmed, stop words kept, pooled over references."""

from collections.abc import Sequence
from functools import cache
from importlib.metadata import version

from rouge_score import rouge_scorer, tokenizers

NAMES = ("ROUGE-1", "ROUGE-2")


class _Tokenizer(tokenizers.Tokenizer):
    """The library's own, remembering each word: its stemmer is most of the time."""

    def __init__(self) -> None:
        self._word = cache(tokenizers.DefaultTokenizer(use_stemmer=True).tokenize)

    def tokenize(self, text: str) -> list[str]:
        return [token for word in text.split() for token in self._word(word)]


_TOKENIZER = _Tokenizer()
_SCORER = rouge_scorer.RougeScorer(["rouge1", "rouge2"], tokenizer=_TOKENIZER)


def first_words(text: str, words: int) -> str:
    return " ".join(text.split()[:words])


def rouge(summary: str, references: Sequence[str], words: int) -> tuple[float, float]:
    """In percent, with the summary and each reference cut to `words`."""
    summary = first_words(summary, words)
    found, wanted = [0.0, 0.0], [0, 0]
    for reference in (first_words(each, words) for each in references):
        size = len(_TOKENIZER.tokenize(reference))
        for order, score in enumerate(_SCORER.score(reference, summary).values()):
            found[order] += score.recall * max(size - order, 0)
            wanted[order] += max(size - order, 0)
    return 100 * found[0] / max(wanted[0], 1), 100 * found[1] / max(wanted[1], 1)


def signature() -> str:
    return (
        f"ROUGE recall by rouge-score {version('rouge-score')}: Porter-stemmed, stop words kept, "
        "summary and references cut to the budget, counts pooled over references."
    )
