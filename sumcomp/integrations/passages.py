"""What the retrieval frameworks share: many passages cut to one budget."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict

from sumcomp.api import shared_model
from sumcomp.options import UNITS
from sumcomp.rendering.result import ResultSentence

DEFAULT_RATIO = 0.5
SPANS_KEY = "sumcomp_spans"


class Passage(NamedTuple):
    position: int  # among those given
    text: str
    spans: list[list[int]]


class PassageCutter(BaseModel):
    """A component's settings. The budget is for all the passages together."""

    model_config = ConfigDict(extra="forbid")  # a misspelt budget must not pass as none

    words: int | None = None
    chars: int | None = None
    ratio: float | None = None
    sentences: int | None = None
    tokens: int | None = None
    tokenizer: Any = None
    keep: str | list[str] = []
    guards: bool = True
    compress: bool = True
    checkpoint: str | None = None
    device: str | None = None

    def cut(self, texts: Sequence[str], query: str | None) -> list[Passage]:
        """In the order given, without the passages of which nothing is kept."""
        if not texts:
            return []
        options = {name: getattr(self, name) for name in PassageCutter.model_fields}
        model = shared_model(options.pop("checkpoint"), options.pop("device"), None)
        if all(options[unit] is None for unit in UNITS):
            options["ratio"] = DEFAULT_RATIO
        kept: dict[int, list[ResultSentence]] = {}
        for sentence in model.summarize(texts, query=query, **options).sentences:
            kept.setdefault(int(sentence.document), []).append(sentence)
        return [
            Passage(
                position,
                "".join(each.surround[0] + each.text for each in sentences).lstrip(),
                [list(span) for each in sentences for span in each.spans],
            )
            for position, sentences in sorted(kept.items())
        ]
