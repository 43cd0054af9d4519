"""Which of a sentence's marks a cut should print, whichever of them the decoder kept."""

from bisect import bisect_right
from collections.abc import Sequence

from sumcomp.text import words as classes
from sumcomp.text.model import Sentence
from sumcomp.text.punctuation import DASHES, Role, is_stump, marks_of
from sumcomp.text.words import looks_like_verb

_FIRST_PERSON = frozenset("i me my we us our you your".split())
_LINKS = ("ly", "also", "then", "and", "but")  # without one of these, the comma is still needed
_INTRODUCERS = classes.PREPOSITIONS | classes.CLAUSE_OPENERS | {"after", "meanwhile", "now"}
_NEEDS_MORE = classes.DANGLING | classes.AUXILIARIES | classes.PREPOSITIONS
_GOES_STRAIGHT_ON = classes.PREPOSITIONS | {"and", "or", "that"}


def repair(sentence: Sentence, kept: Sequence[int]) -> list[int]:
    """The tokens to print for a cut: all its words, and the punctuation that they need."""
    cut = _Cut(sentence, kept)
    if not cut.content:
        return []
    cut.add_bound_tokens()
    cut.add_quotes_and_brackets()
    cut.add_pauses()
    cut.add_stop()
    return sorted(cut.printed)


