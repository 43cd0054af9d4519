"""What a summary asks of a cut beyond the guards. It has other sentences, so it can be choosy."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from sumcomp.selection import readability
from sumcomp.syntax.tree import Tree

SHORTEST_CUT = 10  # words; below this a cut reads as a scrap
_RESTRICTING = ("PP", "SBAR", "VP", "S")
_COMMON = ("NN", "NNS")


def untidy(tree: Tree, marks: np.ndarray) -> np.ndarray:
    """For each row of `marks`, which is [cuts, tokens], whether the cut would read badly."""
    pairs = np.array([*_ties(tree), *_quotations(tree.words)], np.int64).reshape(-1, 2)
    flawed = (marks[:, pairs[:, 0]] & ~marks[:, pairs[:, 1]]).any(axis=1)
    flawed |= marks[:, [word[-1].isalnum() for word in tree.words]].sum(axis=1) < SHORTEST_CUT
    flawed |= tree.labels[tree.root] not in ("S", "SINV")  # a parse not to be trusted
    flawed &= ~marks.all(axis=1)
    flawed |= ~marks[:, [tag.startswith(("VB", "MD")) for tag in tree.tags]].any(axis=1)
    if readability.standing_alone(tree.words) >= readability.FLAWED:
        for row in np.flatnonzero(~flawed & ~marks[:, 0]):  # it may now open with "he"
            kept = [tree.words[token] for token in np.flatnonzero(marks[row])]
            flawed[row] = readability.standing_alone(kept) < readability.FLAWED
    return flawed


def _ties(tree: Tree) -> Iterator[tuple[int, int]]:
    """Pairs of tokens: if the first stays, so must the second."""
    labels, heads = tree.labels, tree.heads
    for node in tree.phrases:
        children, head = tree.children[node], heads[node]
        for before, child in pairwise(children):
            if labels[before] == "CC":
                yield before, heads[child]
            elif labels[child] in ("PRT", "RP"):
                yield heads[before], heads[child]
        if labels[node] != "NP":
            continue
        nouns = [child for child in children if labels[child] in _COMMON and child != head]
        yield from ((noun, other) for noun in nouns for other in nouns if noun != other)
        first = children[0]
        if labels[head] in _COMMON:  # "time trial qualities", "Iraqi waters"
            names = [
                c for c in children if labels[c] in ("NNP", "JJ") and tree.words[c][0].isupper()
            ]
            yield from ((head, word) for word in nouns + names)
        elif labels[first] == "DT":  # "the leader Ann Lee"
            yield from ((first, noun) for noun in nouns)
        is_bare = labels[first] == "NP" and tree.ends[first] - tree.starts[first] <= 2
        if is_bare and heads[first] == head and labels[head] in _COMMON:  # "on the day" of what?
            yield from ((head, heads[c]) for c in children[1:2] if labels[c] in _RESTRICTING)


def _quotations(words: list[str]) -> Iterator[tuple[int, int]]:
    """A quotation stays whole or goes whole."""
    marks = [place for place, word in enumerate(words) if word == '"']
    for start, end in zip(marks[::2], marks[1::2], strict=False):
        inside = [token for token in range(start + 1, end) if words[token][0].isalnum()]
        yield from zip(inside, inside[1:] + inside[:1], strict=True)
