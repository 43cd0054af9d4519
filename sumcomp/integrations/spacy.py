"""A spaCy component. spaCy finds it by its entry point: `nlp.add_pipe("sumcomp")`."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

from sumcomp.api import shared_model
from sumcomp.options import UNITS, Settings
from sumcomp.rendering.result import Failure
from sumcomp.text.extras import needing

with needing("spacy", "the spaCy component"):
    from spacy.language import Language
    from spacy.tokens import Doc


class SumcompComponent:
    """Sets `doc._.sumcomp` to the result as JSON has it, and `doc.spans["sumcomp"]` to the kept
    runs of tokens. Both survive `DocBin` and `n_process`."""

    def __init__(
        self, task: Any, checkpoint: str | None, device: str | None, **options: Any
    ) -> None:
        Settings.of(task, options)  # a bad option fails when the pipeline is built
        self.model, self.task, self.options = shared_model(checkpoint, device, None), task, options
        Doc.set_extension("sumcomp", default=None, force=True)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        docs, ahead = tee(docs)
        outcomes = self.model.stream(self.task, (doc.text for doc in ahead), **self.options)
        for doc, outcome in zip(docs, outcomes, strict=True):
            if isinstance(outcome, Failure):
                raise outcome.error
            doc._.sumcomp = outcome.to_dict() | {"id": None}
            spans = (span for sentence in outcome.sentences for span in sentence.spans)
            runs = (doc.char_span(*span, alignment_mode="expand") for span in spans)
            doc.spans["sumcomp"] = [run for run in runs if run is not None]
            yield doc


@Language.factory("sumcomp", default_config={"task": "compress"})
def make_component(
    nlp: Language,
    name: str,
    task: str,
    words: int | None = None,
    chars: int | None = None,
    ratio: float | None = None,
    sentences: int | None = None,
    tokens: int | None = None,
    tokenizer: str | None = None,
    query: str | None = None,
    keep: list[str] | None = None,
    guards: bool = True,
    checkpoint: str | None = None,
    device: str | None = None,
) -> SumcompComponent:
    budget = dict(zip(UNITS, (words, chars, ratio, sentences, tokens), strict=True))
    options = {"tokenizer": tokenizer, "query": query, "keep": keep, "guards": guards}
    return SumcompComponent(task, checkpoint, device, **budget, **options)
