"""Corpora of document clusters: one JSON object a line, optionally gzipped."""

import random
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from omegaconf import DictConfig

from sumcomp.errors import SumcompError
from sumcomp.text.budget import Budget
from sumcomp.text.documents import as_documents
from sumcomp.text.model import Document, Sentence
from sumcomp.text.sentences import split_sentences
from sumcomp.text.tables import read_json


@dataclass(eq=False)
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


class Corpus(NamedTuple):
    name: str
    clusters: list[Cluster]
    budget: Budget


def read_clusters(path: str | Path, needs: tuple[str, ...] = ()) -> list[Cluster]:
    """Every cluster must have each field that `needs` names."""
    clusters = []
    for line, row in read_json(path):
        where = f"{path}, line {line},"
        for field in ("documents", *needs):
            if not row.get(field):
                raise SumcompError(f"{where} has no `{field}`")
        references = row.get("references") or []
        references = [references] if isinstance(references, str) else references
        texts = [row.get("query") or "", row.get("answer") or ""]
        if not isinstance(references, list) or not all(
            isinstance(t, str) for t in references + texts
        ):
            raise SumcompError(f"{where} needs text as its `references`, `query` and `answer`")
        try:
            documents = as_documents(row["documents"])
        except SumcompError as error:
            raise SumcompError(f"{where} {error}") from None
        if not any(document.text.strip() for document in documents):
            raise SumcompError(f"{where} has only empty documents")
        if "answer" in needs:  # then that is what is scored
            references = []
        extras = row.get("query"), row.get("answer"), row.get("gold")
        clusters.append(Cluster(str(row.get("id", line)), documents, references, *extras))
    if not clusters:
        raise SumcompError(f"{path} holds no clusters")
    return clusters


def read_corpora(
    entries: DictConfig, sample: int | None = None, needs: tuple[str, ...] = ("references",)
) -> list[Corpus]:
    """Each entry has a `path` and a budget in `words`. A `sample` is seeded."""
    corpora = []
    for name, entry in entries.items():
        if entry is not None:
            clusters = sampled(read_clusters(entry.path, needs), sample)
            corpora.append(Corpus(str(name), clusters, Budget("words", entry.words)))
    return corpora


def sampled(clusters: list[Cluster], size: int | None) -> list[Cluster]:
    if size is None or size >= len(clusters):
        return clusters
    return [clusters[i] for i in sorted(random.Random(0).sample(range(len(clusters)), size))]
