"""An accusation or a contested claim keeps who made it."""

from collections.abc import Iterator, Sequence

from sumcomp.compression.guards.reading import FINITE, NAMES, NOUNS, VERBS, Reading

_QUOTES = frozenset({'"', "``", "''", "“", "”"})


def guard(reading: Reading) -> None:
    for marker, source, claim in _reports(reading):
        if "claiming" in reading.kinds[marker] or reading.holds(source, "partisan"):
            reading.need(reading.verbs(claim), marker)
            continue
        reading.need(_contested(reading, source, claim), marker)
        if _is_quoted(reading, claim) or _points_back(reading, source, claim):
            reading.prefer(reading.verbs(claim), marker)


def _reports(reading: Reading) -> Iterator[tuple[int, range, Sequence[int]]]:
    """The word that attributes, the words that name the source, and the words of the claim."""
    tree, words = reading.tree, reading.words

    def outside(start: int, end: int) -> list[int]:
        return [*range(start), *range(end, reading.size)]

    for verb in sorted({*reading.find("reporting"), *reading.find("claiming")}):
        if reading.tags[verb] not in VERBS:
            continue
        before, after = reading.stretch(verb)
        if opening := _opens_aside(reading, verb, before, after):
            reading.need([verb], *opening)
            if reading.words[after.stop] == "," and reading.verbs(range(after.stop, reading.size)):
                reading.prefer([verb], after.stop)
            # The source is next to the verb, whatever the tree made of the aside.
            source = before or after
            reading.need(
                [verb], *[i for i in source if reading.tags[i] in NOUNS | {"PRP"}] or [verb]
            )
            yield verb, source, outside(before.start, after.stop)
        elif any(tree.labels[node] in ("S", "SBAR") for node in reading.complements(verb)) or any(
            reading.tags[i] in FINITE for i in after
        ):
            subject = reading.subject_of(verb)
            yield verb, reading.span(subject) if subject >= 0 else before, reading.reach(verb)
    for word in reading.find("attributing"):
        end = tree.ends[tree.parents[word]]
        reading.bind(reading.phrase(word, "attributing"))
        yield word, range(word, end), outside(word, end)
    if ":" in words[1:4]:  # "Police: ..."
        colon = words.index(":", 1)
        if reading.holds([colon - 1], "partisan", "accuser"):
            reading.bind([colon - 1, colon])
            yield colon - 1, range(colon), range(colon + 1, reading.size)


def _opens_aside(reading: Reading, verb: int, before: range, after: range) -> list[int]:
    """The comma that opens ", police said on Monday," or ", said Ann Lee.", if this is such."""
    tags, words = reading.tags, reading.words
    auxiliaries = [i for i in before if tags[i] in FINITE]
    if not before.start or not all(reading.holds([i], "be", "have") for i in auxiliaries):
        return []
    if (tags[verb] not in FINITE and not auxiliaries) or any(tags[i] in FINITE for i in after):
        return []
    says = words[verb] in ("say", "says", "said", "told", "tell", "tells")
    goes_on = after and tags[verb + 1] != "IN" and not reading.holds(after[:2], "time")
    if goes_on and not says and (before or tags[verb + 1] not in NAMES):
        return []  # "the firm reported a loss"
    if not before and not after:  # ", a spokesman, said": the claim is still to come
        return []
    return [before.start - 1]


def _is_quoted(reading: Reading, claim: Sequence[int]) -> bool:
    """Whether the claim's first verb is in the speaker's own words."""
    verb = next((word for word in claim if reading.tags[word] in FINITE), 0)
    return sum(reading.words[word] in _QUOTES for word in claim if word < verb) % 2 == 1


def _contested(reading: Reading, source: range, claim: Sequence[int]) -> Iterator[int]:
    """The words of a claim that would accuse or opine without their source."""
    charged = False
    for word in claim:
        kinds, tag = reading.kinds[word], reading.tags[word]
        if tag in FINITE:
            charged = "allegedly" in reading.words[max(0, word - 1) : word + 2]
        charged = charged or "process" in kinds
        is_verb = tag in VERBS and tag != "MD"
        if not charged and ("judgement" in kinds or (is_verb and _accuses(reading, source, word))):
            yield word


def _accuses(reading: Reading, source: range, verb: int) -> bool:
    tree, kinds = reading.tree, reading.kinds[verb]
    if "misdeed" in kinds or "happening" in kinds:
        return "misdeed" in kinds
    following = reading.complements(verb)
    if reading.is_passive(verb):
        doers = [node for node in following if reading.words[tree.starts[node]] == "by"]
        return "harm" in kinds and any(not reading.holds(reading.span(n), "mishap") for n in doers)
    if (subject := reading.subject_of(verb)) < 0:
        return "harm" in kinds
    doer = tree.heads[subject]
    if "mishap" in reading.kinds[doer]:
        return False
    if "harm" in kinds or (
        reading.holds(source, "accuser") and "accuser" not in reading.kinds[doer]
    ):
        return True
    # Whatever the verb: one party says that another did something to something.
    has_object = any(tree.labels[node] == "NP" and not reading.is_time(node) for node in following)
    is_source = reading.words[doer] in ("it", "we", "i", *reading.words[source.start : source.stop])
    is_source = is_source or reading.words[source.start] == "its"
    return reading.tags[verb] in ("VBD", "VBN") and has_object and not is_source


def _points_back(reading: Reading, source: range, claim: Sequence[int]) -> bool:
    """Whether the claim opens with a pronoun that has only the source to refer to."""
    verb = next((word for word in claim if reading.tags[word] in FINITE), -1)
    if verb < 0 or (subject := reading.subject_of(verb)) < 0:
        return False
    start = reading.tree.starts[subject]
    is_speaker = reading.words[start] in ("i", "we", "my", "our")
    return is_speaker or ("pronoun" in reading.kinds[start] and source.start < start)
