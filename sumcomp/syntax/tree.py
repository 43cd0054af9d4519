"""Constituency trees as parallel lists."""

from collections.abc import Iterable, Sequence

from sumcomp.syntax.heads import head_position

Bracket = tuple[int, int, str]


class Tree:
    """Nodes below `len(words)` are the tagged words. Phrases follow, children first, root last."""

    __slots__ = (
        "children",
        "ends",
        "head_children",
        "heads",
        "labels",
        "parents",
        "starts",
        "words",
    )

    def __init__(
        self, words: Sequence[str], tags: Sequence[str], brackets: Iterable[Bracket]
    ) -> None:
        """`brackets` are (start, end, label), in the order in which they close."""
        size = len(words)
        self.words = list(words)
        self.labels = list(tags)
        self.children: list[list[int]] = [[] for _ in words]
        self.parents = [-1] * size
        self.starts = list(range(size))
        self.ends = list(range(1, size + 1))
        self.heads = list(range(size))  # each node's head word
        self.head_children = [-1] * size
        loose: list[int] = []  # nodes that have no parent yet
        read = 0
        for start, end, label in brackets:
            loose += range(read, end)
            read = end
            self._close(loose, start, label)
        loose += range(read, size)
        if len(loose) > 1 or loose[0] < size:
            self._close(loose, 0, "X")

    def _close(self, loose: list[int], start: int, label: str) -> None:
        labels, node, first = self.labels, len(self.labels), len(loose)
        while first and self.starts[loose[first - 1]] >= start:
            first -= 1
            self.parents[loose[first]] = node
        children = loose[first:]
        loose[first:] = [node]
        head = children[head_position(label, tuple([labels[child] for child in children]))]
        labels.append(label)
        self.children.append(children)
        self.parents.append(-1)
        self.starts.append(start)
        self.ends.append(self.ends[children[-1]])
        self.heads.append(self.heads[head])
        self.head_children.append(head)

    @property
    def root(self) -> int:
        return len(self.labels) - 1

    @property
    def tags(self) -> list[str]:
        return self.labels[: len(self.words)]

    @property
    def phrases(self) -> range:
        return range(len(self.words), len(self.labels))

    @property
    def brackets(self) -> list[Bracket]:
        return [(self.starts[node], self.ends[node], self.labels[node]) for node in self.phrases]

    def bracketed(self, node: int) -> str:
        inside = " ".join(map(self.bracketed, self.children[node])) or (
            self.words[node].replace("(", "-LRB-").replace(")", "-RRB-")
        )
        return f"({self.labels[node]} {inside})"

    def __str__(self) -> str:
        return self.bracketed(self.root)
