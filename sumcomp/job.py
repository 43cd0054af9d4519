"""One piece of work: its sentences, its budget, and what the user should be told about it."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, cast

from sumcomp.options import Settings
from sumcomp.rendering.result import Result, ResultSentence
from sumcomp.text.budget import Budget, Unit, count_words
from sumcomp.text.cuts import arrange, join, protected_runs
from sumcomp.text.model import Choice, Document, Sentence
from sumcomp.text.sentences import split_sentences

DEFAULT_WORDS = 100
CHARS_PER_WORD = 3  # what a word of the budget buys in a script without spaces
_LONGEST_SPACED_WORD = 12  # on average, in characters
_LANGUAGE_NOTICES = {
    "ja": "Japanese is extracted but not compressed: its sentences are kept whole or dropped",
    "other": "only English is compressed: sentences in other languages are kept whole or dropped",
}


class Job:
    def __init__(self, documents: list[Document], settings: Settings, id: Any = None) -> None:
        self.documents, self.settings, self.id = documents, settings, id
        self.split = [split_sentences(document) for document in documents]
        self.sentences = [sentence for sentences in self.split for sentence in sentences]
        self.languages = Counter(sentence.language for sentence in self.sentences)
        self.notices = [] if self.sentences else ["the input holds no text"]
        if settings.compress:
            self.notices += [
                said for key, said in _LANGUAGE_NOTICES.items() if key in self.languages
            ]
        self.budget = self._budget()
        self.notices += [
            f"the phrase to keep, {phrase!r}, is not in the input"
            for phrase in settings.keep
            if not any(protected_runs(sentence, [phrase]) for sentence in self.sentences)
        ]

    def _budget(self) -> Budget | None:
        unit, amount = self.settings.unit, self.settings.amount
        if unit is None and self.settings.task == "compress":
            return None
        if unit is None:
            unit, amount = "words", DEFAULT_WORDS
        if unit in ("words", "ratio") and self._is_unspaced():
            chars = CHARS_PER_WORD * amount if unit == "words" else amount * self._size(len)
            if self.settings.unit == "words":
                self.notices.append(
                    f"this text has no spaces between words, so the budget is {int(chars)} "
                    "characters; set it with --chars"
                )
            unit, amount = "chars", chars
        elif unit == "ratio":
            unit, amount = "words", amount * self._size(count_words)
        # The slack keeps 0.29 * 100 from rounding down to 28.
        return Budget(cast(Unit, unit), int(amount + 1e-9), self.settings.count_tokens)

    def _size(self, count: Callable[[str], int]) -> int:
        return sum(count(document.text) for document in self.documents)

    def _is_unspaced(self) -> bool:
        if self.languages.keys() <= {"en"}:
            return False
        return self._size(len) > _LONGEST_SPACED_WORD * self._size(count_words)

    def settled(self) -> Result | None:
        """The result, where it takes no model: there is no text, or the budget holds all of it."""
        if not self.sentences:
            return self.result([])
        if self.settings.task == "summarize" or self.budget is None:
            return None
        text = self.documents[0].text.lstrip("\ufeff\r\n").rstrip()
        size = len(self.sentences) if self.budget.unit == "sentences" else self.budget.count(text)
        return (
            self.result(list(map(whole, self.sentences)), text)
            if size <= self.budget.limit
            else None
        )

    def result(self, choices: Sequence[Choice], text: str | None = None) -> Result:
        placed = arrange(choices, keep_structure=self.settings.task == "compress")
        text = join(placed) if text is None else text
        sentences = [
            ResultSentence(
                choice.sentence.document.id,
                *excerpt,
                float(choice.score),
                choice.sentence.span,
                choice.agreeing,
                choice.patterns,
                choice.sentence.kind,
                (before, after),
            )
            for choice, excerpt, before, after in placed
        ]
        dropped = []
        if self.settings.task == "compress":
            kept = {sentence.source_span for sentence in sentences}
            dropped = [each.span for each in self.sentences if each.span not in kept]
        documents = {document.id: document for document in self.documents}
        query = self.settings.query
        return Result(text, sentences, documents, self.id, query, self.notices, dropped)


def whole(sentence: Sentence) -> Choice:
    return Choice(sentence, tuple(range(len(sentence.words))), 0.0)
