"""Guards from the tree: dependents need their heads, and heads need what completes them.

A node's *anchors* are the words of which one stays whenever anything in the node does. Most nodes
have one, their head word. Coordinated clauses and appositions have several.
"""

from itertools import combinations, product

from sumcomp.compression.guards import promotion
from sumcomp.compression.guards.completion import is_ranked, needs
from sumcomp.compression.guards.reading import CLAUSES, FINITE, NOUNS, VERBS, Reading
from sumcomp.syntax.heads import PUNCTUATION

Anchors = tuple[int, ...]
MOST_FREE_CONJUNCTS = 3  # of a longer list, the first always stays
_ADDITIVE = frozenset({"and", "but", "yet", "so", "as", "well"})


def guard(reading: Reading) -> None:
    walk = _Walk(reading)
    reading.statements += walk.visit(reading.tree.root, True, False)
    reading.need(walk.loose_marks, *reading.statements)
    finite = [word for word in range(reading.size) if reading.tags[word] in FINITE]
    if finite:  # a tree may hang a whole sentence from a noun
        reading.need([w for w in reading.statements if reading.tags[w] not in VERBS], finite[0])
    _lost_subjects(reading, finite)


def _lost_subjects(reading: Reading, finite: list[int]) -> None:
    """A finite verb that the tree gives no subject keeps the nouns that might be one."""
    tags, nominal = reading.tags, NOUNS | {"PRP", "CD", "WDT", "WP", "EX"}
    for verb in finite:
        if reading.subject_of(verb) < 0:
            before = verb - 1 - (tags[verb - 1] == "RB")
            if tags[before] in nominal:
                reading.need([verb], before)
            elif earlier := [word for word in range(verb) if tags[word] in nominal]:
                reading.need([verb], *earlier)


