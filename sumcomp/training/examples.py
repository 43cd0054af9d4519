"""Pairs as rewrites of their source trees."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sumcomp.compression.alignment import align_bottom_up
from sumcomp.compression.top_down import align_top_down
from sumcomp.errors import SumcompError
from sumcomp.syntax.parser import Parsed
from sumcomp.training.pairs import Pair
from sumcomp.training.parses import Parses

log = logging.getLogger(__name__)


class Example(NamedTuple):
    parsed: Parsed
    kept: tuple[int, ...]
    matched: list[int] | None  # the phrases to learn from; None is all that stay

    @property
    def kept_words(self) -> np.ndarray:
        marks = np.zeros(len(self.parsed.tree.words), dtype=bool)
        marks[list(self.kept)] = True
        return marks


def aligned(pairs: Sequence[Pair], parses: Parses, alignment: str, name: str) -> list[Example]:
    """One example for each reference that can be aligned. The rest are counted in the log."""
    if alignment not in ("bottom_up", "top_down"):
        raise SumcompError(f"model.alignment is bottom_up or top_down, not {alignment!r}")
    usable = [pair for pair in pairs if pair.deletions]
    others = [pair.id for pair in pairs if not pair.deletions]
    report = f"{len(others)} of {len(pairs)} {name} pairs are not deletions"
    if not usable:
        raise SumcompError(
            f"{report}: a compression must keep some of its source's words, in order; "
            "check the layout, and that the source comes first"
        )
    shown = ", ".join(others[:5]) + ", ..." * (len(others) > 5)
    log.info("%s", report + f" and are left out (ids {shown})" * bool(others))
    examples = []
    for pair, parsed in zip(usable, parses.read([pair.words for pair in usable]), strict=True):
        for kept in pair.deletions:
            if not pair.keep:
                kept = align_bottom_up(parsed.tree, [pair.words[i] for i in kept]) or kept
            examples.append(Example(parsed, kept, None))
    if alignment == "bottom_up":
        return examples
    shorts = parses.read([[each.parsed.tree.words[i] for i in each.kept] for each in examples])
    matched = [
        each._replace(matched=phrases)
        for each, short in zip(examples, shorts, strict=True)
        if (phrases := align_top_down(each.parsed.tree, short.tree, each.kept))
    ]
    lost = (
        f"top-down alignment loses {len(examples) - len(matched)} of {len(examples)} {name} pairs"
    )
    if not matched:
        raise SumcompError(f"{lost}; use model.alignment=bottom_up")
    log.info("%s", lost)
    return matched
