"""Sentences with the compressions that people made of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from sumcomp.compression.alignment import align
from sumcomp.errors import SumcompError
from sumcomp.text.model import Document, Sentence
from sumcomp.text.tokens import is_pretokenised, tokenise
from sumcomp.training.pair_files import read_records

MAX_PAIR_CHARS = 20_000


@dataclass
class Pair:
    id: str
    source: str
    compressions: list[str]
    spaced: bool = True  # already tokenised, so split at spaces only
    doc: str | None = None  # the pairs of one document stay in one split
    raw_source: str | None = None  # the source before it was tokenised
    keep: str | None = None  # the first compression as a 0 or 1 for each word

    @cached_property
    def words(self) -> list[str]:
        return tokenise(self.source, spaced=self.spaced)[0]

    @cached_property
    def references(self) -> list[list[str]]:
        return [tokenise(text, spaced=self.spaced)[0] for text in self.compressions]

    @cached_property
    def deletions(self) -> list[tuple[int, ...]]:
        """The positions of the kept words, for each reference that is a deletion."""
        if self.keep and len(self.keep) == len(self.words) and "1" in self.keep:
            return [tuple(place for place, mark in enumerate(self.keep) if mark == "1")]
        found = (_deletion(self.words, reference) for reference in self.references)
        return [kept for kept in found if kept]

    @property
    def reference_length(self) -> int:
        return max(1, round(sum(map(len, self.references)) / len(self.references)))

    def sentence(self) -> Sentence:
        words, offsets = tokenise(self.source, spaced=self.spaced)
        return Sentence(Document(self.id, self.source), 0, words, offsets, pretokenised=self.spaced)


def _deletion(words: Sequence[str], reference: Sequence[str]) -> tuple[int, ...] | None:
    """Allows the edits that sumcomp makes itself: case, "a" for "an", and a new final stop."""
    if kept := align(words, reference):
        return kept
    words, reference = (["a" if w.lower() == "an" else w for w in s] for s in (words, reference))
    return align(words, reference) or (
        align(words, reference[:-1]) if reference[-1:] == ["."] else None
    )


def read_pairs(
    paths: str | Path | Sequence[str | Path], limit: int | None = None, skip: int = 0
) -> list[Pair]:
    """The pairs in a file, a folder or several files; pair_files.py has the layouts."""
    names = [paths] if isinstance(paths, str | Path) else paths
    records = read_records([Path(name).expanduser() for name in names])
    pairs = []
    stop = None if limit is None else skip + limit
    for number, (where, fields) in enumerate(islice(records, skip, stop), skip + 1):
        source, compressions = fields.get("source"), fields.get("compressions")
        compressions = compressions if isinstance(compressions, list) else [compressions]
        if not compressions or not all(isinstance(text, str) for text in [source, *compressions]):
            raise SumcompError(f"{where} needs a `source` and its `compressions`, both as text")
        assert source is not None
        if max(map(len, [source, *compressions])) > MAX_PAIR_CHARS:
            raise SumcompError(f"{where} is over the limit of {MAX_PAIR_CHARS:,} characters")
        if not tokenise(source[:200].strip() or source, spaced=True)[0]:
            raise SumcompError(f"{where} has an empty source")
        name, doc, raw, keep = (
            None if fields.get(key) in (None, "") else str(fields[key])
            for key in ("id", "doc", "raw_source", "keep")
        )
        texts = [" ".join(text.split()) for text in [source, *compressions]]
        pairs.append(Pair(name or str(number), texts[0], texts[1:], True, doc, raw, keep))
    if not pairs:
        raise SumcompError(f"there are no pairs in {', '.join(map(str, names))}")
    spaced = is_pretokenised("\n".join(pair.source for pair in pairs[:200]))
    for pair in pairs:
        pair.spaced = spaced or pair.keep is not None
    return pairs
