"""The few places where a phrase may stay although the head above it goes."""

from sumcomp.compression.guards.reading import CLAUSES, NAMES, Reading

_UNSURE = ("negation", "hedge", "modal", "doubting", "condition", "claiming")


def neutral_claim(reading: Reading, node: int) -> int:
    """The child that "he said" reports, which `attribution` may yet tie to it; else -1."""
    tree, verb = reading.tree, reading.tree.heads[node]
    if tree.labels[node] in CLAUSES:  # the claim comes first: "prices rose, he has said"
        while reading.holds([verb], "be", "have") and reading.tags[verb + 1] in ("VBN", "VBG"):
            verb += 1
    if "reporting" not in reading.kinds[verb]:
        return -1
    for child in tree.children[node]:
        clause, start = child, tree.starts[child]
        if tree.labels[child] == "SBAR":
            clause = tree.head_children[child]
        opening = reading.words[start : tree.starts[clause]]
        is_claim = opening in ([], ["that"]) and reading.is_statement(clause)
        if is_claim and child != tree.head_children[node]:
            frame = range(start) if verb < start else range(tree.ends[child], tree.ends[node])
            return -1 if reading.holds(frame, *_UNSURE) else child
    return -1


def apposed_name(reading: Reading, node: int) -> int:
    """The second half of "the mayor, Ann Lee,", which can stand for the whole; else -1."""
    tree = reading.tree
    children = tree.children[node]
    if tree.labels[children[0]] != "NP":
        return -1
    shape = [tree.labels[child] for child in children]
    if shape not in (["NP", ",", "NP"], ["NP", ",", "NP", ","], ["NP", "NP"]):
        return -1
    second = children[shape.index("NP", 1)]
    described = tree.labels[tree.heads[children[0]]] in ("NN", "NNS")
    named = tree.labels[tree.heads[second]] in NAMES and not reading.is_time(second)
    doubted = reading.holds(reading.span(children[0]), "negation", "quantifier")
    return second if described and named and not doubted else -1


def conjuncts(reading: Reading, node: int, asserted: bool) -> list[int]:
    """Coordinated phrases, or the clauses that stand side by side or after a dateline."""
    tree, labels = reading.tree, reading.tree.labels
    children, head = tree.children[node], tree.head_children[node]
    shape = [labels[child] for child in children]
    has_verb = "VP" in shape or labels[node] in ("SBAR", "VP", "SINV", "SQ")
    if asserted and not has_verb and (clauses := list(filter(reading.is_statement, children))):
        return clauses
    if head < reading.size or ("CC" not in shape[1:] and "CONJP" not in shape):
        return []
    alike = [child for child in children if labels[child] == labels[head]]
    return alike if len(alike) > 1 else []
