"""Tell English from Japanese and from everything else. Text with no sign of either is English."""

import re
import unicodedata

import pycld2

_ENGLISH = frozenset(
    """the of and to is was were are that with for on it this have has had be been by from at not
    but they he she you we his her their will would which who what there said its or my very after
    about can if your our when than""".split()
)
_KANA = re.compile("[\u3041-\u30fa\uff66-\uff9d]")
_CJK = re.compile("[\u3041-\u30ff\u3400-\u9fff\uff66-\uff9d]")
_NOT_LATIN = re.compile("[\u0370-\u1cff\u3041-\ud7ff]")
_LATIN_WORD = re.compile("[A-Za-z\u00c0-\u024f\u1e00-\u1eff]+")
_SAMPLE = 600  # characters
_FEWEST_WORDS = 8  # in a paragraph that overrules its document


def detect_language(text: str) -> str:
    """One of "en", "ja" and "other", judged on the start, the middle and the end of the text."""
    sample = text
    if len(text) > 3 * _SAMPLE:
        starts = (0, len(text) // 2, len(text) - _SAMPLE)
        sample = " ".join(text[start : start + _SAMPLE] for start in starts)
    sample = unicodedata.normalize("NFC", sample)
    return _script_language(sample) or _latin_language(_LATIN_WORD.findall(sample))


def paragraph_language(text: str, usual: str) -> str:
    """A paragraph is in its document's language, unless it is plainly not."""
    sample = unicodedata.normalize("NFC", text[:_SAMPLE])
    if by_script := _script_language(sample):
        return usual if usual == "ja" else by_script  # a Japanese heading may have no kana
    if usual == "en" and " the " in sample:
        return usual
    words = _LATIN_WORD.findall(sample)
    is_long = sum(map(str.islower, words)) >= _FEWEST_WORDS
    if is_long and (usual == "en" or _english_share(words) >= 0.25):
        return _latin_language(words)
    return usual


def _script_language(text: str) -> str | None:
    """The language where the script settles it, and None for Latin script."""
    foreign = 0 if text.isascii() else len(_NOT_LATIN.findall(text))
    if not foreign:
        return None
    ideographic, latin_words = len(_CJK.findall(text)), len(_LATIN_WORD.findall(text))
    if ideographic / 2 + (foreign - ideographic) / 5 <= latin_words:  # both sides in words
        return None
    return "ja" if len(_KANA.findall(text)) > 0.05 * foreign else "other"


def _english_share(words: list[str]) -> float:
    return sum(word.lower() in _ENGLISH for word in words) / len(words)


def _latin_language(words: list[str]) -> str:
    if len(words) < 3 or not _reads_as_foreign(words):
        return "en"
    # Names ("Rahul Gandhi met Manmohan Singh") prove nothing, so the other words must agree.
    plain = [word for word in words if word.islower()]
    if len(words) < 30 and (len(plain) < 2 or not _reads_as_foreign([words[0], *plain])):
        return "en"
    return "other" if len(words) >= 30 or _english_share(words) < 0.25 else "en"


def _reads_as_foreign(words: list[str]) -> bool:
    likeliest = pycld2.detect(" ".join(words), isPlainText=True, bestEffort=True)[2][0]
    return likeliest[1] not in ("en", "un", "sco")  # English, unknown and Scots
