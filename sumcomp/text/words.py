"""Small closed classes of English words, for splitting sentences and punctuating cuts."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = _words("a an the this these those its his her their our my your some many most all")
PRONOUNS = _words("i you he she it we they there")
PREPOSITIONS = _words("of to in on at by for from with into as than about over under between")
CONJUNCTIONS = _words("and or but nor")
AUXILIARIES = _words(
    "is are was were am has have had do does did will would can could shall should may might must "
    "ca wo"
)
REPORTING = _words(
    "said says say added adds reported reports told announced wrote show shows showed asked"
)
CLAUSE_OPENERS = _words(
    "who whom whose which where when while but so although though because since if unless "
    "according however"
)
# A phrase cannot end with one of these.
DANGLING = (
    _words("a an the its their our my your that of to at by from with into as than") | CONJUNCTIONS
)
# After an abbreviation, one of these with a capital starts a new sentence.
STARTERS = (
    DETERMINERS
    | PRONOUNS
    | CLAUSE_OPENERS
    | _words("that in on at as and for after then now yet what how why no one both meanwhile")
)
_IRREGULAR_VERBS = _words(
    """became began broke brought built came chose drew drove fell felt flew fought found gave goes
    got grew held hit kept knew led left lost made makes met paid put ran remains rose sat saw sent
    shot sold spent spoke stood struck takes thinks thought threw took wants went won believes"""
)
_VOWEL_SOUND = re.compile(
    r"(?i:(?!uni(?![mnd])|unanim|u[bcfklrstv][aeiou]|ukr|eu|ew|once|one\b)[aeiou]|hour|honest|hono"
    r"|heir)|8|1[18](?:\d\d)?(?!\d)"
)
_SPELLED_OUT = re.compile(r"[A-Z](?:[A-Z]{0,2}|[B-DF-HJ-NP-TV-Z][A-Z]{2,3})(?![A-Za-z])|[a-z]-")
_ENDING = re.compile(r"[.!?…。！？:][\"'”’)\]」』*_ ]*$")


def ends_sentence(text: str) -> bool:
    return _ENDING.search(text[-9:]) is not None


def looks_like_verb(word: str) -> bool:
    """A guess at a finite verb, for when no tags are at hand."""
    return (
        word in AUXILIARIES
        or word in REPORTING
        or word in _IRREGULAR_VERBS
        or (word.endswith("ed") and len(word) > 3 and word.islower())
    )


def takes_an(word: str) -> bool:
    if _SPELLED_OUT.match(word):
        return word[0].upper() in "AEFHILMNORSX"
    return _VOWEL_SOUND.match(word) is not None
