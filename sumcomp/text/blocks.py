"""Paragraphs, headings, list items, code and tables, in Markdown or in plain text."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sumcomp.text.model import Kind
from sumcomp.text.words import DANGLING, ends_sentence

_LINE = re.compile(r"([^\r\n\f\u2028\u2029]*)(?:\r\n|.|\Z)", re.DOTALL)
_MARKER = re.compile(
    r"(?P<quote>\s*(?:>\s?)*)\s*"
    r"(?:(?P<heading>\#{1,6}\s+)"
    r"|(?P<item>(?:[-*+•◦▪‣●–]|\d{1,3}[.)]|\[\^\w+\]:)\s+(?:\[[ xX]\]\s+)?))?"
)
_MAY_BE_WRAPPED = re.compile(r"[-–]|(?!1\D)\d")  # a list would start at 1
_FENCE = re.compile(r"\s*(?:>\s*)*(`{3,}(?=[^`]*$)|~{3,}|\$\$\s*$)")
_UNDERLINE = re.compile(r"(?:={3,}|-{3,})\s*$")
# A line with no prose: a rule, a link's definition, HTML tags, or images.
_RULE = re.compile(
    r"""\s*+(?: (?:[-*_=]\s*+){3,}+ | \[[^\]]++\]:\s++\S++(?:\s+"[^"]*")?
    | (?:<(?:/?[A-Za-z][\w-]*+(?:\s[^<>]*+)?/?|!--[^>]*+)>\s*+)++
    | (?:\[?!\[[^\]]*+\]\([^)]*+\)(?:\]\([^)]*+\))?\s*+)++ )$""",
    re.VERBOSE,
)
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+$")
_FRONT_MATTER = re.compile(r"---\r?\n\w[\w-]*:.{0,5000}?\n---(?=\s|\Z)", re.DOTALL)
_WIDEST_WRAP = 135  # longer lines were not wrapped by an editor
_NARROWEST_WRAP = 24


class Block(NamedTuple):
    start: int
    end: int
    kind: Kind
    markup: tuple[str, str] = ("", "")


class _Line(NamedTuple):
    start: int
    text: str  # without trailing space

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def split_blocks(text: str) -> Iterator[Block]:
    """Blocks in order. All that lies outside them is white space and their own markup."""
    start = 1 if text.startswith("\ufeff") else 0
    if front_matter := _FRONT_MATTER.match(text, start):
        yield Block(start, front_matter.end(), "verbatim")
        start = front_matter.end()
    lines = [_Line(match.start(), match[1].rstrip()) for match in _LINE.finditer(text, start)]
    at, in_list, margin = 0, False, _wrap_margin(lines)
    while at < len(lines):
        if not lines[at].text:
            at += 1
        elif stop := _verbatim_end(lines, at, in_list):
            first = lines[at]
            indent = first.text[: len(first.text) - len(first.text.lstrip())]
            yield Block(first.start + len(indent), lines[stop - 1].end, "verbatim", (indent, ""))
            at = stop
        else:
            stop = at + 1
            while stop < len(lines) and not _interrupts(lines, stop):
                stop += 1
            for block in _text_blocks(lines[at:stop], margin):
                in_list = block.kind == "item" or (in_list and block.markup[0].isspace())
                is_indented_prose = block.markup[0].isspace() and not in_list
                yield block._replace(markup=("", block.markup[1])) if is_indented_prose else block
            at = stop


def _wrap_margin(lines: list[_Line]) -> int:
    """The width of a hard-wrapped text, told by its lines that stop in mid-sentence; else -1."""
    widths = [
        len(line.text)
        for line, following in pairwise(lines)
        if line.text[-1:].isalpha() and following.text[:1].islower()
    ]
    margin = max(widths, default=0)
    near = sum(width > margin - 12 for width in widths)
    return (
        margin if _NARROWEST_WRAP <= margin <= _WIDEST_WRAP and near > len(widths) / 2 + 0.5 else -1
    )


def _interrupts(lines: list[_Line], at: int) -> bool:
    text = lines[at].text
    return not text or bool(_fenced_end(lines, at) or (text[-1] in ">)" and _RULE.match(text)))


def _fenced_end(lines: list[_Line], at: int) -> int:
    """The line after a fenced code block or table that starts here, else 0."""
    line = lines[at].text
    if fence := _FENCE.match(line):
        for stop in range(at + 1, len(lines)):
            closing = lines[stop].text.lstrip("> \t")
            if closing.startswith(fence[1]) and not closing.strip(fence[1][0]):
                return stop + 1
        return len(lines) if fence[1][0] == "`" else at + 1
    if "|" in line and at + 1 < len(lines) and _TABLE_RULE.match(lines[at + 1].text):
        return next((i for i in range(at, len(lines)) if "|" not in lines[i].text), len(lines))
    return 0


def _verbatim_end(lines: list[_Line], at: int, in_list: bool) -> int:
    if stop := _fenced_end(lines, at):
        return stop
    if _RULE.match(lines[at].text):
        return at + 1
    if in_list or not lines[at].text.startswith(("    ", "\t")):
        return 0
    stop = next((i for i in range(at, len(lines)) if not lines[i].text), len(lines))
    run = [line.text for line in lines[at:stop]]
    # Plain text indents prose too, so indented code must not read as sentences.
    words = " ".join(run).split()
    is_prose = ends_sentence(run[-1]) and not run[-1].endswith((")", ":"))
    is_prose = is_prose or sum(word.isalpha() for word in words) > max(8, 0.75 * len(words))
    return stop if not is_prose and all(line[0].isspace() for line in run) else 0


def _text_blocks(lines: list[_Line], margin: int) -> Iterator[Block]:
    """Split a run of lines at its markers, and at the line ends that are not mere wrapping."""
    width = sorted(len(line.text) for line in lines)[3 * len(lines) // 4]
    is_list = len(lines) > 1 and not any(
        line.text.lstrip()[0].islower() or ends_sentence(line.text) for line in lines
    )
    block, previous = None, ""
    for line in lines:
        marker = _MARKER.match(line.text)
        assert marker is not None
        body = line.text[marker.end() :]
        if block and block.kind != "verbatim" and _UNDERLINE.match(line.text):
            yield block._replace(kind="heading", markup=(block.markup[0], "\n" + line.text))
            block = None
            continue
        kind: Kind = "heading" if marker["heading"] else "item" if marker["item"] else "prose"
        if block and block.kind in ("prose", "item") and body and kind != "heading":
            following = line.text.lstrip("> \t")
            overflows = max(0, len(previous) - 10) < margin < _filled(previous, following)
            wrapped = overflows or (not is_list and _is_wrapped(previous, following, width))
            if kind == "item":  # wrapping can also bring a dash or "12." to the start of a line
                wrapped = (
                    wrapped
                    and block.kind == "prose"
                    and _MAY_BE_WRAPPED.match(marker["item"]) is not None
                    and len(previous) >= 0.75 * width
                    and not ends_sentence(previous)
                    and sum(other.text[:2] == line.text[:2] for other in lines[:50]) == 1
                )
            if wrapped and marker["quote"].count(">") == block.markup[0].count(">"):
                block, previous = block._replace(end=line.end), line.text
                continue
        if block:
            yield block
        if body:
            block = Block(
                line.start + marker.end(), line.end, kind, (marker[0].replace("\xa0", " "), "")
            )
        else:
            block = Block(line.end - len(line.text.lstrip()), line.end, "verbatim")
        previous = line.text
    if block:
        yield block


def _filled(line: str, following: str) -> int:
    """The line's length, had the next word stayed on it."""
    return len(line) + 1 + len(following.split(None, 1)[0])


def _is_wrapped(line: str, following: str, width: int) -> bool:
    """Whether `following` goes on with the paragraph of `line`."""
    if line == following:
        return False
    finished = ends_sentence(line)
    if not finished and (
        following[0].islower() or line[-1] in ",、" or line.rsplit(None, 1)[-1] in DANGLING
    ):
        return True
    if line[-1] >= "\u3000":  # full-width text wraps anywhere, at half as many characters
        return _NARROWEST_WRAP // 2 <= width <= _WIDEST_WRAP and len(line) >= 0.9 * width
    filled = _filled(line, following)
    if finished and following[0].isupper() and filled <= width:
        return False
    return _NARROWEST_WRAP <= width <= _WIDEST_WRAP and filled >= 0.8 * width
