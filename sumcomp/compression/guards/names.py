"""Names stay whole, and so do pairs of quotation marks and brackets."""

from sumcomp.compression.guards.reading import NAMES, NOUNS, Reading

_CLOSERS = {"(": ")", "[": "]", "{": "}", '"': '"', "``": "''", "`": "'", "“": "”"}


def guard(reading: Reading) -> None:
    _names(reading)
    _pairs(reading)


def _named(reading: Reading) -> list[bool]:
    capitals = [
        word[:1].isupper() or word.rpartition("-")[2][:1].isupper() for word in reading.tree.words
    ]
    # Capitals tell of a name where the tagger missed one, unless the text is a headline.
    telling = 3 * sum(capitals) < 2 * reading.size
    caseless = not any(capitals[1:])
    named = [
        (tag in NAMES and (capital or caseless))
        or (capital and telling and (tag == "JJ" or (place > 0 and tag in NOUNS)))
        for place, (capital, tag) in enumerate(zip(capitals, reading.tags, strict=False))
    ]
    for word in reading.find("time"):
        named[word] &= not reading.words[word].endswith("day")
    return named


def _names(reading: Reading) -> None:
    words, kinds = reading.words, reading.kinds
    named = _named(reading) + [False] * 3
    start = 0
    for word in range(reading.size - 1):
        if not named[word]:
            continue
        start = start if word and named[word - 1] else word
        following = word + 1
        if named[following]:
            if "company_suffix" in kinds[following]:
                reading.need([following], word)
            elif not _ends_title(reading, word):
                reading.bind([word, following])
            continue
        if words[following] == "of":
            reading.need([following], word)
        parents = reading.tree.parents
        linked = "name_link" in kinds[following] or (
            words[following] == "and"
            and parents[word] == parents[following] == parents[following + 1]
        )
        if words[following] == "of" and ("named_by_of" in kinds[word] or start == word):
            linked, following = True, following + (words[following + 1] == "the")
        if linked and named[following + 1]:
            reading.bind(range(word, following + 2))


def _ends_title(reading: Reading, word: int) -> bool:
    """Whether a person's name starts after `word`, as in "Prime Minister | Ann Lee"."""
    kinds = reading.kinds
    words = reading.words
    is_title = (
        "title" in kinds[word]
        or (words[word] == "general" and "title" in kinds[word - 1])
        or (words[word] == "state" and words[word - 2 : word] == ["secretary", "of"])
    )
    follows = kinds[word + 1]
    return (
        is_title and not follows & {"title", "named_by_of"} and reading.words[word + 1] != "general"
    )


def _pairs(reading: Reading) -> None:
    opened: list[int] = []
    words = reading.words
    for index, word in enumerate(words):
        if opened and word == _CLOSERS[words[opened[-1]]]:
            opener = opened.pop()
            reading.bind([opener, index])
            if inside := [i for i in range(opener + 1, index) if words[i][:1].isalnum()]:
                if word in ")]}":
                    reading.need(inside, opener)
                reading.need([opener], *inside)
        elif word in _CLOSERS:
            opened.append(index)
