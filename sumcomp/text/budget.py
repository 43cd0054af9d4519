"""Hard limits on the length of the final text."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from sumcomp.errors import SumcompError
from sumcomp.text.model import Document, Sentence
from sumcomp.text.punctuation import Role, is_stump, marks_of
from sumcomp.text.sentences import split_sentences

Unit = Literal["words", "chars", "sentences", "tokens"]


def count_words(text: str) -> int:
    """As `wc -w` counts them."""
    return len(text.split())


@dataclass(frozen=True)
class Budget:
    unit: Unit
    limit: int
    count_tokens: Callable[[str], int] | None = None  # for "tokens"

    def __post_init__(self) -> None:
        if self.unit == "tokens" and self.count_tokens is None:
            raise SumcompError("a budget in tokens needs a tokenizer")

    def count(self, text: str) -> int:
        """The size of final text."""
        if self.unit == "words":
            return count_words(text)
        if self.unit == "chars":
            return len(text)
        if self.unit == "sentences":
            return len(split_sentences(Document("", text)))
        assert self.count_tokens is not None
        return self.count_tokens(text)

    def token_costs(self, sentence: Sentence) -> list[int]:
        """Costs whose sum over a cut is at or just above the count of its realised text.

        A model's tokenizer may merge or split across our tokens, so for "tokens" the sum is a
        close estimate and the assembled text has the last word. For "sentences" every token is
        free, and the sentence's cost of one is its `overhead`.
        """
        if self.unit == "sentences":
            return [0] * len(sentence.words)
        source, offsets, words = sentence.document.text, sentence.offsets, sentence.words
        if sentence.pretokenised or not sentence.is_cuttable:
            return self._plain_costs(sentence)
        marks = marks_of(sentence)
        costs = []
        for i, (word, role) in enumerate(zip(words, marks.roles, strict=True)):
            start, end = offsets[i]
            piece = word if word.isalnum() and len(word) >= end - start else source[start:end]
            spaced = role == Role.WORD or not i or offsets[i - 1][1] < start
            if self.unit == "words":
                alone = spaced and (i + 1 == len(words) or end < offsets[i + 1][0])
                counted = role == Role.WORD or alone or (spaced and role == Role.PAUSE)
                costs.append(counted + (len(piece.split()) - 1 if not piece.isalnum() else 0))
                continue
            # What `realise` may add: the n of "an", a comma, the other half of a quotation.
            piece = word if piece != word and word.isalnum() and "*" not in piece else piece
            cost = self.count(" " + piece if spaced else piece)
            if role == Role.WORD and i and words[i - 1] == ",":
                cost += 1
            if word in ("a", "A") and self.unit == "chars":
                cost += 1
            if i in marks.dangling:
                cost += self.count(piece)
            if is_stump(words, i):
                cost += self.count("n't")
            costs.append(0 if i and is_stump(words, i - 1) else cost)
        for mark, payer in marks.payer.items():
            costs[payer], costs[mark] = costs[payer] + costs[mark], 0
        return costs

    def overhead(self, sentence: Sentence, keep_structure: bool = False) -> int:
        """What a sentence costs beyond its tokens: itself, or its paragraph's Markdown markers."""
        if self.unit == "sentences":
            return 1
        if keep_structure and (not sentence.siblings or sentence.index == sentence.siblings[0]):
            return self.count("\n" * bool(sentence.index) + "".join(sentence.markup))
        return 0

    def _plain_costs(self, sentence: Sentence) -> list[int]:
        """Each token pays for itself and the space before it."""
        source, costs = sentence.document.text, []
        previous = sentence.offsets[0][0]
        for i, (start, end) in enumerate(sentence.offsets):
            gap = (
                source[previous:start] if sentence.kind == "verbatim" else " " * (previous < start)
            )
            if self.unit == "words":
                costs.append(len(source[start:end].split()) - (i > 0 and not gap))
            else:
                joint = "" if sentence.language == "ja" else " "
                costs.append(self.count((gap if i else joint) + source[start:end]))
            previous = end
        return costs
