"""Tokens that are written as one word, such as `items[0]` or `f(x)`, are never cut apart."""

from sumcomp.compression.decoder import Constraint
from sumcomp.text.model import Sentence

_SEPARATORS = frozenset(",;—–…\"-.'")


def unbroken(sentence: Sentence) -> list[Constraint]:
    """URLs, addresses and inline code are single tokens already; this covers what is not."""
    words, offsets = sentence.words, sentence.offsets
    constraints: list[Constraint] = []
    previous = -1  # the last token with a letter or digit in this run of unspaced tokens
    for index in range(1, len(words)):
        if offsets[index - 1][1] < offsets[index][0]:
            previous = -1
            continue
        if previous < 0 and any(map(str.isalnum, words[index - 1])):
            previous = index - 1
        if previous >= 0 and any(map(str.isalnum, words[index])):
            between = "".join(words[previous + 1 : index])
            is_prose = (
                not _SEPARATORS.isdisjoint(between) and "(" not in between and "[" not in between
            )
            if not is_prose and words[index][0] != "'":
                for token in range(previous, index):
                    constraints += [((token,), (token + 1,)), ((token + 1,), (token,))]
            previous = index
    return constraints
