"""Files and folders to documents."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sumcomp.errors import notify
from sumcomp.text import formats
from sumcomp.text.decoding import NotTextError, decode, name_of, read_bytes, suffix_of
from sumcomp.text.documents import as_document, as_documents
from sumcomp.text.model import Document
from sumcomp.text.pdf import read_pdf
from sumcomp.text.tables import JSON_SUFFIXES, TABLE_SUFFIXES, MissingColumnError, read_records

Paths = str | Path | Iterable[str | Path]
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_HTML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.IGNORECASE)
_SGML_START = re.compile(r"\s*(?:<[?!][^>]*>\s*|<\w+>\s*)*?<DOC[\s>]", re.IGNORECASE)
_NUMBER = re.compile(r"(\d+)")


def read_documents(paths: Paths, text_column: str | None = None) -> list[Document]:
    """The documents in files and folders. `text_column` is for CSV and JSON (default "text")."""
    return as_documents(iter_documents(paths, text_column))


def iter_documents(paths: Paths, text_column: str | None = None) -> Iterator[Document]:
    for path in [paths] if isinstance(paths, str | Path) else paths:
        if not os.path.isdir(path):
            yield from _read_file(path, text_column)
            continue
        for file in _files_in(Path(path)):
            try:
                yield from _read_file(file, text_column)
            except (NotTextError, MissingColumnError) as error:
                notify(f"skipped: {error}")


def _files_in(folder: Path) -> Iterator[Path]:
    """In natural order ("2" before "10"), without hidden files and Office's lock files."""

    def order(path: Path) -> list[Any]:
        parts = _NUMBER.split(path.name.casefold())
        return [[int(part) if i % 2 else part for i, part in enumerate(parts)], path.name]

    for path in sorted(folder.iterdir(), key=order):
        if path.name.startswith((".", "~$")) or path.name.lower() in ("desktop.ini", "__macosx"):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _files_in(path)
        elif not path.is_file():
            notify(f"skipped: {path} is not a regular file")
        elif not _is_our_output(path):
            yield path


def _is_our_output(path: Path) -> bool:
    """`sumcomp summarize . > summary.txt` creates the file before we list the folder."""
    try:
        return os.path.samestat(path.stat(), os.fstat(1))
    except OSError:
        return False


def _read_file(path: str | Path, text_column: str | None) -> Iterable[Document]:
    name, suffix = name_of(path), suffix_of(path)
    if suffix in TABLE_SUFFIXES + JSON_SUFFIXES or (str(path) == "-" and text_column):
        return _read_rows(path, text_column or "text")
    data = read_bytes(path)
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and data):
        return [read_pdf(data, name)]
    if suffix == ".docx" and data:
        return [formats.read_docx(data, name)]
    if data.startswith(b"{\\rtf"):
        raise NotTextError(f"{name} is RTF; save it as DOCX or as plain text")
    text = decode(data, name)
    if _SGML_START.match(text, 0, 2000):
        return formats.read_sgml(text, name)
    if suffix in _HTML_SUFFIXES or _HTML_START.match(text):
        return [formats.read_html(text, name)]
    return [Document(name, text)]


def _read_rows(path: str | Path, column: str) -> Iterator[Document]:
    """A row is a document or, in the shape of a batch job, a list of `documents`."""
    name, wanted, count, lacking = name_of(path), column.strip().lower(), 0, []
    columns: list[str] = []
    for _, fields in read_records(path, [wanted]):
        is_cluster = wanted not in fields and isinstance(fields.get("documents"), list)
        for row in fields["documents"] if is_cluster else [fields]:
            count += 1
            row = row if isinstance(row, dict) else {wanted: row}
            row = {key.strip().lower(): value for key, value in row.items()}
            if wanted in row:
                label = f"{name}#{count if row.get('id') is None else row['id']}"
                yield as_document({**row, "id": label, "text": row[wanted]}, label)
            else:
                lacking.append(count)
                columns = columns or list(row)
    if lacking and len(lacking) == count:
        raise MissingColumnError(name, [column], columns)
    if lacking:
        notify(
            f"skipped: {len(lacking):,} rows of {name} with no {column!r}, from row {lacking[0]}"
        )
