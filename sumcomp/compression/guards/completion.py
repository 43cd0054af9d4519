"""Which of a phrase's children its head cannot do without."""

from collections.abc import Iterator
from enum import Enum
from itertools import pairwise

from sumcomp.compression.guards.reading import CLAUSES, NAMES, NOUNS, PAUSES, Reading, is_year
from sumcomp.compression.lexicon import lexicon
from sumcomp.syntax.heads import PUNCTUATION


class Need(Enum):
    MEANING = 1
    GRAMMAR = 2


Needs = Iterator[tuple[int, Need]]
_QUALIFYING = frozenset({"negation", "hedge", "limiter"})
_COMPLEMENT_OPENERS = frozenset({"that", "whether", "if", "how", "why", "what", "who", "which"})


def needs(reading: Reading, node: int, strict: bool) -> dict[int, Need]:
    tree = reading.tree
    children, label = tree.children[node], tree.labels[node]
    place = children.index(tree.head_children[node])
    wanted = dict(
        _RULES.get(label, _nothing)(reading, node, children[:place], children[place + 1 :], strict)
    )
    for child in children:
        if tree.labels[child] in ("RB", "ADVP", "DT", "CC", "RBR", "RBS"):
            if any(reading.kinds[word] & _QUALIFYING for word in reading.span(child)):
                wanted[child] = Need.MEANING
    return wanted


def _nothing(
    reading: Reading, node: int, before: list[int], after: list[int], strict: bool
) -> Needs:
    yield from ()


def _everything(
    reading: Reading, node: int, before: list[int], after: list[int], strict: bool
) -> Needs:
    labels = reading.tree.labels
    return ((child, Need.MEANING) for child in before + after if labels[child] not in PUNCTUATION)


def _clause(
    reading: Reading, node: int, before: list[int], after: list[int], strict: bool
) -> Needs:
    labels = reading.tree.labels
    yield reading.subject(node), Need.MEANING
    for child, following in pairwise(before):  # "If it rains, ..."
        if labels[child] == "SBAR" and labels[following] == ",":
            reading.grammar.append(((reading.tree.heads[child],), (following,)))
    if labels[node] != "S":  # inverted: the rest of the predicate, or the quotation, is a sibling
        parts = ("VP", "NP", "ADJP", "S")
        yield from ((child, Need.MEANING) for child in before + after if labels[child] in parts)
    elif reading.holds([reading.tree.heads[node]], "reporting", "claiming"):
        yield from ((child, Need.MEANING) for child in before if labels[child] == "S")


def _subordinate(
    reading: Reading, node: int, before: list[int], after: list[int], strict: bool
) -> Needs:
    tree = reading.tree
    for child in before:
        if reading.words[tree.starts[child]] == "that" and tree.labels[child] == "IN":
            verb = tree.heads[tree.parents[node]]
            if not reading.holds([verb], "reporting", "claiming"):
                yield child, Need.MEANING
        elif tree.labels[child] not in PUNCTUATION and tree.labels[child] not in ("ADVP", "NP"):
            yield child, Need.MEANING


def _preposition(
    reading: Reading, node: int, before: list[int], after: list[int], strict: bool
) -> Needs:
    tree = reading.tree
    for child in before:
        if child < reading.size and tree.labels[child] not in PUNCTUATION:
            yield child, Need.MEANING
    for child in after:
        if tree.labels[child] not in PUNCTUATION:
            yield child, Need.MEANING
            if child >= reading.size and reading.words[tree.ends[child]] in PAUSES:
                break


def _attached(reading: Reading, after: list[int]) -> Iterator[int]:
    """The children up to the first pause."""
    for child in after:
        if reading.words[reading.tree.starts[child]] in PAUSES:
            return
        if reading.tree.labels[child] not in PUNCTUATION:
            yield child


