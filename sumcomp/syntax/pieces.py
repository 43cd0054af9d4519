"""Words to the encoder's word pieces."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer

MAX_PIECES_PER_WORD = 4
# Treebanks and typed text spell these in several ways; the encoder sees one.
_SPELLINGS = {
    **dict.fromkeys(["``", "''", "“", "”"], '"'),
    **dict.fromkeys(["`", "‘", "’"], "'"),
    **dict.fromkeys(["--", "---", "–"], "—"),
    **dict.fromkeys(["n't", "n’t"], "not"),
    "-lrb-": "(",
    "-rrb-": ")",
}


class Pieces(NamedTuple):
    """One sentence for the encoder. The start and end markers count as words."""

    ids: np.ndarray  # (pieces,)
    cases: np.ndarray  # (pieces,): 0 lower case, 1 capitalised, 2 all capitals
    first: np.ndarray  # (words + 2,): each word's first piece
    last: np.ndarray  # (words + 2,)


class PieceSplitter:
    """BERT's uncased word pieces, at most four a word, with the case kept beside them."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.vocabulary = list(vocabulary)
        ids = {piece: index for index, piece in enumerate(vocabulary)}
        self._tokenizer = Tokenizer(WordPiece(ids, unk_token="[UNK]"))
        self._tokenizer.normalizer = BertNormalizer()
        self._tokenizer.pre_tokenizer = BertPreTokenizer()
        self._start, self._end, self._unknown = ids["[CLS]"], ids["[SEP]"], ids["[UNK]"]
        self.word_pieces = lru_cache(maxsize=1 << 16)(self._word_pieces)

    def _word_pieces(self, word: str) -> list[int]:
        lower = word.lower()
        if lower == "<unk>":
            return [self._unknown]
        encoding = self._tokenizer.encode(_SPELLINGS.get(lower, lower)[:200])
        ids = encoding.ids or [self._unknown]
        if len(ids) > 2:
            # Hyphens and stops inside a word cost encoder time and add little.
            ids = [i for i in ids if self.vocabulary[i][-1].isalnum()] or ids[:1]
        return ids if len(ids) <= MAX_PIECES_PER_WORD else ids[: MAX_PIECES_PER_WORD - 1] + ids[-1:]

    def __call__(self, words: Sequence[str]) -> Pieces:
        ids, sizes, cases = [self._start], [1], [0]
        for word in words:
            pieces = self.word_pieces(word)
            ids += pieces
            sizes.append(len(pieces))
            cases.append(word[:1].isupper() + (word.isupper() and len(word) > 1))
        counts = np.array([*sizes, 1])
        last = counts.cumsum() - 1
        return Pieces(
            np.array([*ids, self._end]),
            np.array([*cases, 0]).repeat(counts),
            last - counts + 1,
            last,
        )
