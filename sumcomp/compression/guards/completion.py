"""Which of a phrase's children its head cannot do without."""

from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from sumcomp.compression.guards.reading import (
    CLAUSES,
    NAMES,
    NOUNS,
    PAUSES,
    VERBS,
    Reading,
    is_year,
)
from sumcomp.compression.lexicon import lexicon
from sumcomp.syntax.heads import PUNCTUATION

_ADVERBIAL = frozenset({"RB", "ADVP", "DT", "CC", "RBR", "RBS", "UH", "INTJ"})
_COMPLEMENT_OPENERS = frozenset({"that", "whether", "if", "how", "why", "what", "who", "which"})
_ASIDES = frozenset({"after", "despite", "because", "following", "amid", "during", "according"})
_DEFINITE = frozenset({"the", "this", "that", "these"})


class Phrase(NamedTuple):
    node: int
    head: int  # the head word
    before: list[int]  # the children on each side of the head child, without punctuation
    after: list[int]
    attached: list[int]  # those of `after` that no pause separates from the head
    strict: bool  # under a negation or a condition, where dropping a detail widens the claim


# A child, and whether it is needed for the meaning rather than only to read well.
Needs = Iterator[tuple[int, bool]]


def needs(reading: Reading, node: int, strict: bool) -> dict[int, bool]:
    tree, labels = reading.tree, reading.tree.labels
    phrase = Phrase(node, tree.heads[node], [], [], [], strict)
    wanted, side, paused = {}, phrase.before, False
    for child in tree.children[node]:
        if child == tree.head_children[node]:
            side, paused = phrase.after, False
            continue
        paused = paused or reading.words[tree.starts[child]] in PAUSES
        if labels[child] not in PUNCTUATION:
            side.append(child)
            if side is phrase.after and not paused:
                phrase.attached.append(child)
        if labels[child] in _ADVERBIAL and reading.holds(
            reading.span(child), "negation", "hedge", "limiter"
        ):
            wanted[child] = True
    rule = _RULES.get(labels[node])
    return dict(rule(reading, phrase)) | wanted if rule else wanted


def _everything(reading: Reading, phrase: Phrase) -> Needs:
    return ((child, True) for child in phrase.before + phrase.after)


def _clause(reading: Reading, phrase: Phrase) -> Needs:
    tree, labels = reading.tree, reading.tree.labels
    yield reading.subject(phrase.node), True
    for child, following in pairwise(tree.children[phrase.node]):
        if labels[child] == "SBAR" and labels[following] == "," and child in phrase.before:
            reading.prefer([tree.heads[child]], following)  # "If it rains, ..."
    if reading.tags[phrase.head] not in VERBS:  # "made [it harder to leave]"
        yield from ((child, True) for child in phrase.attached if labels[child] in ("S", "SBAR"))
    if labels[phrase.node] != "S":  # inverted: the predicate or the quotation is a sibling
        parts = ("VP", "NP", "ADJP", "S")
        yield from ((c, True) for c in phrase.before + phrase.after if labels[c] in parts)
    elif not reading.complements(phrase.head) or reading.holds(
        [phrase.head], "reporting", "claiming"
    ):
        quoted = [c for c in phrase.before if labels[c] == "S" and reading.is_statement(c)]
        yield from ((child, True) for child in quoted)


def _subordinate(reading: Reading, phrase: Phrase) -> Needs:
    tree = reading.tree
    reported = reading.holds([tree.heads[tree.parents[phrase.node]]], "reporting", "claiming")
    for child in phrase.before:
        label = tree.labels[child]
        is_that = label == "IN" and reading.words[child] == "that"
        if label not in ("ADVP", "NP") and not (is_that and reported):
            yield child, True


def _preposition(reading: Reading, phrase: Phrase) -> Needs:
    yield from ((child, True) for child in phrase.before if child < reading.size)
    lacking = True
    for child in phrase.after:
        opener = reading.words[reading.tree.starts[child]]
        if lacking or opener in ("to", "of") or (phrase.strict and child in phrase.attached):
            yield child, True
        lacking = lacking and child < reading.size  # "out [of town]"


