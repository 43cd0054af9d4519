"""What each mark in a sentence does, and which marks a cut should keep."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from sumcomp.text import words as classes
from sumcomp.text.model import Sentence
from sumcomp.text.words import looks_like_verb


class Role(IntEnum):
    WORD = 0
    BOUND = 1  # written as part of a word, and goes with it: n't, 's, $, %
    OPEN = 2
    CLOSE = 3
    PAUSE = 4  # a comma, colon, dash or the like
    STOP = 5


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
        elif not word.strip(_PAUSE_CHARS + " "):
            roles[i] = Role.PAUSE
        elif word.lower() in _CLITICS or word == "not" or not any(map(str.isalnum, word)):
            if left and roles[i - 1] in (Role.WORD, Role.BOUND):
                roles[i], marks.host[i] = Role.BOUND, marks.host.get(i - 1, i - 1)
            elif right and words[i + 1][0].isalnum() and word != "not":
                roles[i], marks.host[i] = Role.BOUND, i + 1
    last = len(words) - 1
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


def repair(sentence: Sentence, kept: Sequence[int]) -> list[int]:
    """The tokens to print for a cut: all its words, and the punctuation that they need."""
    words, marks = sentence.words, marks_of(sentence)
    roles, chosen = marks.roles, set(kept)
    content = [i for i in sorted(chosen) if roles[i] == Role.WORD]
    if not content:
        return []
    printed = set(content)
    for i, host in marks.host.items():
        if host in printed and (i in chosen or is_stump(words, host) and i == host + 1):
            printed.add(i)
    for i, j in marks.partner.items():
        wanted = (i in chosen and j in chosen) or i in marks.styles
        if i < j and wanted and any(i < k < j for k in content):
            printed.update((i, j))
    for i in marks.dangling:
        if i in chosen and (i < content[-1] if roles[i] == Role.OPEN else i > content[0]):
            printed.add(i)
    commas: list[int] = []
    for position in range(1, len(content)):
        before, after = content[position - 1], content[position]
        if after > before + 1:
            pauses = _pauses_between(sentence, chosen, printed, commas, content, position)
            printed.update(pauses)
            commas += [i for i in pauses if words[i] == ","]
    if marks.stop is not None:
        last = max(i for i in printed if roles[i] != Role.CLOSE)
        wanted = marks.stop in chosen or len(words[marks.stop]) == 1
        if wanted and not (words[last].endswith(".") and words[marks.stop] == "."):
            printed.add(marks.stop)
    return sorted(printed)


def _pauses_between(
    sentence: Sentence,
    chosen: set[int],
    printed: set[int],
    commas: list[int],
    content: list[int],
    position: int,
) -> list[int]:
    """The pauses to print between two kept words. `commas` are those printed so far."""
    words, roles = sentence.words, marks_of(sentence).roles
    before, after = content[position - 1], content[position]
    gap = range(before + 1, after)
    pauses = [i for i in gap if roles[i] == Role.PAUSE]
    if not pauses:
        return []
    kept = [i for i in pauses if i in chosen]
    following = words[after]
    earlier = next((i for i in range(before, -1, -1) if words[i] == ","), None)
    closes_aside = bool(commas) and commas[-1] == earlier
    restorable = [after - 1] if words[after - 1] == "," else []
    quoted = any(i in printed and roles[i] == Role.CLOSE for i in gap)
    if not any(roles[i] == Role.WORD for i in gap):  # the two words were neighbours
        if restorable and looks_like_verb(following) and not quoted:
            # "[Smith,] the mayor, said", but not "the bill, passed in May, is"
            opens_aside = any(words[i - 1] == "," for i in content[position + 1 :])
            if earlier is not None and not closes_aside and not opens_aside:
                return []
        if any(words[i] != "," for i in pauses) and kept:
            return kept
        return kept[:1] or restorable
    if words[before].lower() in classes.DANGLING or words[before] in classes.AUXILIARIES:
        return []
    if closes_aside and looks_like_verb(following):  # "Smith, the mayor [of Leeds,] said"
        return [i for i in kept if words[i] == ","][-1:] or restorable
    # A pause next to a bracket or quote must not end up just inside it.
    opening = min((i for i in gap if i in printed and roles[i] == Role.OPEN), default=after)
    closing = max((i for i in gap if i in printed and words[i] in ")]}"), default=before)
    kept = [i for i in kept if closing < i < opening and words[i][0] not in ".!?"]
    if strong := [i for i in kept if words[i] in ";:"]:
        return strong[:1]
    if len(pauses) == 1 or quoted:
        return kept[-1:]
    ahead = [words[i] for i in content[position : position + 5]]
    if _starts_phrase(ahead, words[after + 1 : after + 4]):
        return [i for i in kept if words[i] == ","][-1:] or restorable or kept[-1:]
    return []


def _starts_phrase(kept_ahead: list[str], source_ahead: list[str]) -> bool:
    """Whether a comma still belongs before these words, once the aside before them has gone."""
    word = kept_ahead[0]
    if looks_like_verb(word) or word in classes.PREPOSITIONS or word in ("and", "or", "that"):
        return False
    return (
        not word.islower()
        or word in classes.STARTERS
        or word.endswith("ing")
        or any(other in classes.REPORTING for other in kept_ahead[1:])
        or any(other in (",", "and", "or") for other in source_ahead[:2])  # the rest of a list
    )
