"""Examples and batches for training the encoder."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from omegaconf import DictConfig

from sumcomp.syntax.treebank import Bracketing, join_hyphens, read_trees
from sumcomp.training.pairs import read_pairs

MAX_WORDS = 80
MIN_LABEL_COUNT = 8
# Only some treebanks mark these, so the parser learns none of them.
_FLATTENED = {"NML", "NX", "CAPTION", "HEADING", "TITLE", "CIT", "SU", "EDITED"}


@dataclass
class Marked:
    """A sentence with the words that its compression kept."""

    words: list[str]
    keep: list[bool]
    natural: bool = True  # its length is one to learn, and not only its choice of words


Example = TypeVar("Example", Bracketing, Marked)


def load_trees(sources: Sequence[DictConfig]) -> list[Bracketing]:
    """Each source has a `path`, and may have a `limit` on trees and a `max_words`."""
    examples = []
    for source in sources:
        longest = source.get("max_words", MAX_WORDS)
        trees = [tree for tree in read_trees(source.path) if len(tree.words) <= longest]
        for tree in random.Random(0).sample(
            trees, min(len(trees), source.get("limit", len(trees)))
        ):
            tree = join_hyphens(tree)
            tree.brackets = [b for b in dict.fromkeys(tree.brackets) if b[2] not in _FLATTENED]
            examples.append(tree)
    return examples


def label_chains(tree: Bracketing) -> dict[tuple[int, int], str]:
    """The labels over each span, innermost first, as in "VP+S"."""
    chains: dict[tuple[int, int], str] = {}
    for start, end, label in tree.brackets:
        inner = chains.get((start, end))
        chains[start, end] = f"{inner}+{label}" if inner else label
    return chains


def vocabularies(trees: Sequence[Bracketing]) -> tuple[list[str], list[str]]:
    """The tags, and the label chains that are common enough to learn."""
    chains = Counter(chain for tree in trees for chain in label_chains(tree).values())
    labels = sorted(c for c, count in chains.items() if count >= MIN_LABEL_COUNT or "+" not in c)
    return sorted({tag for tree in trees for tag in tree.tags}), labels


def load_marked(paths: Sequence[str], natural: bool = True) -> list[Marked]:
    numbers = random.Random(0)
    examples = []
    for path in paths:
        for pair in read_pairs(path):
            if pair.deletions and len(pair.words) <= MAX_WORDS:
                words = [_some_number(numbers) if word == "##" else word for word in pair.words]
                keep = [place in pair.deletions[0] for place in range(len(words))]
                examples.append(Marked(words, keep, natural))
    return examples


def _some_number(numbers: random.Random) -> str:
    """A stand-in for a masked number, so that the encoder learns from digits."""
    low, high = numbers.choice([(2, 30), (2, 30), (10, 99), (100, 300), (1995, 2015)])
    return str(numbers.randint(low, high))


class Batches(Generic[Example]):
    """Endless batches of about `words` words and of like length, each fixed by its number."""

    def __init__(self, examples: Sequence[Example], words: int, seed: int) -> None:
        self._examples: Sequence[Example] = examples
        self._words, self._seed = words, seed
        self._epoch = 0
        self._batches: list[list[Example]] = self._shuffled(0)

    def _shuffled(self, epoch: int) -> list[list[Example]]:
        generator = random.Random(f"{self._seed} {epoch}")
        batches: list[list[Example]] = [[]]
        for example in sorted(self._examples, key=lambda e: (len(e.words), generator.random())):
            if batches[-1] and (len(batches[-1]) + 1) * len(example.words) > self._words:
                batches.append([])
            batches[-1].append(example)
        generator.shuffle(batches)
        return batches

    def __len__(self) -> int:
        return len(self._batches)

    def __getitem__(self, number: int) -> list[Example]:
        epoch, index = divmod(number, len(self))
        if epoch != self._epoch:
            self._epoch, self._batches = epoch, self._shuffled(epoch)
        return self._batches[index]
