"""Bytes to text and lines, whatever the encoding, the line ends and the compression."""

import codecs
import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import cast

from sumcomp.errors import SumcompError
from sumcomp.text.limits import MAX_FILE_BYTES, check_limit

_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp932".split()
_CHUNK_BYTES = 1 << 20


class NotTextError(SumcompError):
    """The file holds no text to read: it is binary, or a scan."""


def name_of(path: str | Path) -> str:
    return "stdin" if str(path) == "-" else str(path)


def suffix_of(path: str | Path) -> str:
    """The extension that tells the format: ".csv" for "Jobs.CSV.gz"."""
    return Path(str(path).lower().removesuffix(".gz")).suffix


@contextmanager
def open_bytes(path: str | Path) -> Iterator[io.BufferedReader]:
    """A file, gzipped or not, or standard input for "-". Failures become one-line errors."""
    try:
        if str(path) == "-":
            yield cast(io.BufferedReader, sys.stdin.buffer)
        else:
            with (gzip.open if str(path).lower().endswith(".gz") else io.FileIO)(path) as stream:
                yield io.BufferedReader(cast(io.RawIOBase, stream))
    except (OSError, EOFError, UnicodeDecodeError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise SumcompError(f"cannot read {name_of(path)}: {reason}") from None


def read_bytes(path: str | Path) -> bytes:
    with open_bytes(path) as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    check_limit(len(data), MAX_FILE_BYTES, name_of(path), "bytes")
    return data


def encoding_of(data: bytes, name: str) -> str:
    import chardet

    found = chardet.detect(
        data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, no_match_encoding=None
    )
    if found["encoding"] is None:
        raise NotTextError(f"{name} is not text in UTF-8, UTF-16, Windows-1252 or Shift-JIS")
    return found["encoding"]


def decode(data: bytes, name: str) -> str:
    """Text with no byte order mark and with "\\n" for every line end."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding_of(data, name)).read()
    except UnicodeDecodeError as error:
        raise NotTextError(f"{name} is damaged text: {error}") from None


def read_text(path: str | Path) -> str:
    return decode(read_bytes(path), name_of(path))


def read_line_groups(path: str | Path) -> Iterator[list[str]]:
    """Lines without their ends, in the groups in which they arrive, so a pipe is never kept
    waiting. Memory does not grow with the file."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    decoder, is_ascii, unfinished = codecs.getincrementaldecoder("ascii")(), True, list[str]()
    with open_bytes(path) as stream:
        while data := stream.read1(_CHUNK_BYTES):
            if is_ascii:  # which leaves the encoding open
                decoder = codecs.getincrementaldecoder(encoding_of(data, name_of(path)))()
                is_ascii = data.isascii()
            *lines, rest = newlines.decode(decoder.decode(data)).split("\n")
            if lines:
                lines[0], unfinished = "".join([*unfinished, lines[0]]), []
                yield lines
            unfinished.append(rest)
            size = sum(map(len, unfinished))
            check_limit(size, MAX_FILE_BYTES, f"a line of {name_of(path)}", "characters")
        if last := "".join(unfinished) + decoder.decode(b"", final=True):
            yield [last]


def read_lines(path: str | Path) -> Iterator[str]:
    return chain.from_iterable(read_line_groups(path))
