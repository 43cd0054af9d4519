"""One row of the benchmark, and the fresh text that it runs on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sumcomp.errors import SumcompError
from sumcomp.evaluation.clusters import read_clusters
from sumcomp.text.budget import count_words
from sumcomp.text.files import iter_documents
from sumcomp.text.model import Document, Sentence
from sumcomp.text.sentences import split_sentences

NEWS = ("multiling.jsonl", "multinews.jsonl", "neus_train.jsonl.gz")


class Case(NamedTuple):
    """Each run makes a new input, untimed, and gives it to both sides."""

    work: str
    route: str  # "API", "CLI" or "batch"
    peer: str
    target: float | None  # how many times faster than the peer
    make_input: Callable[[], Any]
    ours: Callable[[Any], Any]
    theirs: Callable[[Any], Any]
    check: Callable[[Any, Any], None] | None = None  # raises if the two outputs disagree


class Corpus:
    """Hands out running text, and never the same passage twice. `scale` shrinks every request."""

    def __init__(self, texts: Iterable[str], scale: float = 1.0) -> None:
        self.scale = scale
        self._sentences: Iterator[Sentence] = (
            sentence for text in texts for sentence in split_sentences(Document("", text))
        )

    @classmethod
    def news(cls, data: Path, own: Sequence[Path] | None = None, scale: float = 1.0) -> "Corpus":
        """The largest clusters come first, so that the first inputs are each on one topic."""
        if own:
            return cls.prose(data, own, scale)
        clusters = [
            each.documents for name in NEWS for each in read_clusters(data / "clusters" / name)
        ]
        clusters.sort(key=lambda documents: -sum(len(each.text) for each in documents))
        return cls((each.text for documents in clusters for each in documents), scale)

    @classmethod
    def prose(cls, data: Path, own: Sequence[Path] | None = None, scale: float = 1.0) -> "Corpus":
        """The Open American National Corpus, which opens with a book."""
        paths = own or [data / "background" / "en_oanc.jsonl.gz"]
        return cls((each.text for each in iter_documents(paths)), scale)

    def scaled(self, size: int) -> int:
        return max(1, round(size * self.scale))

    def sentences(self, count: int) -> list[Sentence]:
        return [self._next() for _ in range(self.scaled(count))]

    def long_sentence(self) -> str:
        return next(
            each.text for each in iter(self._next, None) if 20 <= count_words(each.text) <= 40
        )

    def text(self, words: int) -> str:
        """Whole sentences in their paragraphs, as near to the size as the last one allows."""
        parts, left, previous = list[str](), self.scaled(words), None
        while left > 10 or not parts:
            sentence = self._next()
            place = id(sentence.document), sentence.paragraph
            parts += [" " if place == previous else "\n\n", sentence.text]
            left, previous = left - count_words(sentence.text), place
        return "".join(parts[1:])

    def articles(self, count: int, words_each: int) -> list[str]:
        return [self.text(words_each) for _ in range(count)]

    def _next(self) -> Sentence:
        for sentence in self._sentences:
            if sentence.is_cuttable:
                return sentence
        raise SumcompError("the corpus has run out of fresh text; give more, or a lower --scale")