def _verb(reading: Reading, node: int, before: list[int], after: list[int], strict: bool) -> Needs:
    tree, labels = reading.tree, reading.tree.labels
    verb = tree.heads[node]
    kinds, passive = reading.kinds[verb], reading.is_passive(verb)
    complete = False
    if reading.tags[verb + 1] in ("RP", "RB") and "particle" in reading.kinds[verb + 1]:
        reading.need([verb], verb + 1)
    attached = list(_attached(reading, after))
    for child in attached:
        label, first = labels[child], tree.starts[child]
        opener = reading.words[first]
        if label == "NP":
            needed = not reading.is_time(child) or strict
            needed = needed or (len(attached) == 1 and not passive and "intransitive" not in kinds)
        elif label == "S":
            needed = not complete or "object_control" in kinds or strict
        elif label == "SBAR":
            bare = labels[tree.children[child][0]] in CLAUSES
            needed = bare or opener in _COMPLEMENT_OPENERS or ("be" in kinds and not complete)
            needed = needed or (strict and "circumstantial" not in reading.kinds[first])
        elif label == "PP":
            needed = (
                opener in ("of", "than")
                or f"{reading.words[verb]}_{opener}" in lexicon()["governed"]
            )
            if not complete and first <= verb + 2 and "intransitive" not in kinds:
                needed = needed or opener in ("to", "with", "as", "into") or not passive
            needed = needed or (strict and "circumstantial" not in reading.kinds[first])
        elif label in ("ADVP", "RB"):
            needed = (
                first == verb + 1
                and not reading.words[first].endswith("ly")
                and (
                    "time" not in reading.kinds[tree.heads[child]]
                    and not {"VP", "NP", "ADJP"} & {labels[c] for c in after}
                )
            )
            needed = needed or (strict and first > verb + 1)
        else:
            needed = label not in ("PRN", "CC", "INTJ")
        if needed:
            complete = complete or label not in ("PRT", "RP")
            yield child, Need.MEANING
    # An aside may stand between a verb and its complement: "was, he said, a mistake".
    for child in after[len(attached) :] if not complete else ():
        if labels[child] in ("VP", "ADJP") or (
            labels[child] in ("NP", "S", "SBAR") and kinds & {"be", "reporting", "claiming"}
        ):
            yield child, Need.MEANING
            break


def _adjective(
    reading: Reading, node: int, before: list[int], after: list[int], strict: bool
) -> Needs:
    tree = reading.tree
    for child in before:
        if tree.labels[child] in ("NP", "QP", "CD", "$", "RBR", "RBS", "NN") or strict:
            yield child, Need.MEANING
    for child in _attached(reading, after):
        first = tree.starts[child]
        scene = "circumstantial" in reading.kinds[first] or reading.words[first] == "in"
        if not scene or strict or reading.words[first] == "as":
            yield child, Need.MEANING


def _noun(reading: Reading, node: int, before: list[int], after: list[int], strict: bool) -> Needs:
    tree, labels, words = reading.tree, reading.tree.labels, reading.words
    head, start = tree.heads[node], tree.starts[node]
    named = labels[head] in NAMES
    definite = named or words[start] in ("the", "this", "that", "these") or labels[start] == "PRP$"
    # "Few drivers [who speed]", "the first woman [to win]": the detail is part of the claim.
    ranked = any(
        labels[i] in ("JJS", "RBS") or "ranking" in reading.kinds[i] for i in range(start, head + 1)
    )
    ranked = ranked and definite and not named and "time" not in reading.kinds[head]
    narrowed = (
        ranked or (strict and not definite) or reading.holds([start], "universal", "negation")
    )
    for child in before:
        label, first = labels[child], tree.starts[child]
        if label in PUNCTUATION:
            continue
        if label in ("QP", "$", "PDT") or (
            label == "CD" and not named and not is_year(words[child])
        ) or "quantifier" in reading.kinds[tree.heads[child]] or (narrowed and label != "DT"):
            yield child, Need.MEANING
        elif label in ("DT", "PRP$") or reading.tags[tree.ends[child] - 1] == "POS":
            if not named or (
                label == "DT" and reading.tags[first + 1] in NAMES and head - first <= 2
            ):
                yield child, Need.GRAMMAR
    generic = labels[head] == "NNS" and not definite and _is_subject(reading, node)
    for child in _attached(reading, after):
        label, first = labels[child], tree.starts[child]
        if label == "POS" or words[first] == "than" or (narrowed and label != "PRN") or words[first] == "of" and (
            labels[head] not in NOUNS or "partitive" in reading.kinds[head]
        ):
            yield child, Need.MEANING
        elif generic and not any(labels[i] == "CD" for i in range(start, head)):
            if label in ("SBAR", "VP") or "selecting" in reading.kinds[first]:
                yield child, Need.MEANING
    for child in before + after:  # a flat coordination: "oil and gas firms"
        if labels[child] == "CC" and start < child < tree.ends[node] - 1:
            reading.bind([child - 1, child])
            reading.need([child], child + 1)
            if words[child] != "and" or child + 1 >= head:
                reading.need([child + 1], child)


def _is_subject(reading: Reading, node: int) -> bool:
    parent = reading.tree.parents[node]
    return reading.tree.labels[parent] == "S" and parent >= 0 and reading.subject(parent) == node


_RULES = {
    **dict.fromkeys(CLAUSES, _clause),
    **dict.fromkeys(
        ("QP", "CONJP", "WHNP", "WHPP", "WHADVP", "WHADJP", "SBARQ", "UCP"), _everything
    ),
    **dict.fromkeys(("ADJP", "ADVP"), _adjective),
    **dict.fromkeys(("NP", "NML", "NX"), _noun),
    "SBAR": _subordinate,
    "PP": _preposition,
    "VP": _verb,
}
