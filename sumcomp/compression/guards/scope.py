"""Negation, hedges, modals, conditions and doubting words stay with what they govern."""

import re

from sumcomp.compression.guards.reading import FINITE, NAMES, NOUNS, PAUSES, VERBS, Reading
from sumcomp.syntax.heads import PUNCTUATION

_PRIVATIVE_AFFIX = re.compile(r"^(?:ex|non|anti|pseudo|quasi|semi|would)-|-(?:free|like|to-be)$")
_MODIFIERS = NOUNS | {"JJ", "JJR", "JJS", "VBN", "VBG", "CD", "HYPH", "``", "''"}


def guard(reading: Reading) -> None:
    _negations(reading)
    _hedges(reading)
    _conditions(reading)
    _open_conditions(reading)
    _alternatives(reading)
    _privatives(reading)


def _modified(reading: Reading, word: int) -> list[int]:
    """The next word that is no adverb, and the rest of a chain of auxiliaries from there."""
    found: list[int] = []
    for index in range(word + 1, reading.size):
        tag = reading.tags[index]
        if (
            reading.words[index] in PAUSES
            or tag == "."
            or (found and tag not in VERBS | {"RB", "TO"})
        ):
            break
        if tag not in ("RB", "DT", "``"):
            found.append(index)
            if tag != "TO" and not reading.holds([index], "be", "have", "modal"):
                break
    return found


def _negations(reading: Reading) -> None:
    words, tags = reading.words, reading.tags
    for word in reading.find("negation"):
        if words[word + 1] == "." or tags[word] in NAMES:
            continue
        if words[word] in ("not", "n't", "nt") and tags[word - 1] in VERBS:
            reading.bind([word - 1, word])
        reading.need(modified := _modified(reading, word), word)
        if modified and words[word] in ("not", "n't"):
            reading.prefer([word], *range(modified[0], reading.stretch(word)[1].stop))
        if words[word + 1] in (
            "only",
            "just",
            "all",
            "always",
            "yet",
            "necessarily",
            "even",
            "one",
        ):
            reading.bind([word, word + 1])
        if words[word] == "neither":
            partner = next((i for i in range(word, reading.size) if words[i] == "nor"), word)
            reading.need([word], partner)
        # A negative subject or opening phrase negates the first verb after it.
        if tags[word - 1] not in VERBS:
            clause = reading.reach(word) if word > 1 else range(word, reading.size)
            reading.need([i for i in clause if tags[i] in FINITE][:1], word)
    for word in reading.find("modal"):
        if tags[word] == "MD" or tags[word + 1] == "VB":
            reading.need([i for i in reading.reach(word) if tags[i] == "VB"][:1], word)


def _hedges(reading: Reading) -> None:
    tags = reading.tags
    for word in reading.find("hedge"):
        reading.need(_modified(reading, word) + reading.verbs(reading.reach(word)), word)
        if reading.words[word + 1] in PAUSES or tags[word + 1] == ".":
            reading.need(reading.statements, word)
    for word in reading.find("limiter"):
        phrase = reading.phrase(word, "limiter")
        if tags[word].startswith("RB") or len(phrase) > 1:
            reading.bind(phrase)
            reading.need(_modified(reading, phrase[-1]), word)
    for word in reading.find("qualifier"):
        reading.bind(reading.phrase(word, "qualifier"))
        reading.need(_governors(reading, word), word)
    for word in reading.find("doubting") + reading.find("claiming"):
        before, after = reading.stretch(word)
        if before.start and not after and len(before) <= 3 and reading.words[before.start] == "it":
            reading.need(reading.statements, word)  # ", it is feared,"
    for word in reading.find("doubting"):
        governs = tags[word] not in NOUNS or reading.words[word + 1] in ("that", "to", "of")
        if governs and tags[word + 1] not in ("NN", "NNS") or tags[word] in FINITE:
            reading.need(reading.verbs(reading.reach(word)), word)
            if tags[word + 1] == "TO" and tags[word + 2] == "VB" and tags[word] not in NOUNS:
                reading.bind(range(word, word + 3))


def _governors(reading: Reading, word: int) -> list[int]:
    """Every statement and verb that a phrase at `word` might qualify."""
    heads = [reading.tree.heads[node] for node in reading.ancestors(word)]
    return list(dict.fromkeys(reading.statements + reading.verbs(heads)))


