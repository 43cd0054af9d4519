"""The layouts in which pairs are saved, told apart by their content.

JSON objects (one a line, or run together as Google publishes them), tables, lines tagged
`<original id=X>` and `<compressed id=X>`, alternating lines, and two parallel files.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import Any

from sumcomp.errors import SumcompError
from sumcomp.text.decoding import read_lines, suffix_of
from sumcomp.text.tables import TABLE_SUFFIXES, Row, read_json, read_table

Fields = dict[str, Any]
Record = tuple[str, Fields]  # where it stands, for error messages, and what it holds

_FIELDS = {
    **{name: name for name in ("id", "doc", "raw_source", "keep")},
    **dict.fromkeys(["source", "src", "original", "sentence", "long", "input", "text"], "source"),
    **dict.fromkeys(
        ["compression", "compressed", "target", "tgt", "short", "reference", "summary", "output"],
        "compressions",
    ),
}
_TAGGED = re.compile(
    r"<(original|compressed)\b([^<>]*)>(.*?)(?=</?(?:original|compressed)\b|\Z)",
    re.DOTALL | re.IGNORECASE,
)
_ID = re.compile(r"""\bid\s*=\s*["']?([^\s"']+)""", re.IGNORECASE)
_JSON_START = re.compile(r'\s*(\[\s*)?(\{\s*("|$)|$)')
_NOT_DATA = re.compile(r"\.|readme|licen[cs]e|copying|thumbs\.db|desktop\.ini", re.IGNORECASE)


def data_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return sorted(
        each for each in path.iterdir() if each.is_file() and not _NOT_DATA.match(each.name)
    )


def read_records(paths: Sequence[Path]) -> Iterator[Record]:
    plain: dict[Path, list[str]] = {}
    for path in chain.from_iterable(map(data_files, paths)):
        opening = list(islice(filter(str.strip, read_lines(path)), 50))
        if not opening:
            continue
        if _JSON_START.match(opening[0]):
            yield from ((f"{path}, line {line},", _named(row)) for line, row in read_json(path))
        elif any(_TAGGED.search(line) for line in opening):
            yield from _tagged(path, "\n".join(read_lines(path)))
        elif _is_table(path, opening):
            yield from _table(path)
        else:
            plain[path] = list(read_lines(path))
    if len(plain) == 2:
        yield from _parallel(plain)
    else:
        yield from chain.from_iterable(_alternating(*item) for item in plain.items())


def _field(name: str) -> str | None:
    """The field that a key or a column heading stands for: "Compression 2" holds a reference."""
    return _FIELDS.get(re.sub(r"(s|[ _-]?\d+|[ _]sentence|[ _]text)$", "", name.strip().lower()))


def _named(row: Fields) -> Fields:
    if isinstance(row.get("graph"), dict) and isinstance(
        row.get("compression_untransformed"), dict
    ):
        texts = row["graph"].get("sentence"), row["compression_untransformed"].get("text")
        return dict(zip(("source", "compressions"), texts, strict=True))
    # A key with the field's own name wins over its synonyms.
    return {field: value for key, value in row.items() if (field := _field(key))} | row


def _tagged(path: Path, text: str) -> Iterator[Record]:
    """A compression belongs to the latest original with its id."""
    rows: list[Fields] = []
    latest: dict[str | None, Fields] = {}
    for tag, attributes, body in _TAGGED.findall(text):
        name = match[1] if (match := _ID.search(attributes)) else None
        if tag.lower() == "original":
            rows.append({"id": name, "source": body, "compressions": []})
            latest[name] = rows[-1]
        elif name in latest:
            latest[name]["compressions"].append(body)
        else:
            raise SumcompError(f"{path} has <compressed id={name}> with no <original> before it")
    return ((f"{path}, <original id={row['id']}>,", row) for row in rows)


def _is_table(path: Path, lines: Sequence[str]) -> bool:
    tabbed = sum("\t" in line.strip() for line in lines)
    return suffix_of(path) in TABLE_SUFFIXES or 2 * tabbed > len(lines)


def _table(path: Path) -> Iterator[Record]:
    rows = list(read_table(path))
    for place, (number, row) in enumerate(rows[:20]):
        columns = list(map(_field, row))
        if {"source", "compressions"} <= set(columns):
            rows = rows[place + 1 :]
            break
        if len(set(columns) - {None}) > 1:
            raise SumcompError(
                f"{path}, line {number}, must name a source and a compression column"
            )
    else:
        rows, columns = _without_heading(path, rows)
    for number, row in rows:
        cells = list(zip(columns, row, strict=False))
        texts = [cell for field, cell in cells if field == "compressions"]
        fields: Fields = {field: cell for field, cell in reversed(cells) if field}
        fields["compressions"] = [text for text in texts if text.strip()] or texts[:1]
        yield f"{path}, line {number},", fields


def _without_heading(path: Path, rows: list[Row]) -> tuple[list[Row], list[str | None]]:
    """The columns are an optional id, the source, then its compressions."""

    def draws_on(source: str, text: str) -> bool:
        known, words = (re.findall(r"\w+", each.casefold()) for each in (source, text))
        return 2 * sum(word in known for word in words) > len(words)

    rows = list(dropwhile(lambda row: sum(map(bool, row.cells)) < 2, rows))  # a title
    if not rows:
        raise SumcompError(f"{path} needs a column of sources and a column of compressions")
    width = max(len(row.cells) for row in rows)
    first = int(width > 2 and all(len(row.cells[0].split()) <= 1 for row in rows[1:] or rows))
    top = rows[0].cells[first:]
    if (
        len(rows) > 1
        and all(len(cell.split()) <= 3 for cell in top)
        and not draws_on(top[0], top[-1])
    ):
        rows = rows[1:]  # a heading in other words than ours
    for column in range(first + 2, width):
        cells = [(row[first], row[column]) for _, row in rows if any(row[column : column + 1])]
        if 2 * sum(draws_on(*pair) for pair in cells) < len(cells):
            raise SumcompError(
                f"column {column + 1} of {path} holds no compressions; "
                "add a heading row that names the source and compression columns"
            )
    return rows, [*["id"] * first, "source", *["compressions"] * width]


def _numbered(lines: Sequence[str]) -> list[tuple[int, str]]:
    return [(number, line) for number, line in enumerate(lines, 1) if line.strip()]


def _alternating(path: Path, lines: Sequence[str]) -> Iterator[Record]:
    filled = _numbered(lines)
    if len(filled) % 2:
        raise SumcompError(
            f"{path} has {len(filled)} lines of text, an odd number; expected a source and its "
            "compression on alternating lines, or a tab between them"
        )
    for (number, source), (_, compression) in zip(filled[::2], filled[1::2], strict=True):
        yield f"{path}, line {number},", {"source": source, "compressions": compression}


def _parallel(files: dict[Path, list[str]]) -> Iterator[Record]:
    """The file with more words holds the sources."""
    short, long = sorted(files, key=lambda path: sum(len(line.split()) for line in files[path]))
    sources, compressions = _numbered(files[long]), _numbered(files[short])
    if len(sources) != len(compressions):
        raise SumcompError(
            f"parallel files must match line for line, but {long} has {len(sources)} lines of "
            f"text and {short} has {len(compressions)}"
        )
    for (number, source), (_, compression) in zip(sources, compressions, strict=True):
        yield f"{long}, line {number},", {"source": source, "compressions": compression}
