"""What each command does. Each returns the exit status."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from typing import Any, TypeVar

from sumcomp.api import Model, load, shared_model
from sumcomp.batch import read_jobs
from sumcomp.errors import SumcompError, notify
from sumcomp.options import Settings, SummaryOptions
from sumcomp.rendering.result import Failure, Result
from sumcomp.rendering.terminal import printable
from sumcomp.text.documents import as_documents
from sumcomp.text.files import iter_documents
from sumcomp.text.model import Document
from sumcomp.text.sentences import split_sentences

Item = TypeVar("Item")


def run_jobs(arguments: Namespace) -> int:
    given = vars(arguments)
    options = {name: given[name] for name in SummaryOptions.__annotations__ if name in given}
    settings = Settings.of(arguments.command, options)
    if arguments.batch is not None:
        return _run_batch(arguments, settings)
    if arguments.tokenizer and not arguments.tokens:
        raise SumcompError("--tokenizer needs a budget in tokens: add --tokens N")
    model, documents = _model(arguments), as_documents(_documents(arguments))
    if not any(document.text.strip() for document in documents):
        raise SumcompError("the input holds no text")
    if settings.task == "compress" and len(documents) > 1:
        raise SumcompError(
            f"compress takes one text, and {arguments.paths} holds {len(documents)}; "
            "use summarize, or --batch for one result each"
        )
    print(_rendered(model.run(documents, settings), arguments))
    return 0


def _model(arguments: Namespace) -> Model:
    if arguments.checkpoint or arguments.device or arguments.parser:
        return load(arguments.checkpoint, device=arguments.device, parser=arguments.parser)
    return shared_model(None, None, None)


def _rendered(result: Result, arguments: Namespace) -> str:
    if arguments.show_cuts:
        return result.show_cuts(colour=sys.stdout.isatty() and not os.environ.get("NO_COLOR"))
    if arguments.format == "json":
        return _json(result.to_dict())
    if arguments.format == "html":
        return result.to_html()
    text = result.to_markdown() if arguments.format == "markdown" else result.text
    return printable(text) if sys.stdout.isatty() else text


def _json(row: dict[str, Any]) -> str:
    # Some readers split lines at these three as well.
    text = json.dumps(row, ensure_ascii=False)
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085")


def _run_batch(arguments: Namespace, settings: Settings) -> int:
    if arguments.paths:
        raise SumcompError("give either PATH or --batch, not both")
    if arguments.format not in (None, "json") or arguments.show_cuts or arguments.text_column:
        raise SumcompError(
            "--batch prints JSON and takes no --format, --show-cuts or --text-column"
        )
    model, total, failed, told = _model(arguments), 0, 0, set[str]()
    runs = read_jobs(arguments.batch, settings)
    outcomes = (outcome for rows in runs for outcome in model.outcomes(rows, settings))
    for outcome in _with_progress(outcomes, "jobs", not sys.stdout.isatty()):
        print(_json(outcome.to_dict()), flush=True)
        total += 1
        if isinstance(outcome, Failure):
            failed += 1
        elif len(told) < 20:  # every notice is in its job's line; the first few go to stderr too
            for notice in outcome.notices:
                if notice not in told:
                    told.add(notice)
                    notify(f"job {outcome.id}: {notice}")
    if not total:
        raise SumcompError(f"{arguments.batch} holds no jobs")
    if failed:
        notify(f"{failed:,} of {total:,} jobs failed; their lines give the errors")
    return int(failed > 0)


def _documents(arguments: Namespace) -> Iterable[Document]:
    paths = [arguments.paths] if isinstance(arguments.paths, str) else arguments.paths
    if not paths and sys.stdin.isatty():
        raise SumcompError("give a PATH, or pipe text in")
    return _with_progress(iter_documents(paths or ["-"], arguments.text_column), "documents")


def _with_progress(items: Iterator[Item], unit: str, wanted: bool = True) -> Iterable[Item]:
    if not (wanted and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    return tqdm(items, unit=f" {unit}", delay=1, leave=False)


def run_patterns(arguments: Namespace) -> int:
    from sumcomp.extraction.background import load_background
    from sumcomp.extraction.patterns import top_patterns

    background = load_background(arguments.background) if arguments.background else None
    documents = [split_sentences(document) for document in as_documents(_documents(arguments))]
    if not any(documents):
        raise SumcompError("the input holds no text")
    found = top_patterns(documents, background, top=arguments.top, max_length=arguments.max_length)
    if not found:
        notify("no pattern stands out from the background; it takes a few documents on one topic")
    elif arguments.format == "json":
        print("\n".join(_json({"length": len(each.words), **each._asdict()}) for each in found))
    else:
        print("length      chi2  sentences  pattern")
        for each in found:
            words = printable(" … ".join(each.words))
            print(f"{len(each.words):6} {each.chi_squared:9.1f} {each.support:10}  {words}")
    return 0


def run_index(arguments: Namespace) -> int:
    from sumcomp.extraction.background import build_index

    index = build_index(_documents(arguments))
    index.save(arguments.output)
    notify(f"indexed {index.size:,} sentences; use them with --background {arguments.output}")
    return 0


def run_read(arguments: Namespace) -> int:
    for document in as_documents(_documents(arguments)):
        print(_json({key: value for key, value in asdict(document).items() if value is not None}))
    return 0


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "summarize": run_jobs,
    "compress": run_jobs,
    "patterns": run_patterns,
    "index": run_index,
    "read": run_read,
}
