"""The word classes that features and guards consult, kept as data in `lexicon.toml`."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def lexicon() -> dict[str, frozenset[str]]:
    """Each class's entries in lower case, inflected, with the words of a phrase joined by "_"."""
    classes = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {
        name: frozenset(form for entry in entries.split() for form in _forms(entry))
        for name, entries in classes.items()
    }


def _forms(entry: str) -> list[str]:
    """Regular endings. Spellings that do not exist, such as "deniing", never match."""
    stem, mark, rest = entry.partition("+")
    if not mark or not stem:
        return [entry]
    base = stem.removesuffix("e")
    forms = [stem, stem + "s", base + "ed", base + "ing"]
    if stem[-1] == "y":
        forms += [stem[:-1] + "ies", stem[:-1] + "ied"]
    elif stem[-1] in "shxzo":
        forms.append(stem + "es")
    elif stem[-1] == "e":
        forms.append(stem[:-2] + "ying" if stem.endswith("ie") else stem + "ing")
    elif stem[-2] in "aeiou":
        forms += [stem + stem[-1] + "ed", stem + stem[-1] + "ing"]
    return [form + rest for form in forms]
