"""Which source words a compression kept."""

from collections.abc import Callable, Sequence

from sumcomp.syntax.tree import Tree


def align(
    source: Sequence[str],
    compression: Sequence[str],
    gap_cost: Callable[[int, int], int] | None = None,
) -> tuple[int, ...] | None:
    """The source positions of the compression's words, or None if it is not a deletion.

    Repeated words allow several answers. The one returned has the least total `gap_cost(start,
    end)` over its runs of deleted words; without one, it has the fewest runs. Case is ignored.
    """
    places: dict[str, list[int]] = {}
    for index, word in enumerate(source):
        places.setdefault(word.casefold(), []).append(index)

    def cost(start: int, end: int) -> int:
        return 0 if start == end else gap_cost(start, end) if gap_cost else 1

    # For each position just past the last matched word: the cheapest way to get there.
    paths: dict[int, tuple[int, tuple[int, ...]]] = {0: (0, ())}
    for options in [*(places.get(word.casefold(), []) for word in compression), [len(source)]]:
        reached = {}
        for index in options:
            ways = [
                (total + cost(start, index), (*kept, index))
                for start, (total, kept) in paths.items()
                if start <= index
            ]
            if ways:
                reached[index + 1] = min(ways)
        paths = reached
    return paths[len(source) + 1][1][:-1] if paths and compression else None


def align_bottom_up(tree: Tree, compression: Sequence[str]) -> tuple[int, ...] | None:
    """The marking of `tree`'s words that deletes the fewest constituents."""
    starting: list[list[int]] = [[] for _ in tree.words]
    for start, end in zip(tree.starts, tree.ends, strict=True):
        starting[start].append(end)

    def constituents(start: int, end: int) -> int:
        count = 0
        while start < end:
            start, count = max(stop for stop in starting[start] if stop <= end), count + 1
        return count

    return align(tree.words, compression, constituents)
