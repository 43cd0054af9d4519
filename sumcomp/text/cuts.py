"""Kept tokens to written text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from sumcomp.text.japanese import unwrap
from sumcomp.text.model import Choice, Excerpt, Sentence, Span
from sumcomp.text.punctuation import DASHES, Role, marks_of
from sumcomp.text.repair import repair
from sumcomp.text.tokens import normalise
from sumcomp.text.words import takes_an

_OTHER_HALF = {"“": "”", "”": "“", "‘": "’", "’": "‘", "``": "''", "''": "``", "`": "'", "„": "“"}
_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:[-'’]\w+)*")
_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]")
_QUOTED_LINE = re.compile(r"\n[ \t]*(?:>[ \t]?)+")
_FINISHED = re.compile(r"[.!?…][\"'”’)\]* ]*$")


def realise(sentence: Sentence, kept: Sequence[int]) -> Excerpt:
    """A cut as written text.

    Words are never added. Marks that the cut has stranded are dropped, and the final stop and a
    needed comma come back from the source. Keeping every token gives the source sentence, on one
    line and in NFC. Space-tokenised text comes out as exactly the kept tokens.
    """
    if len(kept) == len(sentence.words):
        return Excerpt(_tidy(sentence, sentence.text), [sentence.span])
    if sentence.pretokenised or not sentence.is_cuttable:
        spans = _runs(sentence, kept)
        joint = "" if sentence.language == "ja" else " "
        text = joint.join(sentence.document.text[start:end] for start, end in spans)
        return Excerpt(_tidy(sentence, text), spans)
    printed = repair(sentence, kept)
    if not printed:
        return Excerpt("", [])
    text = _close_quotes(sentence, printed, _write(sentence, printed))
    return Excerpt(_tidy(sentence, text), _runs(sentence, printed))


def realise_all(choices: Sequence[Choice]) -> list[Excerpt]:
    """Realise each choice, also closing a quotation whose other sentences were left out."""
    excerpts = [realise(choice.sentence, choice.kept) for choice in choices]

    def run_of(place: int) -> tuple[int, int, int] | None:
        sentence, kept = choices[place][:2]
        if len(kept) < len(sentence.words) or sentence.pretokenised or sentence.language != "en":
            return None
        return id(sentence.document), sentence.paragraph, sentence.index - place

    for key, group in groupby(range(len(choices)), run_of):
        places = list(group)
        if key is None or len(places) >= len(choices[places[0]].sentence.siblings):
            continue
        run = [choices[place].sentence for place in places]
        sides = [marks_of(each).roles[i] for each in run for i in marks_of(each).dangling]
        if sides != [Role.OPEN, Role.CLOSE] * (len(sides) // 2):
            for place, sentence in zip(places, run, strict=True):
                text = _close_quotes(sentence, choices[place].kept, excerpts[place].text)
                excerpts[place] = excerpts[place]._replace(text=text)
    return excerpts


class Placed(NamedTuple):
    """An excerpt with the spacing and Markdown markers that stand around it in the final text."""

    choice: Choice
    excerpt: Excerpt
    before: str
    after: str = ""


def arrange(choices: Sequence[Choice], keep_structure: bool) -> list[Placed]:
    """With `keep_structure`, paragraphs and Markdown markers stay. No token pays for those: see
    `Budget.overhead`."""
    placed: list[Placed] = []
    for choice, excerpt in zip(choices, realise_all(choices), strict=True):
        if not excerpt.text:
            continue
        sentence, previous = choice.sentence, placed[-1].choice.sentence if placed else None
        before, after = sentence.markup if keep_structure else ("", "")
        same_document = previous is not None and previous.document is sentence.document
        if previous is not None and same_document and previous.paragraph == sentence.paragraph:
            unspaced = sentence.language == "ja" or previous.span[1] == sentence.span[0]
            before = "" if unspaced and sentence.language != "en" else " "
            placed[-1] = placed[-1]._replace(after="")
        elif previous is not None and keep_structure:
            tight = same_document and not _BLANK_LINE.search(
                sentence.document.text, previous.span[1], sentence.span[0]
            )
            before = ("\n" if tight else "\n\n") + before
        elif previous is not None:
            before = _joint(placed[-1], sentence)
        placed.append(Placed(choice, excerpt, before, after))
    return placed


def join(placed: Iterable[Placed]) -> str:
    return "".join([each.before + each.excerpt.text + each.after for each in placed])


def assemble(choices: Sequence[Choice], keep_structure: bool) -> str:
    """The final text, on which budgets are counted."""
    return join(arrange(choices, keep_structure))


def protected_runs(sentence: Sentence, phrases: Iterable[str]) -> list[range]:
    """The tokens of each whole-word occurrence of the phrases, whatever their case or spacing."""
    runs = []
    for phrase in phrases:
        wanted = "".join(normalise(chunk) for chunk in phrase.split()).casefold()
        words = ["".join(word.split()).casefold() for word in sentence.words]
        if not wanted or wanted not in "".join(words):
            continue
        # A phrase may begin or end inside a token, at a hyphen or the like: "Paris-based".
        starts, joined = [], ""
        for word in words:
            starts.append(len(joined))
            joined += word
        edges = {*starts, len(joined)}
        for match in re.finditer(re.escape(wanted), joined):
            if all(
                place in edges or not joined[place - 1 : place + 1].isalnum()
                for place in match.span()
            ):
                first = sum(start <= match.start() for start in starts) - 1
                runs.append(range(first, sum(start < match.end() for start in starts)))
    return runs


def protected_tokens(sentence: Sentence, phrases: Iterable[str]) -> list[int]:
    return [token for run in protected_runs(sentence, phrases) for token in run]


def _joint(previous: Placed, sentence: Sentence) -> str:
    """What goes between two sentences of a summary."""
    before = previous.excerpt.text
    if "verbatim" in (sentence.kind, previous.choice.sentence.kind):
        return "\n"
    if before[-1] in "。！？」":
        return ""
    return " " if _FINISHED.search(before[-9:]) else "\n"


def _runs(sentence: Sentence, kept: Sequence[int]) -> list[Span]:
    spans: list[Span] = []
    previous = -2
    for index in kept:
        start, end = sentence.offsets[index]
        spans.append((spans.pop()[0] if index == previous + 1 else start, end))
        previous = index
    return spans


def _tidy(sentence: Sentence, text: str) -> str:
    """Undo what depends on how the file was saved: line wrapping, odd spaces, decomposition."""
    if sentence.kind == "verbatim":
        return text.replace("\r\n", "\n")
    if ">" in sentence.markup[0]:
        text = _QUOTED_LINE.sub("\n", text)
    text = unwrap(text) if sentence.language == "ja" else " ".join(text.split())
    return unicodedata.normalize("NFC", text)


def _write(sentence: Sentence, printed: list[int]) -> str:
    source, words, offsets = sentence.document.text, sentence.words, sentence.offsets
    marks = marks_of(sentence)
    roles = marks.roles
    pieces = [source[offsets[i][0] : offsets[i][1]] for i in printed]
    content = [place for place, i in enumerate(printed) if roles[i] == Role.WORD]
    for place, following in zip(content, content[1:], strict=False):
        index, target = printed[place], printed[following]
        is_article = words[index] in ("a", "an") or (words[index] in ("A", "An") and not place)
        if is_article and Role.WORD in roles[index + 1 : target]:
            pieces[place] = words[index][0] + ("n" if takes_an(words[target]) else "")
    first, opening = pieces[content[0]], words[roles.index(Role.WORD)]
    is_plain = first.islower() and _PLAIN_WORD.fullmatch(words[printed[content[0]]])
    if is_plain and not opening.islower():
        letter = len(first) - len(first.lstrip("*"))
        if len(capital := first[letter].upper()) == 1:
            pieces[content[0]] = first[:letter] + capital + first[letter + 1 :]

    text = pieces[0]
    for previous, index, piece in zip(printed, printed[1:], pieces[1:], strict=False):
        role, spaced = roles[index], offsets[index - 1][1] < offsets[index][0]
        if roles[previous] == Role.OPEN or role in (Role.CLOSE, Role.STOP) or piece in ",;:":
            spaced = False
        elif index > previous + 1 and role != Role.PAUSE and marks.host.get(index, index) >= index:
            is_dash = words[previous] in DASHES
            spaced = not is_dash or offsets[previous][1] < offsets[previous + 1][0]
        text += " " + piece if spaced else piece
    # The stop of a final abbreviation was the sentence's too.
    if marks.stop is None and words[-1].endswith(".") and not _FINISHED.search(text[-9:]):
        text += "."
    if (
        len(printed) > 2
        and marks.partner.get(printed[0]) == printed[-2]
        and text[-2:] in ('".', "”.")
    ):
        text = text[:-2] + "." + text[-2]  # a sentence that is all quotation ends inside it
    return text


def _close_quotes(sentence: Sentence, printed: Sequence[int], text: str) -> str:
    """Supply the quotation marks that stand in a neighbouring sentence of the source."""
    marks = marks_of(sentence)
    for index in marks.dangling:
        if index in printed:
            mark = sentence.document.text[slice(*sentence.offsets[index])]
            other = _OTHER_HALF.get(mark, mark)
            text = text + other if marks.roles[index] == Role.OPEN else other + text
    return text