def _verb(reading: Reading, phrase: Phrase) -> Needs:
    labels, verb = reading.tree.labels, phrase.head
    if reading.tags[verb + 1] in ("RP", "RB") and "particle" in reading.kinds[verb + 1]:
        reading.need([verb], verb + 1)
    complete = False
    for child in phrase.attached:
        if _completes(reading, phrase, child, complete):
            complete = complete or labels[child] not in ("PRT", "RP")
            yield child, True
        elif phrase.strict and not reading.sets_scene(child):
            yield child, labels[child] != "S"  # a purpose narrows the claim least
    # An aside may stand between a verb and its complement: "was, he said, a mistake".
    awaited = {"VP", "ADJP"}
    if reading.holds([verb], "be", "reporting", "claiming"):
        awaited |= {"NP", "S", "SBAR"}
    late = [child for child in phrase.after[len(phrase.attached) :] if labels[child] in awaited]
    if late and not complete:
        yield late[0], True


def _completes(reading: Reading, phrase: Phrase, child: int, complete: bool) -> bool:
    """Whether a verb requires this child. `complete` says that it has one complement already."""
    tree, verb = reading.tree, phrase.head
    label, first, kinds = tree.labels[child], tree.starts[child], reading.kinds[verb]
    opener = reading.words[first]
    lacking = not complete and "intransitive" not in kinds
    if label == "NP":
        alone = len(phrase.attached) == 1 and lacking and not reading.is_passive(verb)
        return alone or not reading.is_time(child)
    if label == "S":
        return lacking or child == phrase.attached[0] or "object_control" in kinds
    if label == "SBAR":
        is_bare = tree.labels[tree.children[child][0]] in CLAUSES
        if complete and kinds.isdisjoint(
            ("be", "reporting", "claiming", "doubting", "object_control")
        ):
            return False
        return is_bare or opener in _COMPLEMENT_OPENERS or ("be" in kinds and not complete)
    if label == "PP":
        if opener in ("of", "than") or f"{reading.words[verb]}_{opener}" in lexicon()["governed"]:
            return True
        takes_it = opener in ("to", "with", "as", "into") or not reading.is_passive(verb)
        takes_it = takes_it or _describes_a_noun(reading, phrase.node)  # "data compiled [by us]"
        is_aside = opener in _ASIDES or any(
            tree.labels[other] in ("NP", "ADJP", "VP") and not reading.is_time(other)
            for other in phrase.attached
        )
        return lacking and takes_it and not is_aside and child == phrase.attached[0]
    if label in ("ADVP", "RB"):  # "went home", "did well"
        if "particle" in reading.kinds[first] and tree.ends[child] == first + 1:
            return True
        if opener.endswith("ly") or "time" in reading.kinds[tree.heads[child]]:
            return False
        others = {tree.labels[other] for other in phrase.after}
        return lacking and first == verb + 1 and others.isdisjoint(("VP", "NP", "ADJP"))
    return label not in ("PRN", "CC", "INTJ")


def _describes_a_noun(reading: Reading, verb_phrase: int) -> bool:
    labels = (reading.tree.labels[node] for node in reading.ancestors(verb_phrase))
    above = [label for label in islice(labels, 4) if label != "VP"]
    return above[:1] == ["NP"] or above[:3] == ["S", "SBAR", "NP"]


def _adjective(reading: Reading, phrase: Phrase) -> Needs:
    tree = reading.tree
    for child in phrase.before:
        is_measure = tree.labels[child] in ("NP", "QP", "CD", "$", "RBR", "RBS", "NN")
        if is_measure or phrase.strict or reading.words[tree.starts[child]] in ("as", "so"):
            yield child, True
    for place, child in enumerate(phrase.attached):
        opener = reading.words[tree.starts[child]]
        is_scene = opener == "in" or reading.sets_scene(child) or reading.is_time(child)
        is_next = place == 0 or phrase.attached[place - 1] < reading.size
        if opener in ("as", "than") or (not is_scene and (is_next or phrase.strict)):
            yield child, True


