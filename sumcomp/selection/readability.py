"""What makes a sentence a poor one for a summary, whatever it says."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sumcomp.extraction.terms import STOP_WORDS
from sumcomp.text.model import Sentence
from sumcomp.text.words import looks_like_verb

# Shares of a sentence's worth that are left when it has a flaw.
FRAGMENT = 0.3
HALF_QUOTATION = 0.35
DANGLING = 0.3
VAGUE = 0.8
ASIDE = 0.6
FLAWED = 0.5  # with less, it is chosen only if the budget cannot be used otherwise

_AGENCY = r"(?:AP|AFP|Reuters|REUTERS|Getty(?: Images)?|Associated Press|EPA|UPI|Bloomberg)"
# Each kind of furniture, with words of which it must hold one; these spare most sentences a search.
_FURNITURE = [
    (
        "cookies cookie javascript browser adblock blocker",
        r"\b(?:we|site|website|partners) uses? cookies|cookie (?:policy|settings|notice|preference)"
        r"|(?:accept|allow|manage|use of|consent to) (?:all |our |the use of )?cookies"
        r"|enable (?:javascript|cookies)|your (?:browser|ad ?blocker)",
    ),
    (
        "subscribe newsletter newsletters click sign follow share read download log continue watch "
        "inbox alerts tweets",
        r"^\W*(?:please )?(?:subscribe|sign (?:up|in)|log in|follow (?:us|@|\w+ \w+ on)"
        r"|share (?:this|on|via)|read (?:more|also|next|the full)|continue reading|watch(?: live)?:"
        r"|download (?:our|the) app)(?!\w)|\bclick here\b|\bour (?:\w+ ){0,2}newsletters?\b"
        r"|\bto your (?:inbox|tweets)\b|\bget (?:\w+ ){0,2}alerts\b",
    ),
    (
        "copyright © reserved redistributed policy terms non-commercial loaded",
        r"^\W*(?:copyright|©) ?(?:©|\(c\)|\d{4})|©|all rights reserved|may not be published"
        r"|\bour (?:privacy policy|terms of)|your personal, non-commercial|could not be loaded\W*$",
    ),
    (
        "contributed reporting editing reached writer correspondent appears originally",
        r"contributed (?:to this (?:report|story|article)|reporting)|can be reached at \S*[@\d]"
        r"|^\W*(?:additional )?(?:reporting|editing|writing) by\b|staff writer\W*$"
        r"|^this (?:story|article|post) (?:was )?(?:appears|originally)",
    ),
    (
        "photo photos photograph photographer image images caption file credit video pictured "
        "advertisement related sponsored toggle illustration",
        r"^\W*(?:(?:file )?(?:photo|photograph|image|video|illustration)s?(?: credit)?|caption"
        r"|credit|related(?: \w+)?|file|pictured)\s*(?:[:|–—]|-\s|by\b|courtesy|copyright|caption"
        r"|\d+ of)|(?:hide|toggle|image|media|photo) caption|\bfile photo\b|\bphoto(?: credit)?:"
        r"|^\W*(?:advertisement|sponsored)\b(?! [a-z]+ )|continues (?:below|after)|skip in skip",
    ),
]
_FURNITURE_RULES = [(frozenset(cues.split()), re.compile(rule, re.I)) for cues, rule in _FURNITURE]
_CUES = frozenset(
    form for cues, _ in _FURNITURE_RULES for cue in cues for form in (cue, cue.title(), cue.upper())
) | {"JavaScript"}
_CREDIT = re.compile(
    rf"\((?:[^()]*/ ?)?(?:{_AGENCY}|[\w ]*[Pp]hoto\w*(?::[^()]*)?)(?: ?/[^()]*|, File)?\)\W*$"
    rf"|/ ?{_AGENCY}\W*$|\bREUTERS/"
)
_BYLINE = re.compile(
    r"(?:By|BY|Written by|Posted by) (?:[A-Z][\w.'’-]*+[ ,|]*+(?:and |for )?){2,9}"
    r"(?:[\d ,:/]|[ap]\.?m)*$"
    r"|(?:Published|Updated|Posted|Last updated|Last modified)\b\W*(?:on |at )?(?:\w+\W+){0,2}\d"
    r"|(?:\w+day,? )?(?:[A-Z][a-z]+\.? \d\d?|\d\d? [A-Z][a-z]+),? \d{4}\W*$"
)
_CAPTION = re.compile(
    r"[A-Z][a-z]+\.? \d\d? , [12]\d{3}\b|[,(] (?:left|right|center|centre|L|R) [,)] "
    r"|\b(?:is|are) (?:seen|pictured|shown) (?:here|in this|at|outside|before|during|after)\b"
)
_NARRATION = re.compile(
    r"\b(?:[a-z]{2,}ed|was|were|has|had|will|said|took|won)(?<!pictured) (?!by)"
)
_CAPITALS = r"[A-Z][A-Z.'’-]+(?: [A-Z.'’-]+){0,3}"
_REGION = r", (?:[A-Z][\w.]*|\d\d?)(?: [A-Z\d][\w.]*){0,2}"
_TOWN = r"[A-Z][\w.]+(?: [A-Z][\w.]+){0,2}"
_PLACE = rf"(?:{_CAPITALS}(?:{_REGION}){{0,2}}|{_TOWN}{_REGION})"
_SOURCE = r"\((?:[A-Z][\w.]*+[ /-]?){1,4}\)"
_DASH = r"(?: ?(?:[—–―]|--+) ?| [-_] )"
_DATELINE = re.compile(
    rf"(?:(?:[A-Z][\w.,'’-]* ){{0,5}}{_SOURCE}{_DASH}|{_PLACE}{_DASH}|[—–_-]+ ?"
    r"|[A-Z][a-z]+day, [A-Z][a-z]+ \d\d?, \d{4} (?![A-Z]+\b)"
    rf"|(?:(?:{_PLACE}|{_TOWN}) ?)?\((?:CNN|AP|Reuters)\) ?)(?=[\"“‘'`]*[A-Z\d])"
)
# What looks like a place but says how to take the sentence.
_LABEL = re.compile(
    r"\b(?:no|not|never|false|fake|wrong|untrue|myth|hoax|rumou?r|claim|alleg\w+"
    r"|unconfirmed|unverified|warning|caution|danger|opinion|satire|correction|draft"
    r"|example|maybe|if|unless)\b",
    re.I,
)
_CONNECTIVE = re.compile(
    r"(?:however|meanwhile|moreover|furthermore|nevertheless|nonetheless|additionally|but|and"
    r"|yet(?! another)|(?:also|still|so|instead|indeed|besides|plus|anyway|well|now|again|finally"
    r"|similarly|likewise|separately|overall|in addition|in fact|in the meantime|at the same time"
    r"|on the other hand|(?:in|by) contrast|for (?:example|instance)|even so"
    r"|that said)(?= ,))(?: ,)? "
)
_LEANS_BACK = frozenset(
    "he she they it his her their its him them both such neither another also so then thus hence "
    "therefore consequently otherwise plus or nor which because later others here".split()
)
_POINTING = frozenset(["this", "that", "these", "those"])
_THIRD_PERSON = frozenset(["he", "she", "his", "her", "him"])
_EMPTY_IT = re.compile(
    r"it (?:is|was|'s|seems|appears|remains) (?:\S+ ){0,3}(?:that|to|whether|if) "
)
_STOPS = frozenset(".!?。！？।؟۔")
_JAPANESE_LEANING = re.compile(
    r"しかし|また|さらに|一方|なお|そして|ただし?、|だが|[こそ](?:れ|の|う)|同[^時]"
)
_JAPANESE_CITATION = re.compile(r"『.*』.{0,3}$|\"。$|\d+年\d+月\d+日。?$")


def furniture(sentences: Sequence[Sentence]) -> list[bool]:
    """Bylines, captions, cookie notices and the like: on the page, but no part of the text."""
    found = list(map(_is_furniture, sentences))
    for place, sentence in enumerate(sentences):
        is_credit = found[place] and len(sentence.words) < 15 and _CREDIT.search(sentence.text)
        if is_credit and len(sentence.siblings) == 2 and sentence.index == sentence.siblings[1]:
            found[place - 1] = True  # the caption that it follows
    return found


def _is_furniture(sentence: Sentence) -> bool:
    words = sentence.words
    if sentence.language != "en":
        return False
    has_cue = not _CUES.isdisjoint(words)
    if not has_cue and words[-1] == "." and ")" not in words[-2:] and len(words) > 12:
        return False
    text = " ".join(sentence.text.split())
    if _CREDIT.search(text[-80:]) or (len(words) <= 20 and _BYLINE.match(text)):
        return True
    lower = {word.lower() for word in words}
    return has_cue and any(cues & lower and rule.search(text) for cues, rule in _FURNITURE_RULES)


def dateline_length(sentence: Sentence) -> int:
    """How many tokens "PARIS (AP) —" takes up."""
    start = sentence.span[0]
    if sentence.language != "en" or sentence.kind != "prose":
        return 0
    opening = " ".join(sentence.document.text[start : min(start + 90, sentence.span[1])].split())
    if not (match := _DATELINE.match(opening)) or _LABEL.search(match[0]):
        return 0
    letters, length = len(match[0].replace(" ", "")), 0
    while letters > 0:
        letters -= len(sentence.words[length])
        length += 1
    return length if letters == 0 and len(sentence.words) - length > 3 else 0


def connective_length(words: Sequence[str]) -> int:
    """How many tokens an opening "However," takes up."""
    match = _CONNECTIVE.match(" ".join(words[:7]).lower())
    return match[0].count(" ") if match else 0


def standing_alone(words: Sequence[str], language: str = "en") -> float:
    """The share of its worth that a sentence keeps without the one before it."""
    if language == "ja":
        return ASIDE if _JAPANESE_LEANING.match("".join(words[:3])) else 1.0
    if language != "en":
        return 1.0
    opening = [word.lower() for word in words[:9] if word[0].isalnum() or word == "'s"] + ["", ""]
    if connective_length(words[words[0] == '"' :]):
        return DANGLING
    if opening[0] in _LEANS_BACK:
        return VAGUE if _EMPTY_IT.match(" ".join(opening)) else DANGLING
    if opening[0] in _POINTING:
        is_pronoun = opening[1] in STOP_WORDS or opening[1].endswith("ed")
        is_pronoun |= opening[0] in ("this", "that") and opening[1].endswith("s")
        return DANGLING if is_pronoun else VAGUE
    if not _THIRD_PERSON.isdisjoint(words):
        quoted = False
        for place, word in enumerate(words):
            quoted ^= word == '"'
            if quoted or not word[0].isalpha():
                continue
            if word in _THIRD_PERSON:
                return DANGLING if words[place - 1] in (",", '"') or place < 4 else VAGUE
            is_noun = word.lower() not in STOP_WORDS and not word.endswith("day")
            if is_noun and (word[0].isupper() or words[0] in ("A", "An", "The")):
                break
    return VAGUE if "also" in opening or "the latter" in " ".join(opening) else 1.0


def completeness(sentence: Sentence, in_quotation: bool) -> float:
    """The share of its worth that a sentence keeps, given its form."""
    words = sentence.words
    if sentence.kind in ("heading", "verbatim"):
        return FRAGMENT / 2
    if sentence.language == "ja":
        is_whole = words[-1] in _STOPS and not _JAPANESE_CITATION.search("".join(words[-12:]))
        return 1.0 if is_whole else FRAGMENT
    share = 1.0
    ending = words[-2] if len(words) > 1 and words[-1] in "\"')]»" else words[-1]
    if ending[-1] not in _STOPS or ending.startswith("..") or _is_scrap(sentence):
        share *= ASIDE if sentence.kind == "item" else FRAGMENT
    elif ending[-1] == "?" or words[0] in "([":
        share *= ASIDE
    if _CAPTION.search(text := " ".join(words)) and not _NARRATION.search(text):
        share *= FRAGMENT
    if words[0].startswith("--") and len(words[0]) > 2:  # a dateline's dash, joined to the word
        share *= FRAGMENT
    if words[0].islower() or words[0] in ",;:)]-–—":
        share *= ASIDE
    if in_quotation or words.count('"') % 2 or words.count("(") != words.count(")"):
        share *= HALF_QUOTATION
    return share


def _is_scrap(sentence: Sentence) -> bool:
    """Very short, or short with no word that could be its verb: "The square after the flood." """
    words = sentence.words
    if len(words) < 5 or len(words) > 12 or sentence.language != "en":
        return len(words) < 5
    return not any(
        looks_like_verb(word)
        or word[0] == "'"
        or (word.islower() and word not in STOP_WORDS and before.lower() not in ("the", "a", "an"))
        for before, word in pairwise(words)
    )


def open_quotations(sentences: Sequence[Sentence]) -> list[bool]:
    """Whether each sentence starts inside a quotation that its paragraph opened earlier."""
    inside, is_open = [], False
    for place, sentence in enumerate(sentences):
        before = sentences[place - 1]
        if before.paragraph != sentence.paragraph or before.document is not sentence.document:
            is_open = False
        inside.append(is_open and sentence.words[0] != '"')
        if sentence.words.count('"') % 2:
            is_open = not inside[-1] and sentence.words[-1] != '"'
        elif '"' in sentence.words:
            is_open = inside[-1]
    return inside
