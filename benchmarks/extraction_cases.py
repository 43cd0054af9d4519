"""The peers of summarisation, of the kernel and of the miner."""

from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.case import Case, Corpus
from sumcomp.extraction.kernel import esk
from sumcomp.extraction.prefixspan import mine
from sumcomp.extraction.sequences import encode
from sumcomp.extraction.terms import terms_of
from sumcomp.text.extras import require

SENTENCES = 1_000
MIN_SUPPORT = 2
LONGEST_PATTERN = 3


def lexrank_summarizer() -> Callable[[list[str], int], str]:
    """sumy's LexRank from raw text, with sumy's own splitting."""
    from sumcomp.evaluation.peers import sumy_ranking, sumy_tokenizer

    parser = require("sumy.parsers.plaintext", "peers", "the benchmark").PlaintextParser

    def summarise(texts: list[str], words: int) -> str:
        document = parser.from_string("\n\n".join(texts), sumy_tokenizer()).document
        ranked = (str(document.sentences[row]) for row in sumy_ranking("LexRank", document))
        return " ".join(" ".join(ranked).split()[:words])

    return summarise


def _stems(corpus: Corpus) -> list[list[int]]:
    """What the extractor works on: stems without stop words."""
    content = terms_of(corpus.sentences(SENTENCES)).content
    return [content[row].tolist() for row in np.flatnonzero(content.lengths).tolist()]


def kernel_case(corpus: Corpus) -> Case:
    """strkernels reads one byte as one symbol, so for it the words share 127 bytes; its time
    depends only on their number."""
    kernel = require("strkernels", "peers", "the benchmark").SubsequenceStringKernel
    peer = kernel(maxlen=3, ssk_lambda=0.7)

    def make_input() -> tuple[list[list[str]], list[str]]:
        words = [[word.lower() for word in each.words] for each in corpus.sentences(SENTENCES)]
        ids = encode(words)[0]
        return words, ["".join(map(chr, 1 + ids[row] % 127)) for row in range(len(ids))]

    return Case(
        f"ESK matrix of {corpus.scaled(SENTENCES):,} sentences, every token, d = 3",
        "API",
        "strkernels",
        10,
        make_input,
        lambda given: esk(given[0]),
        lambda given: peer(given[1], given[1]),
    )


def mining_case(corpus: Corpus) -> Case:
    miner = require("prefixspan", "peers", "the benchmark").PrefixSpan

    def ours(sentences: list[list[int]]) -> Any:
        sequences, items = encode(sentences)
        patterns = mine(sequences, MIN_SUPPORT, LONGEST_PATTERN)
        names = np.array(items)
        levels = zip(patterns.levels, patterns.words(), strict=True)
        return [(level.support, names[words]) for level, words in levels]

    def theirs(sentences: list[list[int]]) -> Any:
        search = miner(sentences)
        search.maxlen = LONGEST_PATTERN
        return search.frequent(MIN_SUPPORT)

    def check(levels: Any, expected: Any) -> None:
        found = [pair for s, w in levels for pair in zip(s.tolist(), w.tolist(), strict=True)]
        if sorted(found) != sorted(expected):
            raise AssertionError("the two miners found different patterns")

    size = corpus.scaled(SENTENCES)
    work = (
        f"Patterns of up to {LONGEST_PATTERN} stems in {MIN_SUPPORT} or more of {size:,} sentences"
    )
    return Case(work, "API", "prefixspan", 10, lambda: _stems(corpus), ours, theirs, check)