def _open_conditions(reading: Reading) -> None:
    """A "when" or an "until" is a condition on what will, may, does not or always does happen."""
    words, tags, tree = reading.words, reading.tags, reading.tree
    for word in reading.find("open_condition"):
        above = [node for node in reading.ancestors(word) if tree.labels[node] != "WHADVP"]
        if not above or tree.labels[above.pop(0)] not in ("SBAR", "PP"):
            continue
        if words[word - 1 : word + 1] == [",", "where"]:
            continue
        verbs = []
        for node in above:  # as far as the nearest finite verb
            verbs += reading.verbs([tree.heads[node]])
            if tags[tree.heads[node]] in FINITE:
                break
        unsettled = any(tags[v] == "MD" or "negation" in reading.kinds[v + 1] for v in verbs)
        habitual = (
            tags[word] != "IN"
            and any(tags[verb] in ("VBZ", "VBP") for verb in verbs)
            and not any(tags[other] == "VBD" for other in reading.stretch(word)[1])
        )
        if unsettled or habitual or words[word].startswith("provid"):
            reading.need(verbs, word)


def _is_inverted_condition(reading: Reading, word: int) -> bool:
    """As in "Should prices rise, ..." and "had he known"."""
    tree, parent = reading.tree, reading.tree.parents[word]
    opens = word == 0 or (tree.labels[parent] in ("SINV", "SQ", "SBAR") and parent != tree.root)
    return opens and reading.tags[word + 1] not in VERBS and "?" not in reading.words


def _conditions(reading: Reading) -> None:
    tags = reading.tags
    inverted = [word for word in reading.find("inverting") if _is_inverted_condition(reading, word)]
    starts = reading.find("condition") + inverted
    for word in starts:
        phrase_words = reading.phrase(word, "condition")
        reading.bind(phrase_words)
        reading.need(_governors(reading, word), word)
        if reading.words[word - 1] in ("only", "even", "as"):
            reading.bind([word - 1, word])
        # What the condition is: its first verb or, after a preposition, its first noun phrase.
        rest = reading.stretch(phrase_words[-1])[1]
        nouns = [i for i in rest if tags[i] in NOUNS and tags[i + 1] not in NOUNS]
        is_clause = reading.words[phrase_words[-1]] not in ("of", "to", "on", "upon", "from", "for")
        if content := (is_clause and reading.verbs(rest[:12])) or nouns:
            reading.bind([word, content[0]])


def _alternatives(reading: Reading) -> None:
    """Neither side of an "or" is asserted alone, and two verbs keep the word that joins them."""
    words, tags, tree = reading.words, reading.tags, reading.tree
    for word in range(1, reading.size - 1):
        if tags[word] == "CC" and (
            joined := [i for i in reading.stretch(word)[1] if words[i].isalnum()]
        ):
            reading.need([word], *joined)
        if words[word] == "but" and words[word - 1] in (
            "nothing",
            "anything",
            "none",
            "everything",
        ):
            reading.bind([word - 1, word])
        elif tags[word] != "CC":
            continue
        elif words[word] in ("or", "nor"):
            head = tree.heads[tree.parents[word]]
            reading.need([head], word)
            following = [n for n in reading.complements(word) if tree.labels[n] not in PUNCTUATION]
            if following and (tags[word + 1] in VERBS or following[0] >= reading.size):
                reading.need(
                    [word], word + 1 if tags[word + 1] in VERBS else tree.heads[following[0]]
                )
        elif tags[word + 1] in VERBS and tree.parents[word + 1] == tree.parents[word]:
            reading.bind([word, word + 1])


def _privatives(reading: Reading) -> None:
    """ "Former mayor Ann Lee" may become "Ann Lee", but not "mayor Ann Lee"."""
    tags, words = reading.tags, reading.words
    for word in range(reading.size):
        affixed = "-" in words[word] and _PRIVATIVE_AFFIX.search(words[word])
        if "privative" not in reading.kinds[word] and not affixed:
            continue
        if tags[word] in FINITE or tags[word] in ("RB", "IN"):
            continue
        titled = False
        for index in range(word + 1, reading.size):
            listed = words[index] in (",", "and") and tags[index - 1] == tags[index + 1] == "JJ"
            if tags[index] not in _MODIFIERS and not listed:
                break
            if titled and tags[index] in NAMES and "title" not in reading.kinds[index]:
                break
            if tags[index] in NOUNS:
                reading.need([index], word)
                titled = tags[index] == "NN" or "title" in reading.kinds[index]
        if words[word] in ("elect", "designate") and tags[word - 1] in NOUNS:
            reading.need([word - 1], word)
