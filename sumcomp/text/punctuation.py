"""What each mark in a sentence does."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from sumcomp.text.model import Sentence


class Role(IntEnum):
    WORD = 0
    BOUND = 1  # written as part of a word, and goes with it: n't, 's, $, %
    OPEN = 2
    CLOSE = 3
    PAUSE = 4  # a comma, colon, dash or the like
    STOP = 5


DASHES = ("—", "–", "--", "---", "-")
_CLOSER_OF = {"(": ")", "[": "]", "{": "}", "«": "»"}
_TWO_WAY = frozenset(['"', "'", "*", "**", "***", "~~"])
_CLITICS = frozenset(["n't", "'s", "'re", "'ve", "'ll", "'d", "'m"])
_STUMPS = frozenset(["ca", "wo", "sha", "ai"])  # not words without their n't
_PAUSE_CHARS = ",;:-–—.…!?"


@dataclass(slots=True)
class Marks:
    roles: list[Role]
    partner: dict[int, int] = field(default_factory=dict)  # of each matched quote and bracket
    host: dict[int, int] = field(default_factory=dict)  # of each BOUND token
    dangling: list[int] = field(default_factory=list)  # quotes matched in another sentence
    styles: list[int] = field(default_factory=list)  # the openings of links and emphasis
    # A mark that comes back with a word, and that word, which bears its cost.
    payer: dict[int, int] = field(default_factory=dict)
    stop: int | None = None


def marks_of(sentence: Sentence) -> Marks:
    if sentence.marks is None:
        sentence.marks = _find_marks(sentence)
    return sentence.marks


def is_stump(words: Sequence[str], index: int) -> bool:
    following = words[index + 1].lower() if index + 1 < len(words) else ""
    return following == "n't" and words[index].lower() in _STUMPS


def _find_marks(sentence: Sentence) -> Marks:
    words, offsets, text = sentence.words, sentence.offsets, sentence.document.text
    marks = Marks([Role.WORD] * len(words))
    roles, opened = marks.roles, list[int]()
    for i, word in enumerate(words):
        if word.isalnum() and word != "not":
            continue
        left = i > 0 and offsets[i - 1][1] == offsets[i][0]
        right = i + 1 < len(words) and offsets[i][1] == offsets[i + 1][0]
        opener = next(
            (j for j in reversed(opened) if _CLOSER_OF.get(words[j], words[j]) == word), -1
        )
        side = None
        if word in _CLOSER_OF or word in _CLOSER_OF.values():
            side = Role.OPEN if word in _CLOSER_OF else Role.CLOSE
        elif word in _TWO_WAY:
            spelling = text[offsets[i][0]]
            after_word = left and (words[i - 1][-1].isalnum() or roles[i - 1] == Role.CLOSE)
            if spelling in "“‘„`" or (right and words[i + 1][0].isalnum() and not after_word):
                side = Role.OPEN
            elif opener >= 0 and (left or word == '"' or sentence.pretokenised):
                side = Role.CLOSE
            elif word == '"' and not (left and words[i - 1].isdigit()):
                closes = left or spelling != '"' or i + 1 == len(words)
                side = Role.CLOSE if closes else Role.OPEN
            elif word == "'" and left and roles[i - 1] == Role.PAUSE:
                side = Role.CLOSE
            elif right and not left:
                side = Role.OPEN
        if side is not None:
            roles[i] = side
            if side == Role.OPEN:
                opened.append(i)
            elif opener >= 0:
                opened.remove(opener)
                marks.partner[i], marks.partner[opener] = opener, i
                if word[0] in "*~" or text.startswith("](", offsets[i][0]):
                    marks.styles.append(opener)
                    marks.payer |= {opener: i - 1, i: i - 1} if i > opener + 1 else {}
        elif not word.strip(_PAUSE_CHARS + " "):
            roles[i] = Role.PAUSE
            if word in DASHES and not left and i + 1 < len(words) and words[i + 1][0].isalnum():
                marks.payer[i] = i + 1
        elif word.lower() in _CLITICS or word == "not" or not any(map(str.isalnum, word)):
            if left and roles[i - 1] in (Role.WORD, Role.BOUND):
                roles[i], marks.host[i] = Role.BOUND, marks.host.get(i - 1, i - 1)
            elif right and words[i + 1][0].isalnum() and word != "not":
                roles[i], marks.host[i] = Role.BOUND, i + 1
    last = len(words) - 1
    while last > 2 and words[last] == "]" and words[last - 2] == "[":  # footnote marks
        last -= 3
    while last > 0 and roles[last] == Role.CLOSE:
        last -= 1
    if roles[last] == Role.PAUSE and words[last][-1] in ".!?…:":
        roles[last], marks.stop = Role.STOP, last
    marks.dangling = [
        i
        for i, role in enumerate(roles)
        if role in (Role.OPEN, Role.CLOSE)
        and i not in marks.partner
        and (words[i] in ('"', "**") or (words[i] == "'" and (i == 0 or role == Role.CLOSE)))
    ]
    return marks
