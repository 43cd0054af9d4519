"""The Berkeley Neural Parser (Kitaev and Klein 2018) as a source of trees."""

import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from sumcomp.errors import SumcompError
from sumcomp.syntax.network import torch_device
from sumcomp.syntax.tree import Bracket, Tree
from sumcomp.syntax.treebank import from_nltk
from sumcomp.text.extras import require

MAX_WORDS = 160  # benepar's memory grows with the square of the length
BATCH_SPANS = 40_000
_STAND_IN = "_"


class BeneparParser:
    """A sentence over the model's limit is parsed in pieces, which become children of one root."""

    def __init__(self, name: str, device: str = "cpu") -> None:
        self._benepar = require("benepar", "benepar", "parsing with benepar")
        _restore_special_tokens_method()
        locate = self._benepar.integrations.downloader.locate_model
        try:
            path = Path(locate(str(Path(name).expanduser())))
        except LookupError:
            raise SumcompError(
                f"the benepar model {name} is neither installed nor a folder; to get a published "
                "model, run: python -c \"import benepar; benepar.download('benepar_en3')\""
            ) from None
        try:
            self._parser = self._benepar.Parser(str(path))
        except Exception as error:  # torch and transformers raise many kinds
            reason = (str(error).strip().splitlines() or [type(error).__name__])[0]
            raise SumcompError(f"cannot load the benepar model {name}: {reason}") from error
        self._model = self._parser._parser.to(torch_device(device))
        if self._model.f_tag is None:
            raise SumcompError(f"the benepar model {name} predicts no tags, which sumcomp needs")
        timing = self._model.add_timing
        self._max_words = min(MAX_WORDS, len(timing.timing_table) - 2) if timing else MAX_WORDS
        files = [path, *sorted(path.glob("*"))]
        self.identity = repr([(file.resolve(), file.stat().st_mtime_ns) for file in files])

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        pieces = [
            (place, piece)
            for place, words in enumerate(sentences)
            for piece in self._fitting(list(map(_readable, words)))
        ]
        parsed = self._parse_pieces([piece for _, piece in pieces])
        tags: list[list[str]] = [[] for _ in sentences]
        brackets: list[list[Bracket]] = [[] for _ in sentences]
        for (place, _), tree in zip(pieces, map(from_nltk, parsed), strict=True):
            offset = len(tags[place])
            brackets[place] += [(offset + i, offset + j, label) for i, j, label in tree.brackets]
            tags[place] += tree.tags
        return list(map(Tree, sentences, tags, brackets))

    def _fitting(self, words: list[str]) -> Iterator[list[str]]:
        if len(words) <= self._max_words and self._encodes(words):
            yield words
        elif len(words) <= 1:
            yield [_STAND_IN]
        else:
            yield from self._fitting(words[: len(words) // 2])
            yield from self._fitting(words[len(words) // 2 :])

    def _encodes(self, words: list[str]) -> bool:
        sentence = self._benepar.InputSentence(words=words)
        try:
            self._model.encode(self._parser._with_missing_fields_filled(sentence))
        except (ValueError, AssertionError, StopIteration):  # too long, or a word has no pieces
            return False
        return True

    def _parse_pieces(self, pieces: Sequence[list[str]]) -> list[Any]:
        """Batches are of one length, so that no parse depends on a neighbour's padding."""
        trees: dict[int, Any] = {}
        order = sorted(range(len(pieces)), key=lambda place: len(pieces[place]))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*arg_constraints")  # from torch-struct
            for length, group in groupby(order, lambda place: len(pieces[place])):
                places = list(group)
                self._parser.batch_size = max(1, min(64, BATCH_SPANS // length**2))
                parsed = self._parser.parse_sents([pieces[place] for place in places])
                trees.update(zip(places, parsed, strict=True))
        return [trees[place] for place in range(len(pieces))]


def _readable(word: str) -> str:
    """benepar fails on a word that its tokenizer reduces to nothing."""
    letters = [c for c in word[:100] if unicodedata.category(c)[0] in "LNPS" and c != "\ufffd"]
    return "".join(letters) or _STAND_IN


def _restore_special_tokens_method() -> None:
    """benepar 0.2.0 calls a tokenizer method that transformers 5 removed."""
    from transformers import PreTrainedTokenizerFast

    def build_inputs_with_special_tokens(tokenizer: Any, ids: list[int]) -> list[int]:
        sample = tokenizer("a", return_special_tokens_mask=True)
        special, around = sample["special_tokens_mask"], sample["input_ids"]
        return [*around[: special.index(0)], *ids, *around[len(special) - special[::-1].index(0) :]]

    name = build_inputs_with_special_tokens.__name__
    if not hasattr(PreTrainedTokenizerFast, name):
        setattr(PreTrainedTokenizerFast, name, build_inputs_with_special_tokens)
