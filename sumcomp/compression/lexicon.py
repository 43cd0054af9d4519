"""The word classes that features and guards consult, kept as data in `lexicon.toml`."""

import tomllib
from functools import cache
from pathlib import Path


@cache
def lexicon() -> dict[str, frozenset[str]]:
    """Each class's words in lower case. An entry `den-y/ies/ied` stands for a stem's forms."""
    classes = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {
        name: frozenset(form for entry in entries.split() for form in _forms(entry))
        for name, entries in classes.items()
    }


def _forms(entry: str) -> list[str]:
    return [entry]
