"""A number keeps its currency, unit, rate and bounds."""

from sumcomp.compression.guards.reading import Reading, is_year


def guard(reading: Reading) -> None:
    words, tags, kinds = reading.words, reading.tags, reading.kinds
    bounds = {reading.phrase(word, "bound").stop: word for word in reversed(reading.find("bound"))}
    for sign in reading.find("operator"):
        if 0 < sign < reading.size - 1:
            reading.bind(range(sign - 1, sign + 2))
    end = 0
    for number in range(reading.size):
        if number < end or not _is_number(reading, number):
            continue
        start, end = number - ("currency" in kinds[number - 1]), number + 1
        if "month" in kinds[number - 1] and tags[number - 1] == "NNP":
            start -= 1
        while end < reading.size:
            if "unit" in kinds[end] and tags[end] not in ("VBD", "VBP", "VBN"):
                end = reading.phrase(end, "unit").stop
            elif _is_number(reading, end) or ("month" in kinds[end] and tags[end] == "NNP"):
                end += 1
            elif _continues_range(reading, start, end):
                end += 2
            else:
                break
        reading.bind(range(start, end))
        if words[start - 1] == "from" and "to" in words[end : end + 4]:  # "from 9 [to about 10]"
            reading.need([number], words.index("to", end))
        counted = end
        while tags[counted] in ("NN", "NNS") and counted < end + 2:
            counted += 1
        if "rate" in kinds[counted] or words[counted] == "per":
            stop = counted + 2 if words[counted] == "per" else reading.phrase(counted, "rate").stop
            reading.bind(range(counted, min(stop, reading.size)))
            reading.bind([number, counted])
        while start in bounds:
            reading.bind(range(bounds[start], start))
            reading.need([number], start - 1)
            start = bounds[start]


def _is_number(reading: Reading, word: int) -> bool:
    return (
        reading.tags[word] == "CD"
        or reading.words[word].replace(",", "").replace(".", "").isdigit()
    )


def _continues_range(reading: Reading, start: int, word: int) -> bool:
    """ "5 to 10", "between 5 and 10", "one in five"; but not "rose 5% to $10"."""
    words = reading.words
    if word + 1 >= reading.size or not (
        _is_number(reading, word + 1) or "currency" in reading.kinds[word + 1]
    ):
        return False
    if words[word] == "and":
        return words[start - 1] == "between"
    bare = _is_number(reading, word - 1) and not is_year(words[word + 1])
    return words[word] in ("to", "or", "-", "–", "in") and (bare or words[start - 1] == "from")
