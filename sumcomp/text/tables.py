"""Rows and records from CSV, TSV, JSON and JSON Lines, as spreadsheets and scripts save them."""

import csv
import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from sumcomp.errors import SumcompError
from sumcomp.text.decoding import name_of, read_lines, suffix_of
from sumcomp.text.limits import MAX_FILE_BYTES, check_limit

TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_SAMPLE_LINES = 500
_ROWS_ABOVE_HEADER = 20
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)


class Row(NamedTuple):
    line: int  # where it starts, from 1
    cells: list[str]


class Record(NamedTuple):
    line: int
    fields: dict[str, Any]


def read_table(path: str | Path) -> Iterator[Row]:
    """The rows that are not blank, with their cells stripped. The separator may be a tab, a
    semicolon or a comma, whatever the extension says."""
    csv.field_size_limit(MAX_FILE_BYTES)
    lines = (line + "\n" for line in read_lines(path))
    sample = list(islice(lines, _SAMPLE_LINES))
    separators = ",;\t" if suffix_of(path) == ".csv" else "\t;,"
    dialects = [_dialect(sample, separator) for separator in separators]
    reader = csv.reader(chain(sample, lines), strict=True, **max(dialects, key=itemgetter(0))[1])
    line = 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise SumcompError(f"{name_of(path)}, line {line}, is badly quoted: {error}") from None


def _dialect(sample: list[str], separator: str) -> tuple[float, dict[str, Any]]:
    """The share of the rows that the separator splits alike, and the options that read them."""
    options: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True}
    if separator == "\t" and not _is_quoted(sample):
        options["quoting"] = csv.QUOTE_NONE
    widths = Counter(len(row) for row in csv.reader(sample, **options) if "".join(row).strip())
    alike = max((count for width, count in widths.items() if width > 1), default=0)
    share = alike / max(1, widths.total())
    return share if share > 0.5 or alike > 1 else 0, options


def _is_quoted(sample: list[str]) -> bool:
    """Spreadsheets quote tab-separated cells; scripts write a sentence's quotes as they are."""
    try:
        for _ in islice(csv.reader(sample, delimiter="\t", strict=True), _SAMPLE_LINES // 5):
            pass
    except csv.Error:
        return False
    return any(line.startswith('"') or '\t"' in line for line in sample)


def read_json(path: str | Path) -> Iterator[Record]:
    """The objects of a JSON Lines file, of a JSON array, or of pretty-printed objects that
    follow one another. A bare string is a `text`. One top-level value is in memory at a time."""
    held, first, size = list[str](), 1, 0
    for number, line in enumerate(chain(read_lines(path), [None]), 1):
        if line is not None:
            held.append(line)
            size += len(line)
            check_limit(size, MAX_FILE_BYTES, f"a JSON value in {name_of(path)}", "characters")
            # A value ends on its first line, or on one that is not indented.
            if len(held) > 1 and line[:1] not in ("}", "]"):
                continue
        text = "\n".join(held)
        try:
            values = _values(text)
        except json.JSONDecodeError as error:
            if line is not None and error.pos >= len(text.rstrip()):
                continue
            where = f"{name_of(path)}, line {first + error.lineno - 1},"
            raise SumcompError(f"{where} is not valid JSON: {error.msg}") from None
        for value in values:
            for each in value if isinstance(value, list) else [value]:
                each = {"text": each} if isinstance(each, str) else each
                yield Record(first, _as_object(each, f"{name_of(path)}, line {first},"))
        held, first, size = [], number + 1, 0


def _values(text: str) -> list[Any]:
    values, place = [], 0
    while (place := _SPACE.match(text, place).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, place = _DECODER.raw_decode(text, place)
        except RecursionError:
            raise json.JSONDecodeError("it is nested too deeply", text, place) from None
        values.append(value)
    return values


def _as_object(value: Any, where: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise SumcompError(f"{where} holds a JSON value that is not an object")
    return value


def parse_object(line: str, where: str) -> dict[str, Any]:
    """One line of JSON Lines, for readers that go on after a bad one."""
    try:
        return _as_object(_DECODER.decode(line), where)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", "it is nested too deeply")
        raise SumcompError(f"{where} is not valid JSON: {reason}") from None


def read_records(path: str | Path, columns: Collection[str]) -> Iterator[Record]:
    """The objects of a JSON file, or a table's rows under its header, without their empty cells.

    The header is the first row that names one of `columns`, and its names are put in lower case.
    """
    if suffix_of(path) not in TABLE_SUFFIXES:
        yield from read_json(path)
        return
    rows, wanted, seen = read_table(path), {column.lower() for column in columns}, list[str]()
    for _, cells in islice(rows, _ROWS_ABOVE_HEADER):
        header, seen = [cell.lower() for cell in cells], seen or cells
        if wanted.intersection(header):
            break
    else:
        if seen:
            raise MissingColumnError(name_of(path), columns, seen)
        return
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise SumcompError(
                f"{name_of(path)}, line {line}, has more cells than its header; "
                "put quotes around text that holds the separator"
            )
        yield Record(line, {name: cell for name, cell in zip(header, cells, strict=False) if cell})


class MissingColumnError(SumcompError):
    """A table lacks the column that holds the text."""

    def __str__(self) -> str:
        name, wanted, found = self.args
        listed = ", ".join(repr(column[:30]) for column in list(found)[:12])
        return f"{name} has no column named {' or '.join(map(repr, wanted))}; it has {listed}"
