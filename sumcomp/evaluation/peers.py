"""Other systems' rankings of sentences: sumy's summarisers and BM25."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from sumcomp.text.extras import require

SUMY = {"LexRank": "lex_rank", "TextRank": "text_rank", "LSA": "lsa", "SumBasic": "sum_basic"}


def _sumy(module: str) -> Any:
    return require(f"sumy.{module}", "peers", "a comparison with sumy")


@cache
def sumy_tokenizer() -> Any:
    """sumy's own, but for Punkt's trained parameters, which would have to be downloaded."""
    from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer

    class Offline(_sumy("nlp.tokenizers").Tokenizer):  # type: ignore[misc]
        SPECIAL_SENTENCE_TOKENIZERS = {"english": PunktSentenceTokenizer()}
        SPECIAL_WORD_TOKENIZERS = {"english": NLTKWordTokenizer()}

    return Offline("english")


@cache
def sumy_summarizer(name: str) -> Any:
    """With a stemmer and stop words, as in sumy's README."""
    stemmer = _sumy("nlp.stemmers").Stemmer("english")
    kind = SUMY[name].title().replace("_", "")
    summarizer = getattr(_sumy(f"summarizers.{SUMY[name]}"), f"{kind}Summarizer")(stemmer)
    summarizer.stop_words = _sumy("utils").get_stop_words("english")
    return summarizer


def sumy_ranking(name: str, document: Any) -> list[int]:
    """The indices of a sumy document's sentences, best first."""
    order: list[int] = []

    def take_all(rated: list[Any]) -> list[Any]:
        order.extend(each.order for each in rated)
        return rated

    sumy_summarizer(name)(document, take_all)
    return order


def sumy_document(sentences: Sequence[str]) -> Any:
    dom = _sumy("models.dom")
    split = [dom.Sentence(text, sumy_tokenizer()) for text in sentences]
    return dom.ObjectDocumentModel([dom.Paragraph(split)])


def bm25_ranking(sentences: Sequence[str], query: str) -> list[int]:
    """Okapi BM25 over lower-cased words, with the sentences as the collection."""
    *texts, asked = (re.findall(r"\w+", text.lower()) for text in [*sentences, query])
    scores = (
        require("rank_bm25", "peers", "a comparison with BM25").BM25Okapi(texts).get_scores(asked)
    )
    return np.argsort(-scores, kind="stable").tolist()
