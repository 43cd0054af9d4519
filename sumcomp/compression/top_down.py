"""Top-down alignment (Knight and Marcu 2000): match the rules of two parses from their roots."""

from collections.abc import Sequence

from sumcomp.syntax.tree import Tree


def align_top_down(source: Tree, short: Tree, kept: Sequence[int]) -> list[int]:
    """The phrases of `source` whose rule is matched by a rule of the compression's own parse.

    `kept` gives the source position of each word of `short`. Two rules match when each short
    child has the label, and lies within the words, of a source child of its own. Nothing below
    a failed match is used, so a pair whose roots do not match gives no phrases at all.
    """

    def covers(node: int, other: int) -> bool:
        first, last = kept[short.starts[other]], kept[short.ends[other] - 1]
        both_words = not source.children[node] and not short.children[other]
        alike = both_words or source.labels[node] == short.labels[other]
        return alike and source.starts[node] <= first and last < source.ends[node]

    matched = []
    pending = [(source.root, short.root)] if covers(source.root, short.root) else []
    while pending:
        node, other = pending.pop()
        remaining = iter(source.children[node])
        partners = [
            (next((child for child in remaining if covers(child, wanted)), -1), wanted)
            for wanted in short.children[other]
        ]
        if partners and all(child >= 0 for child, _ in partners):
            matched.append(node)
            pending += partners
    return sorted(matched)
