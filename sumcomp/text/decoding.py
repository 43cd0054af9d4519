"""Bytes to text, lines and JSON rows, whatever the encoding and compression."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, cast

from sumcomp.errors import SumcompError
from sumcomp.text.limits import MAX_FILE_BYTES, check_limit

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp932"]


class NotTextError(SumcompError):
    """The file holds no text to read: it is binary, or a scan."""


@contextmanager
def open_bytes(path: str | Path) -> Iterator[IO[bytes]]:
    """A file, gzipped or not, or standard input for "-". Failures become one-line errors."""
    try:
        if str(path) == "-":
            yield sys.stdin.buffer
        else:
            with (gzip.open if str(path).lower().endswith(".gz") else open)(path, "rb") as stream:
                yield cast(IO[bytes], stream)
    except (OSError, EOFError, zlib.error) as error:
        raise SumcompError(f"cannot read {path}: {getattr(error, 'strerror', 0) or error}") from None


def read_bytes(path: str | Path) -> bytes:
    with open_bytes(path) as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    check_limit(len(data), MAX_FILE_BYTES, str(path), "bytes")
    return data


def decode(data: bytes, name: str) -> str:
    """Text with no byte order mark and with "\\n" for every line end."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise NotTextError(f"{name} is not text in UTF-8, UTF-16, Windows-1252 or Shift-JIS")
    return io.StringIO(str(match), newline=None).read()


def read_text(path: str | Path) -> str:
    return decode(read_bytes(path), str(path))


def read_lines(path: str | Path) -> Iterator[str]:
    """Lines without their ends."""
    yield from read_text(path).removesuffix("\n").split("\n")


def read_jsonl(path: str | Path) -> Iterator[dict[str, Any]]:
    """One object for each line that is not blank."""
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            yield parse_object(line, f"{path}, line {number}")


def parse_object(line: str, where: str) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise SumcompError(f"{where} is not valid JSON: {error}") from None
    if not isinstance(row, dict):
        raise SumcompError(f"{where} is not a JSON object")
    return row
