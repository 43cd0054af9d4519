"""Guards from the tree: dependents need their heads, and heads need what completes them.

A node's *anchors* are the words of which one stays whenever anything in the node does. Most nodes
have one, their head word. Coordinated clauses and appositions have several.
"""

from itertools import combinations

from sumcomp.compression.guards.completion import Need, needs
from sumcomp.compression.guards.reading import CLAUSES, FINITE, NAMES, Reading
from sumcomp.syntax.heads import PUNCTUATION

Anchors = tuple[int, ...]
_UNSURE = ("negation", "hedge", "modal", "doubting", "condition", "claiming")


def guard(reading: Reading) -> None:
    walk = _Walk(reading)
    reading.statements += walk.visit(reading.tree.root, True, False)
    reading.need(walk.loose_marks, *reading.statements)


class _Walk:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.tree = reading, reading.tree
        self.loose_marks: list[int] = []  # punctuation that belongs to no one statement

    def visit(self, node: int, asserted: bool, strict: bool) -> Anchors:
        """`asserted`: the sentence states this node. `strict`: dropping a detail would widen it."""
        tree, reading, labels = self.tree, self.reading, self.tree.labels
        children = tree.children[node]
        if len(children) == 1:
            return self.visit(children[0], asserted, strict)
        if not children:
            return (node,)
        if conjuncts := self._conjuncts(node, asserted):
            return self._coordination(node, conjuncts, asserted, strict)
        head = tree.head_children[node]
        anchors = self.visit(head, asserted, strict or self._turns_strict(node, head))
        claim = self._neutral_claim(node) if asserted else -1
        wanted = needs(reading, node, strict)
        twin = self._apposition(node)
        for child in children:
            if child == head:
                continue
            if labels[child] in PUNCTUATION and asserted and labels[node] in CLAUSES:
                self.loose_marks.append(child)
                continue
            if child < reading.size:
                own: Anchors = (child,)
            else:
                helped = labels[child] == "VP" and reading.holds(anchors, "be", "have")
                stated = child == claim or (asserted and helped and labels[node] == "VP")
                own = self.visit(child, stated, self._is_strict(node, child, strict))
            if child == claim:
                reading.statements += own
                reading.need(anchors, *own)
                if reading.words[tree.starts[child]] == "that" and labels[child] == "SBAR":
                    reading.need([tree.starts[child]], *anchors)
            elif child == twin:
                twins = own
            else:
                reading.need(own, *anchors)
                if (need := wanted.get(child)) == Need.MEANING:
                    reading.need(anchors, *own)
                elif need == Need.GRAMMAR:
                    reading.grammar += [((anchor,), own) for anchor in anchors]
        return anchors + twins if twin >= 0 else anchors

    def _turns_strict(self, node: int, child: int) -> bool:
        """Whether something before `child` in its phrase negates it or makes it a condition."""
        tree, reading = self.tree, self.reading
        for sibling in tree.children[node]:
            if sibling == child:
                break
            first, head = reading.kinds[tree.starts[sibling]], reading.kinds[tree.heads[sibling]]
            if "negation" in first and tree.labels[sibling] in ("RB", "ADVP", "NP"):
                return reading.words[tree.starts[sibling] + 1] not in ("only", "just")
            if sibling < reading.size and ("condition" in head or "restricting" in head):
                return True
        return False

    def _is_strict(self, node: int, child: int, strict: bool) -> bool:
        tree, reading = self.tree, self.reading
        start = tree.starts[child]
        if reading.words[start - 1] == "," or (
            "circumstantial" in reading.kinds[start] and tree.labels[child] in ("PP", "SBAR")
        ):
            return False
        return strict or self._turns_strict(node, child)

    def _is_statement(self, node: int) -> bool:
        tree = self.tree
        if tree.labels[node] not in ("S", "SINV") or tree.labels[tree.heads[node]] not in FINITE:
            return False
        return tree.starts[node] < tree.heads[node]

    def _neutral_claim(self, node: int) -> int:
        """The clause that "he said" reports, which `attribution` may yet tie to it; else -1."""
        tree, reading = self.tree, self.reading
        verb = tree.heads[node]
        if tree.labels[node] in CLAUSES:  # the clause comes first: "prices rose, he has said"
            while reading.holds([verb], "be", "have") and reading.tags[verb + 1] in ("VBN", "VBG"):
                verb += 1
        if "reporting" not in reading.kinds[verb]:
            return -1
        for child in tree.children[node]:
            clause = child
            if tree.labels[child] == "SBAR":
                opening = reading.words[tree.starts[child] : tree.starts[tree.head_children[child]]]
                if opening not in ([], ["that"]):
                    continue
                clause = tree.head_children[child]
            if child != tree.head_children[node] and self._is_statement(clause):
                frame = (
                    range(tree.starts[child])
                    if child > verb < tree.starts[child]
                    else (range(tree.ends[child], tree.ends[node]))
                )
                return -1 if reading.holds(frame, *_UNSURE) else child
        return -1

    def _apposition(self, node: int) -> int:
        """The second half of "the mayor, Ann Lee,", which can stand for the whole; else -1."""
        tree = self.tree
        children = tree.children[node]
        shape = [tree.labels[child] for child in children] if tree.labels[node] == "NP" else []
        if shape not in (["NP", ",", "NP"], ["NP", ",", "NP", ","], ["NP", "NP"]):
            return -1
        second = children[shape.index("NP", 1)]
        described = tree.labels[tree.heads[children[0]]] in ("NN", "NNS")
        named = tree.labels[tree.heads[second]] in NAMES and not self.reading.is_time(second)
        doubted = self.reading.holds(self.reading.span(children[0]), "negation", "quantifier")
        return second if described and named and not doubted else -1

    def _conjuncts(self, node: int, asserted: bool) -> list[int]:
        tree, labels = self.tree, self.tree.labels
        children, label = tree.children[node], labels[node]
        shape = [labels[child] for child in children]
        if asserted and "VP" not in shape and label not in ("SBAR", "VP", "SINV", "SQ"):
            if clauses := [child for child in children if self._is_statement(child)]:
                return clauses
        if "CC" not in shape[1:] and "CONJP" not in shape:
            return []
        head = tree.head_children[node]
        alike = [child for child in children if labels[child] == labels[head]]
        return alike if head >= self.reading.size and len(alike) > 1 else []

    def _coordination(
        self, node: int, conjuncts: list[int], asserted: bool, strict: bool
    ) -> Anchors:
        tree, reading, labels = self.tree, self.reading, self.tree.labels
        others = [child for child in tree.children[node] if child not in conjuncts]
        joints = [child for child in others if labels[child] in ("CC", "CONJP")]
        parent = tree.parents[node]
        whole = len(conjuncts) > 1 and (
            strict
            or any(
                reading.words[i] not in ("and", "but", "yet", "so", "as", "well")
                for j in joints
                for i in reading.span(j)
            )
            or reading.words[tree.starts[node] - 1] in ("between", "both")
            or (labels[node] == "NP" and labels[parent] == "S" and reading.subject(parent) == node)
        )
        parts = [self.visit(child, asserted and not whole, strict) for child in conjuncts]
        free = not whole and len(parts) <= 3 and (labels[conjuncts[0]] in ("S", "SINV", "VP"))
        anchors = sum(parts, ()) if free else parts[0]
        for part in parts[1:]:
            reading.need(part, *anchors)
            if whole:
                reading.need(anchors, *part)
        wanted = needs(reading, node, strict) if labels[node] in CLAUSES | {"VP"} else {}
        for child in others:
            before = [p for p in parts if p[0] < tree.starts[child]]
            after = parts[len(before) :]
            own = self.visit(child, False, strict)
            if labels[child] in PUNCTUATION and not (before and after):
                if asserted:
                    self.loose_marks.append(child)
                else:
                    reading.need(own, *anchors)
            elif child in joints and before and after:
                reading.bind(reading.span(child))
                reading.need(own, *after[0])
                reading.need(own, *(sum(before, ()) if free else anchors))
                # No two conjuncts stay without the word that joins them.
                if free:
                    pairs = [
                        (a, b)
                        for x, y in combinations([*before, after[0]], 2)
                        for a in x
                        for b in y
                    ]
                    reading.meaning += [(pair, own) for pair in pairs]
                else:
                    reading.need(
                        after[0] + (sum(before[1:], ()) if child == joints[0] else ()), *own
                    )
            else:
                reading.need(own, *anchors)
                if wanted.get(child) == Need.MEANING or (whole and child in joints):
                    reading.need(anchors, *own)
                elif before and after and labels[child] in PUNCTUATION and not joints:
                    reading.meaning += [((a, b), own) for a in before[-1] for b in after[0]]
        return anchors
