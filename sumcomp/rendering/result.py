"""What `summarize` and `compress` return."""

from dataclasses import dataclass, field
from typing import Any

from sumcomp.errors import SumcompError
from sumcomp.text.model import Document, Kind, Span


@dataclass(frozen=True)
class ResultSentence:
    """One sentence of the output, and where it comes from."""

    document: str  # its id
    text: str
    spans: list[Span]  # offsets into the document's text, one for each unbroken run
    score: float
    source_span: Span  # the sentence before it was cut
    agreeing: tuple[str, ...] = ()  # the other documents that say the same
    patterns: tuple[str, ...] = ()  # the patterns that earned its place
    kind: Kind = "prose"
    surround: tuple[str, str] = field(default=("", ""), repr=False)  # spacing and block markers

    def to_dict(self) -> dict[str, Any]:
        row = {
            "document": self.document,
            "text": self.text,
            "spans": [list(span) for span in self.spans],
            "score": round(self.score, 4),
        }
        lists = {"agreeing": self.agreeing, "patterns": self.patterns}
        return row | {name: list(values) for name, values in lists.items() if values}


@dataclass(frozen=True)
class Result:
    """A summary or a compressed text. `text` is what the budget holds for."""

    text: str
    sentences: list[ResultSentence] = field(repr=False)
    documents: dict[str, Document] = field(repr=False)  # by id
    id: Any = None
    query: str | None = None
    notices: list[str] = field(default_factory=list)
    dropped: list[Span] = field(default_factory=list, repr=False)  # by `compress`, as a whole

    def __str__(self) -> str:
        return self.text

    def pieces(self, sentence: ResultSentence) -> list[tuple[str, bool]]:
        """The sentence as its source has it, in runs that were kept (True) or deleted."""
        source = self.documents[sentence.document].text
        start, end = sentence.source_span
        edges = [start, *(edge for span in sentence.spans for edge in span), end]
        runs = enumerate(zip(edges, edges[1:], strict=False))
        return [
            (source[left:right], place % 2 == 1) for place, (left, right) in runs if left < right
        ]

    def deletions(self) -> list[tuple[str, list[tuple[str, bool]]]]:
        """Each sentence's document and `pieces`, with the sentences that `compress` dropped."""
        rows = [(each.source_span, each.document, self.pieces(each)) for each in self.sentences]
        if self.dropped:
            (only,) = self.documents.values()
            rows += [(span, only.id, [(only.text[slice(*span)], False)]) for span in self.dropped]
            rows.sort()
        return [row[1:] for row in rows]

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        row = {"id": self.id, "text": self.text, "sentences": [s.to_dict() for s in self.sentences]}
        return row | ({"notices": self.notices} if self.notices else {})

    def to_markdown(self) -> str:
        """The text with numbered citations."""
        from sumcomp.rendering.markdown import cited

        return cited(self)

    def to_html(self) -> str:
        """A self-contained page on which to check the text against its sources."""
        from sumcomp.rendering.report import page

        return page(self)

    def show_cuts(self, colour: bool = False) -> str:
        """Each source sentence, with its deleted words in [-brackets-] or struck through."""
        from sumcomp.rendering.terminal import marked

        return marked(self, colour)

    def _repr_html_(self) -> str:
        from sumcomp.rendering.report import notebook_cell

        return notebook_cell(self)


@dataclass(frozen=True)
class Failure:
    """Takes the place of a batch job that failed."""

    id: Any
    error: SumcompError

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "error": str(self.error)}
