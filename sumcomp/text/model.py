"""Documents, and sentences that point into them."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

Span = tuple[int, int]
Kind = Literal["prose", "heading", "item", "verbatim"]


@dataclass(frozen=True)
class Document:
    """One source. Every offset in sumcomp indexes its `text`, which is never altered."""

    id: str
    text: str
    title: str | None = None
    date: str | None = None  # ISO 8601, so that dates sort as strings


@dataclass(eq=False, slots=True)
class Sentence:
    """A run of tokens. English tokens follow the Penn Treebank, with hyphenated words whole."""

    document: Document
    index: int  # among the document's sentences
    words: list[str]  # token texts, normalised for the models
    offsets: list[Span]  # of each token in document.text
    paragraph: int = 0
    kind: Kind = "prose"  # "verbatim" (code, tables) is kept whole or dropped
    language: str = "en"  # "en", "ja" or "other"
    pretokenised: bool = False  # the source has spaces around its punctuation
    siblings: range = range(0)  # the indices of its paragraph's sentences, its own included
    markup: tuple[str, str] = ("", "")  # Markdown before and after its paragraph: "## ", "- "
    marks: Any = field(default=None, init=False, repr=False)  # cache of punctuation.marks_of

    @property
    def span(self) -> Span:
        return self.offsets[0][0], self.offsets[-1][1]

    @property
    def is_cuttable(self) -> bool:
        """Code, tables and other languages are kept whole or dropped."""
        return self.language == "en" and self.kind != "verbatim"

    @property
    def text(self) -> str:
        start, end = self.span
        return self.document.text[start:end]


class Choice(NamedTuple):
    """A sentence that goes into the output, and what is kept of it."""

    sentence: Sentence
    kept: tuple[int, ...]  # token indices, ascending
    score: float
    agreeing: tuple[str, ...] = ()  # ids of the other documents that say the same
    patterns: tuple[str, ...] = ()  # the patterns that earned its place


class Excerpt(NamedTuple):
    """A cut as written text, with one span for each unbroken run of source text."""

    text: str
    spans: list[Span]
