"""Two faults that come of scoring each span alone, when the end of a phrase is in doubt."""

from sumcomp.syntax.tree import Bracket, Tree


def repaired(tree: Tree) -> Tree:
    """Every preposition gets one phrase: not none, and not one for each place where it may end."""
    missing = [_missing(tree, word) for word, tag in enumerate(tree.tags) if tag in ("IN", "TO")]
    surplus = [node for node in tree.phrases if tree.labels[node] == "PP" and _repeats(tree, node)]
    if not surplus and not any(missing):
        return tree
    brackets = [
        b for node, b in zip(tree.phrases, tree.brackets, strict=True) if node not in surplus
    ]
    brackets += filter(None, missing)
    return Tree(tree.words, tree.tags, sorted(brackets, key=lambda span: (span[1], -span[0])))


def _missing(tree: Tree, word: int) -> Bracket | None:
    parent = tree.parents[word]
    siblings = tree.children[parent]
    if tree.labels[parent] not in ("VP", "NP", "S", "ADJP") or word not in siblings[:-1]:
        return None
    following = siblings[siblings.index(word) + 1]
    if len(siblings) == 2 or tree.labels[following] not in ("NP", "S"):
        return None
    has_subject = tree.labels[following] == "S" and tree.starts[following] < tree.heads[following]
    return word, tree.ends[following], "SBAR" if has_subject else "PP"


def _repeats(tree: Tree, node: int) -> bool:
    """Whether this is a PP around a PP, other than a coordination or "from here to there"."""
    first, *rest = tree.children[node]
    if node == tree.root or tree.labels[first] != "PP" or not rest:
        return False
    coordinated = any(tree.labels[child] in ("CC", "CONJP") for child in rest)
    return not coordinated and tree.words[tree.starts[first]].lower() != "from"
