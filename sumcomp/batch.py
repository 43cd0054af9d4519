"""Many jobs: from rows and files, in groups that share the encoder's batches."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from sumcomp.errors import SumcompError
from sumcomp.job import Job
from sumcomp.options import UNITS, Settings
from sumcomp.rendering.result import Failure, Result
from sumcomp.text.decoding import name_of, read_line_groups, suffix_of
from sumcomp.text.documents import as_document, as_documents
from sumcomp.text.tables import TABLE_SUFFIXES, parse_object, read_records

GROUP_JOBS = 512
GROUP_TOKENS = 12_000
_INPUT_KEY = {"summarize": "documents", "compress": "source"}
Row = Any  # a mapping, a job's bare input, or the Failure of a line that could not be read


def job_groups(rows: Iterable[Row], settings: Settings) -> Iterator[list[Job | Failure]]:
    """Only compress jobs gain from company. A row without an `id` takes its position, from 0."""
    group: list[Job | Failure] = []
    size = 0
    for position, row in enumerate(rows):
        group.append(job := row if isinstance(row, Failure) else _job_of(row, position, settings))
        size += sum(len(each.words) for each in job.sentences) if isinstance(job, Job) else 0
        if settings.task == "summarize" or size >= GROUP_TOKENS or len(group) >= GROUP_JOBS:
            yield group
            group, size = [], 0
    if group:
        yield group


def _job_of(row: Row, position: int, settings: Settings) -> Job | Failure:
    key = _INPUT_KEY[settings.task]
    row = row if isinstance(row, Mapping) else {key: row}
    job_id = row.get("id", position)
    try:
        if row.get(key) is None:
            raise SumcompError(f"a job for {settings.task} needs `{key}`")
        if settings.task == "compress":
            documents = as_documents(as_document(row[key], str(job_id)))
        else:
            documents = as_documents(row[key])
        # Data sets use `tokens` and `sentences` for lists, and those are no budget.
        own = {
            name: row[name]
            for name in (*UNITS, "tokenizer", "query")
            if name in row and not (name in UNITS and isinstance(row[name], list | dict))
        }
        return Job(documents, settings.overridden(own), job_id)
    except SumcompError as error:
        return Failure(job_id, error)


def read_jobs(path: str | Path, settings: Settings) -> Iterator[Iterable[Row]]:
    """A batch file's rows, in runs that can be read without waiting. Their default id is their
    line number."""
    if suffix_of(path) in (*TABLE_SUFFIXES, ".json"):
        records = read_records(path, [_INPUT_KEY[settings.task]])
        yield ({"id": line, **fields} for line, fields in records)
        return
    first = 1
    for lines in read_line_groups(path):
        yield (_row_of(text, line, path) for line, text in enumerate(lines, first) if text.strip())
        first += len(lines)


def _row_of(text: str, line: int, path: str | Path) -> Row:
    try:
        return {"id": line, **parse_object(text, f"{name_of(path)}, line {line},")}
    except SumcompError as error:
        return Failure(line, error)


def rows_of_columns(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Rows of plain values from numpy or pandas columns, in which NaN stands for none."""
    names = list(columns)
    lists = [
        each.tolist() if hasattr(each, "tolist") else each
        for each in map(columns.__getitem__, names)
    ]
    return [
        {
            name: value.tolist() if hasattr(value, "tolist") else value
            for name, value in zip(names, values, strict=True)
            if not (isinstance(value, float) and math.isnan(value))
        }
        for values in zip(*lists, strict=True)
    ]


def columns_of_outcomes(outcomes: Iterable[Result | Failure]) -> dict[str, list[str]]:
    """Strings throughout, so that every block of a data set has the same schema."""
    rows = [outcome.to_dict() for outcome in outcomes]
    return {
        "text": [row.get("text", "") for row in rows],
        "trace": [json.dumps(row.get("sentences", []), ensure_ascii=False) for row in rows],
        "error": [row.get("error", "") for row in rows],
    }
