"""Tell English from Japanese and from everything else. Text with no sign of either is English."""

import re
import unicodedata

_ENGLISH = frozenset(
    """the of and to is was were are that with for on it this have has had be been by from at not
    but they he she you we his her their will would which who what there said its or my very after
    about can if your our when than""".split()
)
# Frequent words of other languages in Latin script that are rare in English.
_FOREIGN = frozenset(
    """der die das und ist nicht ein eine einen mit auf für von zu dem den im sich wird wurde auch
    nach bei aus ich sie wir sind le la les des du et est une un dans pour qui que pas sur au aux
    avec ce il elle sont été ont je nous de el los las y en por con para una del se es su al lo más
    fue está di che è della per non gli nel sono alla dei os da em um uma não foi na ao het een van
    niet zijn voor dat te op och att det är som på av för inte og er til ikke af har nie się w z
    że jest je v ve bir bu için ile yang dan ini itu untuk dengan dari tidak ke ja ei oli että az
    és hogy nem egy și în cu pe este của và là không có ang ng mga sa ya wa kwa""".split()
)
_KANA = re.compile("[\u3041-\u30fa\uff66-\uff9d]")
_CJK = re.compile("[\u3041-\u30ff\u3400-\u9fff\uff66-\uff9d]")
_NOT_LATIN = re.compile("[\u0370-\u1cff\u3041-\ud7ff]")
_LATIN_WORD = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]+")
_SAMPLE = 1500


def script_language(text: str) -> str | None:
    """The language where the script settles it, and None for Latin script."""
    foreign = len(_NOT_LATIN.findall(text))
    if not foreign:
        return None
    ideographic, latin_words = len(_CJK.findall(text)), len(_LATIN_WORD.findall(text))
    if ideographic / 2 + (foreign - ideographic) / 5 <= latin_words:  # both sides in words
        return None
    return "ja" if len(_KANA.findall(text)) > 0.05 * foreign else "other"


def detect_language(text: str) -> str:
    """One of "en", "ja" and "other", judged on the start and the middle of the text."""
    middle = max(_SAMPLE, len(text) // 2)
    sample = unicodedata.normalize("NFC", " ".join(text[: 4 * _SAMPLE].split())[:_SAMPLE])
    if len(text) > 8 * _SAMPLE:
        sample += " " + text[middle : middle + _SAMPLE]
    if by_script := script_language(sample):
        return by_script
    words = _LATIN_WORD.findall(sample)
    english = sum(word.lower() in _ENGLISH for word in words)
    # Capitalised words are left out, since names ("Los Angeles", "La Paz") prove nothing.
    plain = [word for word in words if word.islower()] + [word.lower() for word in words[:1]]
    foreign = [word for word in plain if word in _FOREIGN]
    accented = sum(not word.isascii() for word in plain)
    evidence = len(foreign) + accented / 2
    varied = len(set(foreign)) + accented >= 2
    return "other" if varied and evidence > max(1.5 * english, 0.12 * len(words)) else "en"