def _noun(reading: Reading, phrase: Phrase) -> Needs:
    tree, labels, words, kinds = reading.tree, reading.tree.labels, reading.words, reading.kinds
    head, start = phrase.head, tree.starts[phrase.node]
    named = labels[head] in NAMES
    definite = named or words[start] in _DEFINITE or labels[start] == "PRP$"
    # "Any driver [who speeds]", "the first woman [to win]": the detail is part of the claim.
    narrowed = (
        (phrase.strict and not definite)
        or "universal" in kinds[start]
        or "negation" in kinds[start]
        or (definite and not named and is_ranked(reading, start, head))
    )
    for child in phrase.before:
        label = labels[child]
        if label in ("DT", "PRP$") and "quantifier" not in kinds[child]:
            if not named or (labels[child + 1] in NAMES and head - child <= 2):
                yield child, False
        elif (
            narrowed
            or _counts(reading, child, named)
            or (label == "JJ" and "graded" in kinds[head])
        ):
            yield child, True
        elif not named and labels[tree.ends[child] - 1] == "POS":
            yield child, False
    generic = labels[head] == "NNS" and not definite and _is_uncounted_subject(reading, phrase)
    for child in phrase.attached:
        label, first = labels[child], tree.starts[child]
        is_clause = label in ("SBAR", "VP", "S")
        if label == "POS" or words[first] == "than":
            yield child, True
        elif narrowed and label != "PRN":
            # "Refused a treaty [meant to cut emissions]" is about one treaty either way.
            yield child, not (is_clause and words[start] in ("a", "an"))
        elif words[first] == "of":
            if labels[head] not in NOUNS or kinds[head] & {"partitive", "incomplete"}:
                yield child, labels[head] not in NOUNS or "partitive" in kinds[head]
        elif generic and (is_clause or "selecting" in kinds[first]):
            yield child, True
        elif is_clause and "incomplete" in kinds[head] and child == phrase.attached[0]:
            yield child, False
    for child in phrase.before + phrase.after:  # a flat coordination: "oil and gas firms"
        if labels[child] == "CC" and start < child < tree.ends[phrase.node] - 1:
            reading.bind([child - 1, child])
            reading.need([child], child + 1)
            if words[child] != "and" or child + 1 >= head:
                reading.need([child + 1], child)


def is_ranked(reading: Reading, start: int, head: int) -> bool:
    return "time" not in reading.kinds[head] and any(
        reading.tags[word] in ("JJS", "RBS") or "ranking" in reading.kinds[word]
        for word in range(start, head + 1)
    )


def _counts(reading: Reading, child: int, of_name: bool) -> bool:
    label = reading.tree.labels[child]
    if label == "CD":
        return not of_name and not is_year(reading.words[child])
    return label in ("QP", "$", "PDT") or "quantifier" in reading.kinds[reading.tree.heads[child]]


def _is_uncounted_subject(reading: Reading, phrase: Phrase) -> bool:
    tags = reading.tags[reading.tree.starts[phrase.node] : phrase.head]
    return reading.is_subject(phrase.node) and "CD" not in tags


_RULES: dict[str, Callable[[Reading, Phrase], Needs]] = {
    **dict.fromkeys(CLAUSES, _clause),
    **dict.fromkeys(("QP", "CONJP", "SBARQ", "UCP"), _everything),
    **dict.fromkeys(("WHNP", "WHPP", "WHADVP", "WHADJP"), _everything),
    **dict.fromkeys(("ADJP", "ADVP"), _adjective),
    **dict.fromkeys(("NP", "NML", "NX"), _noun),
    "SBAR": _subordinate,
    "PP": _preposition,
    "VP": _verb,
}
