"""Documents from what callers pass: strings, rows with a `text`, or Documents."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from sumcomp.errors import SumcompError, notify
from sumcomp.text.limits import MAX_DOCUMENTS, MAX_JOB_CHARS, check_limit
from sumcomp.text.model import Document

Source = str | Document | Mapping[str, Any]
_ISO_DATE = re.compile(r"\d{4}(?:-\d\d(?:-\d\d(?:T.+)?)?)?")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def as_documents(sources: Source | Iterable[Source]) -> list[Document]:
    """The documents of one job, within its limits. An id defaults to the position, from 0, and a
    repeated id gets the position added."""
    if isinstance(sources, str | Document | Mapping) or not isinstance(sources, Iterable):
        sources = [sources]
    documents: dict[str, Document] = {}
    size = 0
    for position, source in enumerate(sources):
        document = as_document(source, str(position))
        while document.id in documents:
            document = replace(document, id=f"{document.id}~{position}")
        documents[document.id] = document
        size += len(document.text)
        check_limit(size, MAX_JOB_CHARS, "the input", "characters")
        check_limit(len(documents), MAX_DOCUMENTS, "the input", "documents")
    return list(documents.values())


def as_document(source: Source, default_id: str) -> Document:
    if isinstance(source, Document):
        return source
    if isinstance(source, os.PathLike):
        raise SumcompError("pass text, not a path; sumcomp.read_documents(path) reads files")
    row = source if isinstance(source, Mapping) else {"text": source}
    name = default_id if row.get("id") is None else str(row["id"])
    if "text" not in row:
        raise SumcompError(f"document {name} has no `text`")
    text, title = "" if row["text"] is None else row["text"], row.get("title")
    if not isinstance(text, str):
        raise SumcompError(f"document {name} must be a string, not {type(text).__name__}")
    if not text.isascii():  # half an emoji, as truncated JSON leaves, cannot be printed
        text = _LONE_SURROGATE.sub("\ufffd", text)
    return Document(name, text, str(title) if title else None, iso_date(row.get("date"), name))


def iso_date(value: object, name: str) -> str | None:
    """A date that could be read in two ways is not guessed at."""
    text = str(value or "").strip()
    if not text or _ISO_DATE.fullmatch(text):
        return text or None
    from dateutil import parser

    try:
        # The two defaults differ, so a date that lacks a part reads in two ways.
        readings = {
            parser.parse(text, default=datetime(year, month, 1), dayfirst=dayfirst, ignoretz=True)
            for year, month, dayfirst in ((2000, 1, False), (2004, 3, not text[:4].isdigit()))
        }
    except (ValueError, OverflowError):
        readings = set()
    if len(readings) == 1:
        return readings.pop().isoformat().removesuffix("T00:00:00")
    notify(f"the date {text!r} of {name} is unclear, so it sets no order; write it as YYYY-MM-DD")
    return None
