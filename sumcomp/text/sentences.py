"""Documents to sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sumcomp.text.blocks import Block, split_blocks
from sumcomp.text.japanese import split_japanese
from sumcomp.text.language import detect_language, paragraph_language
from sumcomp.text.limits import (
    MAX_JOB_CHARS,
    MAX_SENTENCE_TOKENS,
    MAX_UNPUNCTUATED_TOKENS,
    check_limit,
)
from sumcomp.text.model import Document, Sentence, Span
from sumcomp.text.tokens import TITLES, is_cut_short, is_pretokenised, tokenise
from sumcomp.text.words import AUXILIARIES, DANGLING, PREPOSITIONS, PRONOUNS, STARTERS

_ALWAYS_FINAL = "。！？।؟۔"
_FINAL = frozenset(".!?…" + _ALWAYS_FINAL)
_CLOSERS = frozenset(['"', "'", ")", "]", "»", "」", "』", "）", "*", "**", "***", "_"])
_OPENERS = frozenset(['"', "'", "(", "[", "«", "*", "**"])
_FOOTNOTE = re.compile(r"(?:\[\d{1,3}\])+")
# No sentence ends inside brackets, or inside the text of a link.
_ENCLOSURES = (
    ("(", ")", re.compile(r"[^()]{0,200}\)")),
    ("[", "]", re.compile(r"[^\[\]]{0,200}\]\(")),
)
_SPOKEN_OPENERS = frozenset(["so", "but", "okay", "ok", "now", "well", "anyway", "um", "uh"])
# A piece must not start just after one of these.
_LEANS_FORWARD = (
    DANGLING
    | PREPOSITIONS
    | AUXILIARIES
    | PRONOUNS
    | _SPOKEN_OPENERS
    | {"not", "n't", "no", "never", "if", "unless", "think", "then", "because", "when"}
)


def split_sentences(document: Document) -> list[Sentence]:
    """Every word of the document, in sentences of at most MAX_SENTENCE_TOKENS (code aside)."""
    text = document.text
    check_limit(len(text), MAX_JOB_CHARS, document.id, "characters")
    usual_language = detect_language(text)
    spaced = usual_language == "en" and is_pretokenised(text)
    sentences: list[Sentence] = []
    paragraph = 0
    for block in split_blocks(text):
        language = usual_language
        if block.kind != "verbatim":
            language = paragraph_language(text[block.start : block.end], usual_language)
        pieces = list(_split_block(text, block, language, spaced))
        kind = block.kind
        if kind == "prose" and len(pieces) == 1 and _is_title(pieces[0][0], text, block):
            kind = "heading"
        siblings = range(len(sentences), len(sentences) + len(pieces))
        sentences += [
            Sentence(document, i, *piece, paragraph, kind, language, spaced, siblings, block.markup)
            for i, piece in zip(siblings, pieces, strict=True)
        ]
        paragraph += bool(pieces)
    return sentences


def _is_title(words: list[str], text: str, block: Block) -> bool:
    """A short line with no stop, above more text."""
    return (
        len(words) <= 14
        and words[-1][-1].isalnum()
        and not words[0][0].islower()
        and bool(text[block.end : block.end + 200].strip())
    )


def _split_block(
    text: str, block: Block, language: str, spaced: bool
) -> Iterator[tuple[list[str], list[Span]]]:
    if block.kind == "verbatim":
        yield tokenise(text, block.start, block.end, spaced=True)
    elif language == "ja":
        yield from split_japanese(text, block.start, block.end)
    else:
        words, offsets = tokenise(text, block.start, block.end, spaced=spaced)
        ends = [] if block.kind == "heading" else _sentence_ends(text, words, offsets, spaced)
        for first, last in pairwise([0, *ends, len(words)]):
            for start, stop in pairwise([first, *_piece_ends(words, offsets, first, last), last]):
                if start < stop:
                    yield words[start:stop], offsets[start:stop]


def _sentence_ends(text: str, words: list[str], offsets: list[Span], spaced: bool) -> list[int]:
    ends = [0]
    for stop in [i for i, word in enumerate(words) if word[-1] in _FINAL]:
        if stop < ends[-1]:
            continue
        after = stop + 1
        while after < len(words) and words[after] in _CLOSERS:
            if spaced:
                spelling = text[slice(*offsets[after])]
                opens = spelling == '"' and words[ends[-1] : after].count('"') % 2 == 0
                if opens or spelling[0] == "`":
                    break
            elif offsets[after][0] != offsets[after - 1][1]:
                break
            after += 1
        if footnote := _FOOTNOTE.match(text, offsets[after - 1][1]):
            after += 3 * footnote[0].count("[")
        if after >= len(words):
            break
        place = offsets[after][0]
        if _ends_here(words, ends[-1], stop, after, spaced, place == offsets[after - 1][1]):
            before = max(offsets[ends[-1]][0], place - 200)
            if not any(
                text.rfind(opening, before, place) > text.rfind(closing, before, place)
                and rest.match(text, place)
                for opening, closing, rest in _ENCLOSURES
            ):
                ends.append(after)
    return ends[1:]


def _ends_here(
    words: list[str], first: int, stop: int, after: int, spaced: bool, joined: bool
) -> bool:
    """Whether the sentence from `first` ends with the mark at `stop`, the next being at `after`."""
    mark, following = words[stop], words[after]
    if following in _OPENERS and after + 1 < len(words):
        following = words[after + 1]
    if following[0] in ",;:.!?)":
        return False
    if mark in _ALWAYS_FINAL:
        return True
    if mark[0].isalnum():  # an abbreviation, whose stop may serve for the sentence too
        if mark[:-1] in TITLES or not following[0].isupper():
            return False
        is_initial = len(mark) == 2 and following in ("A", "I")
        return after > stop + 1 or (following.lower() in STARTERS and not is_initial)
    if joined:
        return following.istitle() and mark == "." and words[stop - 1].islower()
    if mark != ".":  # "Why?" she asked; Yahoo! said; well... maybe
        if following[0].islower():
            return mark[0] in "!?" and after == stop + 1 and words[first][0].islower()
        return mark[0] in "!?" and words[stop - 1] != "Yahoo" or following.lower() in STARTERS
    if stop == first + 1 and words[first].isdigit():  # a number in a list
        return False
    if spaced and is_cut_short(words[stop - 1], following) and after == stop + 1:  # "Gov . Lee"
        return False
    if following.islower() and not spaced:  # an unknown abbreviation, or a writer without capitals
        previous = words[stop - 1]
        if previous.capitalize() in TITLES or after > stop + 1:
            return False
        return words[first][0].islower() or len(previous) > 4 or following in STARTERS
    return True


def _piece_ends(words: list[str], offsets: list[Span], first: int, last: int) -> list[int]:
    """Where to break a run that is too long to be a sentence, such as a transcript."""
    if last - first <= MAX_UNPUNCTUATED_TOKENS:
        return []
    is_written = not words[last - 1][-1].isalnum() or "," in words[first:last]
    if is_written and last - first <= MAX_SENTENCE_TOKENS:
        return []
    marks = sum(word in (",", ";", ":", "，") for word in words[first:last])
    spoken = marks * MAX_UNPUNCTUATED_TOKENS < last - first
    shortest, longest = (12, 36) if spoken else (30, MAX_SENTENCE_TOKENS)

    def suitability(place: int) -> int:
        previous, word = words[place - 1].lower(), words[place].lower()
        if offsets[place][0] == offsets[place - 1][1] and previous != "，":
            return -2
        if previous in _LEANS_FORWARD or not word[0].isalnum():
            return -1
        if previous in (";", ":", ",", "，"):
            return 6 if previous == ";" else 5
        if word in _SPOKEN_OPENERS:
            return 4
        if word == "and":
            return 3 if words[place + 1].lower() in STARTERS else 1
        return 2 if word in PRONOUNS else int(word in STARTERS)

    ends = []
    while last - first > longest:
        first = max(range(first + shortest, min(first + longest, last - 5)), key=suitability)
        ends.append(first)
    return ends
