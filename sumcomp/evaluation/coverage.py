"""Coverage (Hirao et al. 2003, equations 7 to 9), and the gold sets that it needs.

A cluster's `gold` is a list of items, an item a list of alternatives, and an alternative a list
of sentences, quoted from the documents, that together say the item.
"""

from collections.abc import Collection, Sequence
from typing import Any

from sumcomp.errors import SumcompError
from sumcomp.extraction.terms import terms_of
from sumcomp.text.model import Document, Sentence
from sumcomp.text.sentences import split_sentences

Alternative = list[set[int]]  # each of its sentences, as the rows at which that sentence stands
Gold = list[list[Alternative]]

DERIVED_SHARE = 0.5  # of a reference sentence's content words, for an alternative to say it
DERIVED_SIZE = 3  # sentences in one alternative, at most


def coverage(gold: Gold, chosen: Collection[int]) -> float:
    def share(alternative: Alternative) -> float:
        return sum(not rows.isdisjoint(chosen) for rows in alternative) / len(alternative)

    return sum(max(map(share, item)) for item in gold) / len(gold)


def locate_gold(gold: Any, sentences: Sequence[Sentence], cluster: str) -> Gold:
    """A quoted sentence stands where its middle falls, so the splitting need not match ours."""
    texts = ["".join(sentence.text.split()) for sentence in sentences]
    joined, row_at = "".join(texts), [row for row, text in enumerate(texts) for _ in text]

    def listed(value: Any, kind: type) -> list[Any]:
        if not (
            isinstance(value, list) and value and all(isinstance(v, kind) and v for v in value)
        ):
            raise SumcompError(
                f"the gold of cluster {cluster} must be a list of items, each a list of "
                "alternatives, each a list of sentences"
            )
        return value

    def rows_of(quoted: str) -> set[int]:
        rows, start, wanted = set(), -1, "".join(quoted.split())
        while wanted and (start := joined.find(wanted, start + 1)) >= 0:
            rows.add(row_at[start + len(wanted) // 2])
        if not rows:
            raise SumcompError(
                f"no document of cluster {cluster} holds the gold sentence {quoted!r}"
            )
        return rows

    return [
        [[rows_of(each) for each in listed(alternative, str)] for alternative in listed(item, list)]
        for item in listed(gold, list)
    ]


def derive_gold(reference: str, sentences: Sequence[Sentence]) -> Gold:
    """Each sentence of the reference is an item, and each document may offer one alternative.

    An item that no document says is left out.
    """
    content = terms_of([*sentences, *split_sentences(Document("", reference))]).content
    words = [set(content[row].tolist()) for row in range(len(content))]
    documents: dict[int, list[int]] = {}
    for row, sentence in enumerate(sentences):
        documents.setdefault(id(sentence.document), []).append(row)

    def alternative(wanted: set[int], rows: list[int]) -> Alternative:
        missing, taken = set(wanted), Alternative()
        while len(taken) < DERIVED_SIZE:
            best = max(rows, key=lambda row: len(words[row] & missing))
            if len(words[best] & missing) < 2:
                break
            taken.append({best})
            missing -= words[best]
            if len(missing) <= (1 - DERIVED_SHARE) * len(wanted):
                return taken
        return []

    items = (
        [found for rows in documents.values() if (found := alternative(wanted, rows))]
        for wanted in words[len(sentences) :]
    )
    return [item for item in items if item]
