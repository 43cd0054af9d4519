"""Japanese sentences and words, by SudachiPy."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any

from sumcomp.text.extras import require
from sumcomp.text.model import Span

# A stop inside 「」 or brackets does not end the sentence. The bound keeps within Sudachi's limit.
_SENTENCE = re.compile(
    r"(?=\S)(?:「[^「」]{0,200}」|[（(][^（()）]{0,100}[)）]|[^。！？!?．]|．(?=\d)){0,400}"
    r"[。！？!?．]*[」』）)]*"
)
_LINE_BREAK = re.compile(r"[ \t]*[\r\n]\s*")
_local = threading.local()  # a Sudachi tokenizer cannot be shared between threads


@cache
def _dictionary() -> Any:
    require("sudachidict_core", "ja", "Japanese text")
    return require("sudachipy", "ja", "Japanese text").Dictionary()


def morphemes(text: str) -> Any:
    """Sudachi's analysis of one sentence: surfaces, parts of speech and dictionary forms."""
    if not hasattr(_local, "tokenizer"):
        _local.tokenizer = _dictionary().tokenizer()
    return _local.tokenizer.tokenize(text)


def unwrap(text: str) -> str:
    """Join wrapped lines, adding a space only between two Latin words."""

    def joint(match: re.Match[str]) -> str:
        around = text[match.start() - 1 : match.start()] + text[match.end() : match.end() + 1]
        return " " if around.isascii() and around.isalpha() else ""

    return _LINE_BREAK.sub(joint, text)


def split_japanese(text: str, start: int, end: int) -> Iterator[tuple[list[str], list[Span]]]:
    """The words and offsets of each sentence in text[start:end]."""
    # Lines wrap in the middle of words, so the analysis runs on the text without its line breaks.
    places = [place for place in range(start, end) if text[place] not in "\r\n"]
    joined = "".join([text[place] for place in places])
    for match in _SENTENCE.finditer(joined):
        words, offsets = [], []
        for morpheme in morphemes(match[0]):
            left, right = match.start() + morpheme.begin(), match.start() + morpheme.end()
            if joined[left:right].strip():
                words.append(unicodedata.normalize("NFC", joined[left:right]))
                offsets.append((places[left], places[right - 1] + 1))
        if words:
            yield words, offsets
