"""Corpora of document clusters: one JSON object a line, optionally gzipped."""

import gzip
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from sumcomp.errors import SumcompError
from sumcomp.text.model import Document, Sentence
from sumcomp.text.sentences import split_sentences


@dataclass
class Cluster:
    id: str
    documents: list[Document]
    references: list[str]
    query: str | None = None
    answer: str | None = None
    gold: Any = None  # see coverage.py

    @cached_property
    def sentences(self) -> list[list[Sentence]]:
        return [split_sentences(document) for document in self.documents]


def read_rows(path: Path) -> Iterator[dict[str, Any]]:
    if not path.is_file():
        raise SumcompError(f"{path} does not exist; set data_root or SUMCOMP_DATA to its corpus")
    number = 0
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):  # noqa: B007
                if line.strip():
                    yield json.loads(line)
    except (OSError, EOFError, UnicodeDecodeError) as error:
        raise SumcompError(f"{path} cannot be read as UTF-8 JSON lines: {error}") from error
    except json.JSONDecodeError as error:
        raise SumcompError(f"{path}, line {number}, is not one JSON object: {error.msg}") from error


def read_clusters(path: str | Path, sample: int | None = None, seed: int = 0) -> list[Cluster]:
    """All of a file's clusters, or a seeded sample of them, in the file's order."""
    clusters = []
    for number, row in enumerate(read_rows(Path(path)), 1):
        try:
            documents = [
                Document(str(each.get("id", place)), each["text"], each.get("title"), each.get("date"))
                for place, each in enumerate(row["documents"])
            ]
            extras = row.get("query"), row.get("answer"), row.get("gold")
            name = str(row.get("id", number))
            clusters.append(Cluster(name, documents, row.get("references") or [], *extras))
        except (AttributeError, KeyError, TypeError) as error:
            raise SumcompError(
                f"{path}, cluster {number}, needs `documents`: a list of objects with `text`"
            ) from error
    if not clusters:
        raise SumcompError(f"{path} holds no clusters")
    if sample is not None and sample < len(clusters):
        chosen = sorted(random.Random(seed).sample(range(len(clusters)), sample))
        clusters = [clusters[place] for place in chosen]
    return clusters
