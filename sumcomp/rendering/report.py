"""A result as HTML, with no script and nothing to fetch. The template escapes all text."""

import zlib
from functools import cache
from pathlib import Path, PurePath
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from sumcomp.rendering.result import Result
from sumcomp.text.budget import count_words
from sumcomp.text.model import Document


class _Passage(NamedTuple):
    context: str  # the source since the last passage
    number: int  # of the sentence in the result
    pieces: list[tuple[str, bool]]


class _Source(NamedTuple):
    number: int
    label: str
    document: Document
    passages: list[_Passage]
    rest: str


def page(result: Result) -> str:
    return _render(result, list(result.documents), standalone=True)


def notebook_cell(result: Result) -> str:
    """Only the documents that the result names, since a notebook stores what it shows."""
    named = {name for each in result.sentences for name in (each.document, *each.agreeing)}
    return _render(result, [name for name in result.documents if name in named], standalone=False)


def _render(result: Result, shown: list[str], standalone: bool) -> str:
    cited: dict[str, list[int]] = {name: [] for name in shown}
    for number, sentence in enumerate(result.sentences, 1):
        cited[sentence.document].append(number)
    sources = {
        name: _source(result, place, result.documents[name], numbers)
        for place, (name, numbers) in enumerate(cited.items(), 1)
    }
    texts = [document.text for document in result.documents.values()]
    is_spaced = len(result.text) < 20 * count_words(result.text)
    count = count_words if is_spaced else len
    return _template().render(
        result=result,
        sources=sources,
        standalone=standalone,
        # A notebook shows many results on one page, and their anchors must differ.
        prefix="" if standalone else f"r{zlib.crc32(result.text.encode()):x}-",
        size=count(result.text),
        source_size=sum(map(count, texts)),
        unit="words" if is_spaced else "characters",
    )


def _source(result: Result, place: int, document: Document, numbers: list[int]) -> _Source:
    passages, previous = [], 0
    for number in sorted(numbers, key=lambda n: result.sentences[n - 1].source_span):
        sentence = result.sentences[number - 1]
        start, end = sentence.source_span
        passages.append(_Passage(document.text[previous:start], number, result.pieces(sentence)))
        previous = end
    name = f"Document {document.id}" if document.id.isdigit() else PurePath(document.id).name
    label = document.title or name or document.id
    return _Source(place, label, document, passages, document.text[previous:])


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html")
