"""Parses for training and evaluation: cached on disk, or read from the user's own trees."""

import hashlib
import json
import logging
import sqlite3
import zlib
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
from tqdm import tqdm

from sumcomp.errors import SumcompError
from sumcomp.syntax.parser import Parsed, Parser, TreeSource
from sumcomp.syntax.tree import Tree
from sumcomp.syntax.treebank import read_trees
from sumcomp.text.tokens import normalise

log = logging.getLogger(__name__)

BATCH_SENTENCES = 2048  # parsed, then saved, at a time
_PROBE = "The parser that read this sentence , and no other , wrote the cache ."


def _key(words: Sequence[str]) -> str:
    return " ".join(normalise(word) for word in words).casefold()


class Parses:
    """The encoder's features, with the trees of `source` if there is one.

    `trees` is a file of the user's trees, each used for the sentence with the same words.
    """

    def __init__(
        self, parser: Parser, source: TreeSource | None, cache: str | None, trees: str | None = None
    ) -> None:
        self.parser, self._source = parser, source
        self._given = {_key(tree.words): tree for tree in read_trees(trees)} if trees else {}
        identity = hashlib.sha256(getattr(source, "identity", "").encode())
        for _, weights in sorted(parser.weights.items()):
            identity.update(weights.tobytes())
        # A change of device, or of the parser's code, shows in the parse of any sentence.
        identity.update(repr(_packed(self._parse([_PROBE.split()])[0])).encode())
        name = f"parses-{identity.hexdigest()[:16]}.sqlite"
        self._path = Path(cache).expanduser() / name if cache else None

    def read(self, sentences: Sequence[Sequence[str]]) -> list[Parsed]:
        try:
            parses = self._cached(sentences)
        except (sqlite3.DatabaseError, zlib.error) as error:
            raise SumcompError(
                f"cannot use {self._path} ({error}); delete it, or set cache=null"
            ) from error
        if self._given:
            matches = [self._given.get(_key(words)) for words in sentences]
            log.info("data.trees has %d of %d sentences", sum(map(bool, matches)), len(sentences))
            for place, (words, tree) in enumerate(zip(sentences, matches, strict=True)):
                if tree:
                    parses[place] = parses[place]._replace(
                        tree=Tree(words, tree.tags, tree.brackets)
                    )
        return parses

    def _parse(self, sentences: Sequence[Sequence[str]]) -> list[Parsed]:
        parses = self.parser.read(sentences)
        trees = self._source.parse(sentences) if self._source else [each.tree for each in parses]
        return [each._replace(tree=tree) for each, tree in zip(parses, trees, strict=True)]

    def _cached(self, sentences: Sequence[Sequence[str]]) -> list[Parsed]:
        if self._path:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        parses: list[Parsed] = []
        progress = tqdm(
            desc="parsing", total=len(sentences), unit="sentence", disable=None, leave=False
        )
        with closing(sqlite3.connect(self._path or "", timeout=600)) as cache, progress:
            cache.execute(
                "CREATE TABLE IF NOT EXISTS parses (words TEXT PRIMARY KEY, tree, arrays)"
            )
            query = "SELECT tree, arrays FROM parses WHERE words = ?"
            for start in range(0, len(sentences), BATCH_SENTENCES):
                batch = sentences[start : start + BATCH_SENTENCES]
                keys = [json.dumps(list(words)) for words in batch]
                rows = {key: cache.execute(query, [key]).fetchone() for key in keys}
                missing = [key for key, row in rows.items() if row is None]
                fresh = self._parse([json.loads(key) for key in missing])
                rows.update(zip(missing, map(_packed, fresh), strict=True))
                with cache:
                    cache.executemany(
                        "INSERT OR IGNORE INTO parses VALUES (?, ?, ?)",
                        [(key, *rows[key]) for key in missing],
                    )
                parses += [_unpacked(w, *rows[key]) for w, key in zip(batch, keys, strict=True)]
                progress.update(len(batch))
        return parses


def _packed(parsed: Parsed) -> tuple[str, bytes]:
    description = json.dumps([parsed.tree.tags, parsed.tree.brackets, parsed.features.shape[1]])
    arrays = np.hstack([parsed.features, parsed.logits]).astype(np.float32)
    return description, zlib.compress(arrays.tobytes(), 1)


def _unpacked(words: Sequence[str], description: str, data: bytes) -> Parsed:
    tags, brackets, width = json.loads(description)
    arrays = np.frombuffer(zlib.decompress(data), np.float32).reshape(len(words), -1)
    return Parsed(Tree(words, tags, brackets), arrays[:, :width], arrays[:, width:])