class _Cut:
    def __init__(self, sentence: Sentence, kept: Sequence[int]) -> None:
        self.words, self.offsets, self.marks = sentence.words, sentence.offsets, marks_of(sentence)
        self.roles, self.chosen = self.marks.roles, set(kept)
        self.content = [i for i in sorted(self.chosen) if self.roles[i] == Role.WORD]
        self.printed = set(self.content)
        self.bracketed: set[int] = set()  # inside brackets that have gone

    def add_bound_tokens(self) -> None:
        for i, host in self.marks.host.items():
            is_sign = not self.words[i][-1].isalpha() and self.words[i] != "'"  # $, %, ~
            is_needed = (
                i in self.chosen or is_sign or (i == host + 1 and is_stump(self.words, host))
            )
            if is_needed and host in self.printed:
                self.printed.add(i)

    def add_quotes_and_brackets(self) -> None:
        """Quoted words stay in quotes: without them, they would read as the writer's own."""
        content = self.content
        is_personal = any(self.words[i].lower() in _FIRST_PERSON for i in content)
        for i, j in self.marks.partner.items():
            if i > j:
                continue
            inside = bisect_right(content, j) - bisect_right(content, i)
            is_bracket = self.words[i] in "([{" and i not in self.marks.styles
            is_wanted = i in self.marks.styles or (
                not is_bracket and (is_personal or i in self.chosen)
            )
            if inside and not is_bracket and i not in self.marks.styles and self._is_title(i, j):
                self.printed.update((i, j) if i in self.chosen else ())
            elif inside and (inside < len(content) or is_wanted):
                self.printed.update((i, j))
            elif is_bracket and not inside:
                self.bracketed.update(range(i, j))
        for i in self.marks.dangling:
            if i < content[-1] if self.roles[i] == Role.OPEN else i > content[0]:
                self.printed.add(i)

    def add_pauses(self) -> None:
        for position, (before, after) in enumerate(
            zip(self.content, self.content[1:], strict=False), 1
        ):
            if after > before + 1 and Role.PAUSE in self.roles[before + 1 : after]:
                self.printed.update(self._pauses(before, after, position))
        dashes = [i for i, word in enumerate(self.words) if word in DASHES]
        is_aside = len(dashes) == 2 and self.content[0] < dashes[0] < dashes[1] < self.content[-1]
        if is_aside and not self.printed.issuperset(dashes):
            self.printed.difference_update(dashes)

    def add_stop(self) -> None:
        words, stop = self.words, self.marks.stop
        if stop is not None and (stop in self.chosen or len(words[stop]) == 1):
            last = max(i for i in self.printed if self.roles[i] != Role.CLOSE)
            if not (words[last].endswith(".") and words[stop] == "."):
                self.printed.add(stop)

    def _pauses(self, before: int, after: int, position: int) -> list[int]:
        """The pauses to print between two kept words, of which the second is at `position`."""
        words, roles, gap = self.words, self.roles, range(before + 1, after)
        deleted = [i for i in gap if roles[i] == Role.WORD]
        # A pause must not end up just inside a bracket or an opening quote.
        shown = [i for i in gap if i in self.printed]
        left = max((i for i in shown if words[i] in ")]}"), default=before)
        right = min((i for i in shown if roles[i] == Role.OPEN), default=after)
        pauses = [
            i
            for i in range(left + 1, right)
            if roles[i] == Role.PAUSE and i not in self.bracketed and self._is_affordable(i)
        ]
        earlier = next((i for i in range(before, -1, -1) if words[i] == ","), -1)
        closes_aside = earlier in self.printed
        closing_quotes = [i for i in shown if roles[i] == Role.CLOSE and words[i] in "\"'"]
        if not deleted:
            # "[Smith,] the mayor, said", but not "[However,] the bill, passed in May, is"
            is_stranded = earlier >= 0 and not closes_aside and not closing_quotes
            if (
                is_stranded
                and looks_like_verb(words[after])
                and not self._has_comma_after(position)
            ):
                return [i for i in pauses if words[i] != ","]
            return pauses
        if closing_quotes:  # "We won[ the game]," he said
            return [i for i in pauses if abs(i - closing_quotes[-1]) == 1][:1]
        pauses = [i for i in pauses if words[i][0] not in ".!?…"]
        if not pauses or words[before].lower() in _NEEDS_MORE:
            return []
        last, kept = pauses[-1], [i for i in pauses if i in self.chosen]
        opens, closes = pauses[0] < deleted[0], last > deleted[-1]
        if strong := [
            i for i in pauses if words[i] in ";:" and (i in kept or (closes and i == last))
        ]:
            return strong[:1]
        ahead = [words[i] for i in self.content[position : position + 5]]
        if closes and self._is_list(before, after):
            return [last]
        is_attribution = words[last + 1] == '"' and ahead[0] in classes.REPORTING
        if looks_like_verb(ahead[0]):  # "Smith, the mayor [of Leeds,] said"
            is_open = closes_aside and not (opens and self._ends_an_opening(earlier))
            return [last] if closes and (is_open or is_attribution) else []
        lost_a_link = len(deleted) == 1 and words[deleted[0]].endswith(_LINKS)
        if _starts_phrase(ahead) and (closes or kept or not opens or lost_a_link):
            return [last] if closes else kept[-1:] or [last]
        if closes and not opens and (closes_aside or ahead[0] not in _GOES_STRAIGHT_ON):
            return [last]
        return kept if len(pauses) == 1 else []

    def _is_affordable(self, pause: int) -> bool:
        """A dash between spaces counts as a word. Its payer must stay: see `Marks.payer`."""
        if pause in self.marks.payer:
            return self.marks.payer[pause] in self.printed
        is_spaced = self.offsets[pause - 1][1] < self.offsets[pause][0]
        return pause in self.chosen or not is_spaced or self.words[pause] in ",;:"

    def _is_title(self, opening: int, closing: int) -> bool:
        """A name in quotes is no one's claim, so the decoder may drop its quotes."""
        words = [
            w for w in self.words[opening + 1 : closing] if w[0].isalnum() and w not in _NEEDS_MORE
        ]
        return len(words) > 1 and not any(word[0].islower() or word == "I" for word in words)

    def _ends_an_opening(self, comma: int) -> bool:
        """As in "However, Smith[, the mayor,] said", where the comma opens no aside."""
        first = self.words[self.content[0]].lower()
        is_first = not any(self.words[i] == "," for i in self.printed if i < comma)
        is_introduction = first in _INTRODUCERS or first.endswith(("ly", "ing"))
        return '"' in self.words[comma - 1 : comma + 2] or (is_first and is_introduction)

    def _has_comma_after(self, position: int) -> bool:
        return any(self.words[i - 1] == "," for i in self.content[position + 1 :])

    def _is_list(self, before: int, after: int) -> bool:
        """As in "cornered[, surrounded,] taunted and stoned"."""
        first, second = self.words[before], self.words[after]
        are_alike = looks_like_verb(first) == looks_like_verb(second)
        goes_on = any(word in (",", "and", "or") for word in self.words[after + 1 : after + 3])
        return are_alike and goes_on and second not in _GOES_STRAIGHT_ON


def _starts_phrase(ahead: list[str]) -> bool:
    """Whether a comma still belongs before these words, once what stood before them has gone."""
    word = ahead[0]
    return word not in _GOES_STRAIGHT_ON and (
        not word.islower()
        or word in classes.STARTERS
        or word.endswith("ing")
        or any(other in classes.REPORTING for other in ahead[1:])
    )