class _Walk:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.tree = reading, reading.tree
        self.loose_marks: list[int] = []  # punctuation that belongs to no one statement

    def visit(self, node: int, asserted: bool, strict: bool) -> Anchors:
        """`asserted`: the sentence states this node. `strict`: dropping a detail would widen it."""
        tree, reading, labels = self.tree, self.reading, self.tree.labels
        children = tree.children[node]
        if len(children) < 2:
            return self.visit(children[0], asserted, strict) if children else (node,)
        if conjuncts := promotion.conjuncts(reading, node, asserted):
            return self._coordination(node, conjuncts, asserted, strict)
        head, label = tree.head_children[node], labels[node]
        turn = self._turning_point(node) if label != "NP" else reading.size
        anchors = self.visit(head, asserted, strict or tree.starts[head] > turn)
        claim = promotion.neutral_claim(reading, node) if asserted else -1
        twin = promotion.apposed_name(reading, node) if label == "NP" else -1
        wanted = needs(reading, node, strict or turn < tree.heads[node])
        alternatives: Anchors = ()
        for child in children:
            if child == head:
                continue
            if child >= reading.size:
                helped = label == labels[child] == "VP" and reading.holds(anchors, "be", "have")
                inherits = (strict or tree.starts[child] > turn) and self._is_in_scope(child)
                if label == "NP" and labels[child] in (
                    "SBAR",
                    "VP",
                ):  # "the last one taken [before May]"
                    is_aside = reading.words[tree.starts[child] - 1] == ","
                    inherits = not is_aside and is_ranked(
                        reading, tree.starts[node], tree.heads[node]
                    )
                own = self.visit(child, child == claim or (asserted and helped), inherits)
            elif asserted and label in CLAUSES and labels[child] in PUNCTUATION:
                self.loose_marks.append(child)
                continue
            else:
                own = (child,)
            if child == claim:
                reading.statements += own
                reading.need(anchors, *own)
                if labels[child] == "SBAR" and len(tree.children[child]) > 1:
                    reading.need([tree.starts[child]], *anchors)  # "that"
            elif child == twin:
                alternatives = own
            else:
                reading.need(own, *anchors)
                if child in wanted:
                    (reading.need if wanted[child] else reading.prefer)(anchors, *own)
        return anchors + alternatives

    def _turning_point(self, node: int) -> int:
        """The word after which this phrase is negated, restricted or a condition."""
        tree, reading = self.tree, self.reading
        for child in tree.children[node]:
            first = tree.starts[child]
            if not (kinds := reading.kinds[first]):
                continue
            if "negation" in kinds and tree.labels[child] in ("RB", "ADVP", "NP"):
                return reading.size if reading.words[first + 1] in ("only", "just") else first
            if child < reading.size and ("condition" in kinds or "restricting" in kinds):
                return first
            if reading.words[first] == "only" and reading.tags[first - 1] == "MD":
                return first
        return reading.size

    def _is_in_scope(self, child: int) -> bool:
        """Negation reaches neither past a comma, nor into a scene or most details of a noun."""
        tree, reading = self.tree, self.reading
        first, parent = tree.starts[child], tree.parents[child]
        if tree.labels[parent] == "NP" and first > tree.heads[parent]:
            return reading.words[first] == "of"
        return reading.words[first - 1] != "," and not reading.sets_scene(child)

    def _coordination(
        self, node: int, conjuncts: list[int], asserted: bool, strict: bool
    ) -> Anchors:
        tree, reading, labels = self.tree, self.reading, self.tree.labels
        others = [child for child in tree.children[node] if child not in conjuncts]
        joints = [child for child in others if labels[child] in ("CC", "CONJP")]
        whole = len(conjuncts) > 1 and (
            strict
            or any(reading.words[i] not in _ADDITIVE for j in joints for i in reading.span(j))
            or reading.words[tree.starts[node] - 1] in ("between", "both")
        )
        parts = [self.visit(child, asserted and not whole, strict) for child in conjuncts]
        is_clausal = labels[conjuncts[0]] in ("S", "SINV", "VP")
        # In "was [built] and carries", the second verb cannot take the place of the first.
        finiteness = {reading.tags[tree.heads[child]] in FINITE for child in conjuncts}
        free = (
            is_clausal and len(finiteness) == 1 and not whole and len(parts) <= MOST_FREE_CONJUNCTS
        )
        anchors = sum(parts, ()) if free else parts[0]
        for part in parts[1:]:
            reading.need(part, *anchors)
            if whole:
                reading.need(anchors, *part)
            elif reading.is_subject(node):  # the verb agrees with them all, and may need them all
                joint_verb = reading.holds(
                    reading.span(tree.head_children[tree.parents[node]])[:4], "collective"
                )
                (reading.need if joint_verb else reading.prefer)(anchors, *part)
        wanted = needs(reading, node, strict) if labels[node] in CLAUSES | {"VP"} else {}
        for child in others:
            before = [part for part in parts if part[0] < tree.starts[child]]
            after = parts[len(before) :]
            own, is_mark = self.visit(child, False, strict), labels[child] in PUNCTUATION
            if child in joints and before and after:
                reading.bind(reading.span(child))
                self._join(own, before, after[0], free)
            elif is_mark and asserted and not (before and after):
                self.loose_marks.append(child)
            else:
                reading.need(own, *anchors)
                if wanted.get(child) or (whole and child in joints):
                    reading.need(anchors, *own)
                elif is_mark and before and after and not joints:
                    reading.meaning += [(pair, own) for pair in product(before[-1], after[0])]
        return anchors

    def _join(self, joint: Anchors, before: list[Anchors], after: Anchors, free: bool) -> None:
        """An "and" needs something on each side, and no two conjuncts stay without it."""
        reading = self.reading
        reading.need(joint, *after)
        if free:
            reading.need(joint, *sum(before, ()))
            for left, right in combinations([*before, after], 2):
                reading.meaning += [(pair, joint) for pair in product(left, right)]
        else:
            reading.need(sum(before[1:], after), *joint)
