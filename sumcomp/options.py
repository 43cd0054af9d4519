"""What a caller may ask for, checked once for the API, the command line and batch files."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, TypedDict, get_args

from sumcomp.errors import SumcompError

Task = Literal["summarize", "compress"]
UNITS = ("words", "chars", "ratio", "sentences", "tokens")
METHODS = ("joint", "patterns", "ngrams", "tfidf", "lead")


class CompressOptions(TypedDict, total=False):
    """At most one of `words`, `chars`, `ratio`, `sentences` and `tokens`."""

    words: int | None
    chars: int | None
    ratio: float | None
    sentences: int | None
    tokens: int | None
    tokenizer: Any  # a name, a path, a Hugging Face or tiktoken object, or a function
    query: str | None
    keep: str | Iterable[str] | None
    guards: bool


class SummaryOptions(CompressOptions, total=False):
    method: str | None
    compress: bool
    background: str | Path | None  # a folder that `sumcomp index` wrote


@dataclass(frozen=True)
class Settings:
    """Checked options."""

    task: Task
    unit: str | None = None
    amount: float = 0
    count_tokens: Callable[[str], int] | None = None
    query: str | None = None
    keep: tuple[str, ...] = ()
    guards: bool = True
    method: str = METHODS[0]
    compress: bool = True
    background: Any = None

    @classmethod
    def of(cls, task: Task, options: Mapping[str, Any]) -> "Settings":
        if task not in get_args(Task):
            raise SumcompError(f"the task must be summarize or compress, not {task!r}")
        known = (SummaryOptions if task == "summarize" else CompressOptions).__annotations__
        if unknown := sorted(set(options) - set(known)):
            raise TypeError(f"{task} has no option {unknown[0]!r}; it takes {', '.join(known)}")
        method = options.get("method") or "default"
        if method not in (*METHODS, "default"):
            raise SumcompError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
        keep = options.get("keep") or ()
        keep = (keep,) if isinstance(keep, str) else tuple(keep)
        if not all(isinstance(phrase, str) for phrase in keep):
            raise SumcompError("keep must be a phrase or a list of phrases")
        return cls(
            task,
            keep=keep,
            guards=options.get("guards", True),
            method=METHODS[0] if method == "default" else method,
            compress=options.get("compress", True),
            background=_background(options.get("background")),
        ).overridden(options)

    def overridden(self, row: Mapping[str, Any]) -> "Settings":
        """With the budget, tokenizer and query that a job gives for itself."""
        changes: dict[str, Any] = {}
        units = [unit for unit in UNITS if row.get(unit) is not None]
        if len(units) > 1:
            raise SumcompError(f"give one budget, not both {units[0]} and {units[1]}")
        if units:
            changes.update(unit=units[0], amount=_amount(units[0], row[units[0]]))
        if row.get("tokenizer") is not None:
            from sumcomp.text.counters import token_counter

            changes["count_tokens"] = token_counter(row["tokenizer"])
        if units == ["tokens"] and not changes.get("count_tokens", self.count_tokens):
            raise SumcompError("a budget in tokens needs a tokenizer, such as --tokenizer gpt2")
        if (query := row.get("query")) is not None:
            if not isinstance(query, str):
                raise SumcompError(f"the query must be a string, not {type(query).__name__}")
            changes["query"] = query.strip() or None
        return replace(self, **changes) if changes else self


def _amount(unit: str, value: Any) -> float:
    try:
        amount = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        amount = math.nan
    if unit == "ratio" and not 0 < amount <= 1:
        raise SumcompError(f"ratio must be above 0 and at most 1, such as 0.5, not {value!r}")
    if unit != "ratio" and not (amount >= 1 and amount.is_integer()):
        raise SumcompError(f"{unit} must be a whole number of at least 1, not {value!r}")
    return amount


def _background(folder: Any) -> Any:
    if not isinstance(folder, str | Path):
        return folder
    from sumcomp.extraction.background import load_background

    return load_background(folder)
