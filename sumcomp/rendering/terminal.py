"""Cuts shown in a terminal."""

import re

from sumcomp.rendering.result import Result

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_STRUCK, _DIM, _PLAIN = "\x1b[2;9m", "\x1b[2m", "\x1b[0m"
_INK = re.compile(r"\S(?:.*\S)?", re.DOTALL)


def printable(text: str) -> str:
    """Without the control characters through which a source could drive the terminal."""
    return _CONTROL.sub("\ufffd", text)


def marked(result: Result, colour: bool) -> str:
    opening, closing = (_STRUCK, _PLAIN) if colour else ("[-", "-]")
    lines = []
    for document, pieces in result.deletions():
        runs = ((printable(re.sub(r"\s+", " ", text)), kept) for text, kept in pieces)
        line = "".join(
            text if kept else _INK.sub(lambda ink: opening + ink[0] + closing, text)
            for text, kept in runs
        )
        if len(result.documents) > 1:
            label = f"({printable(document)})"
            line += "  " + (_DIM + label + _PLAIN if colour else label)
        lines.append(line)
    return "\n".join(lines)
