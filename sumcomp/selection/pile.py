"""The input of one summary, made ready: no furniture, and where each sentence stands."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from sumcomp.extraction.background import Background
from sumcomp.extraction.patterns import first_copies
from sumcomp.extraction.salience import Concepts, Layout
from sumcomp.extraction.sequences import Sequences, grouped
from sumcomp.extraction.terms import terms_of
from sumcomp.selection import readability
from sumcomp.text.cuts import protected_runs
from sumcomp.text.model import Choice, Sentence

Kept = dict[int, tuple[int, ...]]  # for each chosen row, the tokens kept of `sentences[row]`


class Pile:
    """`sentences[i]` is `sources[i]` without its first `skipped[i]` tokens: a dateline and, when
    `trim_connectives` allows it, an opening "However,". Documents are in order of date."""

    def __init__(
        self,
        documents: Sequence[Sequence[Sentence]],
        keep: Sequence[str] = (),
        background: Background | None = None,
        trim_connectives: bool = False,
    ) -> None:
        self.keep, self.background = keep, background
        every = in_date_order(documents)
        inside = readability.open_quotations(every)
        is_furniture = readability.furniture(every)
        rows = [
            row
            for row, sentence in enumerate(every)
            if (any(map(str.isalnum, sentence.text)) and not is_furniture[row])
            or protected_runs(sentence, keep)
        ] or list(range(len(every)))
        self.sources = [every[row] for row in rows]
        self.skipped = [self._preamble(sentence, trim_connectives) for sentence in self.sources]
        self.sentences = [
            replace(each, words=each.words[skip:], offsets=each.offsets[skip:]) if skip else each
            for each, skip in zip(self.sources, self.skipped, strict=True)
        ]
        self.terms = terms_of(self.sentences)
        self._inside = [inside[row] for row in rows]
        self.completeness = np.array(
            list(map(readability.completeness, self.sentences, self._inside))
        )

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def standing_alone(self) -> np.ndarray:
        shares = [readability.standing_alone(each.words, each.language) for each in self.sentences]
        return np.array(shares)

    @cached_property
    def is_repeat(self) -> np.ndarray:
        """Whether an earlier sentence has the same words, case and the final stop aside."""
        repeats = np.zeros(len(self), bool)
        seen: set[str] = set()
        originals = first_copies(self.terms.words)
        for row in np.flatnonzero(np.bincount(originals)[originals] > 1):  # stems can hide a change
            spelled = " ".join(self.sentences[row].words).casefold().rstrip(" .!")
            repeats[row] = spelled in seen
            seen.add(spelled)
        return repeats

    @cached_property
    def layout(self) -> Layout:
        document, position, quoted = [], [], []
        number, depth, previous = -1, 0, None
        for sentence, inside, share in zip(
            self.sentences, self._inside, self.completeness, strict=True
        ):
            if sentence.document is not previous:
                number, depth, previous = number + 1, 0, sentence.document
            document.append(number)
            position.append(depth)
            quoted.append(inside or _is_mostly_quoted(sentence.words))
            # Headlines and scraps above an article do not push its first sentence down.
            depth += bool(depth or share > readability.FRAGMENT or sentence.index > 5)
        return Layout(np.array(document), np.array(position), np.array(quoted, bool))

    @cached_property
    def concepts(self) -> Concepts:
        return Concepts(self.terms, self.layout, self.background)

    def follows(self, row: int) -> bool:
        """Whether the sentence comes straight after the one in the row before."""
        before, sentence = self.sources[row - 1], self.sources[row]
        return before.document is sentence.document and before.index + 1 == sentence.index

    @cached_property
    def phrases(self) -> list[frozenset[str]]:
        """For each row, the phrases of `keep` that it holds."""
        return [
            frozenset([phrase for phrase in self.keep if protected_runs(sentence, [phrase])])
            for sentence in self.sentences
        ]

    def overlap(self, content: np.ndarray) -> np.ndarray:
        """For each row, the share of these terms that it holds, the rarer counting for more."""
        terms = np.unique(content)
        holders, weight = self._holders.take(terms), 2 + self.concepts.rarity[terms]
        return np.bincount(holders.ids, weight[holders.owner], len(self)) / max(weight.sum(), 1)

    def choice(self, row: int, kept: Sequence[int], score: float = 0.0) -> Choice:
        """A cut of `sentences[row]` as a cut of its source."""
        return Choice(self.sources[row], tuple([i + self.skipped[row] for i in kept]), score)

    def uncut(self, row: int) -> tuple[int, ...]:
        """All but a dateline: the tokens of a trimmed connective come back, as negative indices."""
        start = self._preamble(self.sources[row], trim_connectives=False) - self.skipped[row]
        return tuple(range(start, len(self.sentences[row].words)))

    def reading_order(self, rows: Iterable[int]) -> list[int]:
        """By date, then position. Within a date, documents whose opening is among the rows lead."""
        rows, (document, position, _) = sorted(rows), self.layout
        opened = {document[row] for row in rows if position[row] == 0}
        return sorted(rows, key=lambda r: (*_date_key(self.sources[r]), document[r] not in opened))

    @cached_property
    def _holders(self) -> Sequences:
        content = self.terms.content
        return grouped(content.ids, content.owner, content.alphabet, len(self))

    def _preamble(self, sentence: Sentence, trim_connectives: bool) -> int:
        is_first = not sentence.siblings or sentence.index == sentence.siblings[0]
        skip = readability.dateline_length(sentence) if is_first else 0
        if trim_connectives and sentence.language == "en" and len(sentence.words) > skip + 7:
            skip += readability.connective_length(sentence.words[skip:])
        if skip and any(run.start < skip for run in protected_runs(sentence, self.keep)):
            return 0
        return skip


def in_date_order(documents: Sequence[Sequence[Sentence]]) -> list[Sentence]:
    by_date = sorted(filter(None, documents), key=lambda document: _date_key(document[0]))
    return [sentence for document in by_date for sentence in document]


def _date_key(sentence: Sentence) -> tuple[bool, str]:
    """Undated documents come last."""
    return not sentence.document.date, sentence.document.date or ""


def _is_mostly_quoted(words: list[str]) -> bool:
    if '"' not in words:
        return False
    marks = [place for place, word in enumerate(words) if word == '"'] + [len(words)]
    return len(marks) == 2 or 3 * sum(
        b - a for a, b in zip(marks[::2], marks[1::2], strict=False)
    ) > len(words)
