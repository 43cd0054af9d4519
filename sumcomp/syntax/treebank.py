"""Penn-bracketed trees, reduced to tagged words and labelled spans."""

import gzip
import re
from dataclasses import dataclass
from pathlib import Path

import nltk

from sumcomp.errors import SumcompError
from sumcomp.syntax.tree import Bracket

_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_WRAPPERS = {"", "ROOT", "TOP", "S1"}
_UNSPOKEN = {"-NONE-", "CODE"}


@dataclass
class Bracketing:
    """A tree as spans. A bracket comes after those inside it."""

    words: list[str]
    tags: list[str]
    brackets: list[Bracket]


def from_nltk(tree: nltk.Tree) -> Bracketing:
    """Drop the outer wrapper, function tags and empty elements."""
    result = Bracketing([], [], [])

    def visit(node: nltk.Tree) -> None:
        label = node.label()
        if label in _UNSPOKEN or len(node) == 0:
            return
        if isinstance(node[0], str):
            result.words.append(_ESCAPES.get(node[0], node[0]))
            result.tags.append(label)
            return
        start = len(result.words)
        for child in node:
            if isinstance(child, str):
                raise ValueError(f"the word {child!r} has no tag")
            visit(child)
        if len(result.words) > start and label not in _WRAPPERS:
            result.brackets.append((start, len(result.words), re.split("[-=]", label)[0]))

    visit(tree)
    return result


def read_trees(path: str | Path) -> list[Bracketing]:
    """Read a file of trees, plain or gzipped; a tree may run over several lines."""
    opener = gzip.open if str(path).lower().endswith(".gz") else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            forest = nltk.Tree.fromstring(f"(FILE {file.read()})")
        if any(isinstance(tree, str) for tree in forest):
            raise ValueError("there is text outside the brackets")
        trees = [from_nltk(tree) for tree in forest]
    except (OSError, ValueError, EOFError) as error:
        reason = str(error).splitlines()[0]
        raise SumcompError(f"cannot read trees from {path}: {reason}") from error
    return [tree for tree in trees if tree.words]


def join_hyphens(tree: Bracketing) -> Bracketing:
    """Make "long - term" one word, as sumcomp's tokeniser leaves it."""
    words: list[str] = []
    tags: list[str] = []
    boundary: dict[int, int] = {}
    for index, (word, tag) in enumerate(zip(tree.words, tree.tags, strict=True)):
        inner_hyphen = tag == "HYPH" and word == "-" and 0 < index < len(tree.words) - 1
        if inner_hyphen or (index > 1 and index - 1 not in boundary and words[-1][-1] == "-"):
            words[-1] += word
            tags[-1] = tag if tag.startswith("NNP") or tag in ("NNS", "CD") else "JJ"
        else:
            boundary[index] = len(words)
            words.append(word)
            tags.append(tag)
    boundary[len(tree.words)] = len(words)
    brackets = [
        (boundary[start], boundary[end], label)
        for start, end, label in tree.brackets
        if start in boundary and end in boundary
        if end - start == 1 or boundary[end] - boundary[start] > 1 or label == "NP"
    ]
    return Bracketing(words, tags, brackets)
