"""sumcomp beside its peers, on the same cores and the same fresh text."""

import io
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import sumcomp
from benchmarks.case import Case, Corpus
from benchmarks.extraction_cases import kernel_case, lexrank_summarizer, mining_case
from benchmarks.harness import Row, Scratch, options, tabulate
from benchmarks.processes import SUMCOMP, Usage, measure
from sumcomp.cli.main import main as command_line
from sumcomp.evaluation.llmlingua import llmlingua_compressor

GROUPS = ("summarize", "compress", "kernel", "mining", "process")
LLMLINGUA, LEXRANK = "LLMLingua-2 small", "sumy LexRank"
_LLMLINGUA_PROCESS = """import sys, pathlib
from sumcomp.evaluation.llmlingua import llmlingua_compressor
print(llmlingua_compressor()(pathlib.Path(sys.argv[1]).read_text("utf-8"), 0.5))
"""
_LEXRANK_PROCESS = """import sys, pathlib
from benchmarks.extraction_cases import lexrank_summarizer
texts = [path.read_text("utf-8") for path in sorted(pathlib.Path(sys.argv[1]).iterdir())]
print(lexrank_summarizer()(texts, 100))
"""
Routes = dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]]  # to prepare, and to run


def _in_this_process(*arguments: object) -> None:
    with redirect_stdout(io.StringIO()) as output:
        status = command_line(list(map(str, arguments)))
    if status or not output.getvalue().strip():
        raise sumcomp.SumcompError(f"sumcomp {arguments[0]} failed")


def _routed(case: Case, routes: Routes) -> Iterator[Case]:
    """The case through the API, and then through each route that reads a file."""
    yield case
    for route, (prepare, run) in routes.items():
        yield case._replace(
            route=route,
            make_input=lambda prepare=prepare: (given := case.make_input(), prepare(given)),  # type: ignore[misc]
            ours=lambda both, run=run: run(both[1]),  # type: ignore[misc]
            theirs=lambda both: case.theirs(both[0]),
        )


def summary_cases(corpus: Corpus, scratch: Scratch, compress: bool) -> Iterator[Case]:
    lexrank, command = lexrank_summarizer(), ["summarize"] + ["--no-compress"] * (not compress)
    case = Case(
        f"{' '.join(command)}, ten articles, 6,000 words",
        "API",
        LEXRANK,
        2 if compress else 10,
        lambda: corpus.articles(10, 600),
        lambda texts: sumcomp.summarize(texts, compress=compress),
        lambda texts: lexrank(texts, 100),
    )
    routes: Routes = {
        "CLI": (scratch.folder, lambda path: _in_this_process(*command, path)),
        "batch": (
            lambda texts: scratch.batch([{"documents": texts}]),
            lambda path: _in_this_process(*command, "--batch", path),
        ),
    }
    return _routed(case, routes)


def compress_cases(corpus: Corpus, scratch: Scratch) -> Iterator[Case]:
    llmlingua, command = llmlingua_compressor(), ["compress", "--ratio", 0.5]
    case = Case(
        "compress at ratio 0.5, 8,000 words",
        "API",
        LLMLINGUA,
        10,
        lambda: corpus.text(8000),
        lambda text: sumcomp.compress(text, ratio=0.5),
        lambda text: llmlingua(text, 0.5),
    )
    routes: Routes = {
        "CLI": (scratch.file, lambda path: _in_this_process(*command, path)),
        "batch": (
            lambda text: scratch.batch({"source": part} for part in _passages(text)),
            lambda path: _in_this_process(*command, "--batch", path),
        ),
    }
    return _routed(case, routes)


def _passages(text: str) -> list[str]:
    """Small jobs, each long enough that half of it can be faithful."""
    passages = [""]
    for paragraph in text.split("\n\n"):
        passages[-1] += "\n\n" + paragraph
        if len(passages[-1].split()) >= 100:
            passages.append("")
    return [*passages[:-2], "".join(passages[-2:])]


def _row(case: Sequence[Any], ours: Sequence[float], theirs: Sequence[float]) -> Row:
    work, route, peer, target = case[:4]
    ratios = [other / own for own, other in zip(ours, theirs, strict=True)]
    spread = f" ({min(ratios):.1f} to {max(ratios):.1f})" * (len(ratios) > 1)
    return {
        "Work": work,
        "Through": route,
        "sumcomp, s": statistics.median(ours),
        "Peer": peer,
        "Peer, s": statistics.median(theirs),
        "Times faster": f"{statistics.median(ratios):.1f}{spread}",
        "Target": target,
    }


def time_case(case: Case, repeats: int) -> Row:
    ours, theirs = [], []
    for _ in range(repeats + 1):  # the first run warms up
        given, started = case.make_input(), time.perf_counter()
        own, between = case.ours(given), time.perf_counter()
        other, ended = case.theirs(given), time.perf_counter()
        if case.check:
            case.check(own, other)
        ours.append(between - started)
        theirs.append(ended - between)
    return _row(case, ours[1:], theirs[1:])


def process_rows(corpus: Corpus, scratch: Scratch, repeats: int) -> Iterator[Row]:
    """A first run starts with no compiled loops in the cache, as after installation."""
    llmlingua, lexrank = (
        [sys.executable, "-c", code] for code in (_LLMLINGUA_PROCESS, _LEXRANK_PROCESS)
    )
    works: list[tuple[str, Callable[[], Path], list[str], str, list[str], int | None]] = [
        (
            "one sentence",
            lambda: scratch.file(corpus.long_sentence()),
            ["compress"],
            LLMLINGUA,
            llmlingua,
            4,
        ),
        (
            "8,000 words",
            lambda: scratch.file(corpus.text(8000)),
            ["compress", "--ratio", "0.5"],
            LLMLINGUA,
            llmlingua,
            None,
        ),
        (
            "ten articles",
            lambda: scratch.folder(corpus.articles(10, 600)),
            ["summarize"],
            LEXRANK,
            lexrank,
            None,
        ),
    ]
    for work, make_input, command, peer, peer_command, target in works:
        cache = {"NUMBA_CACHE_DIR": str(scratch.folder())}
        for route, count in (("first process", 1), ("later process", repeats if target else 1)):
            paths = [make_input() for _ in range(count)]
            ours = [measure([*SUMCOMP, *command, path], cache) for path in paths]
            theirs = [measure([*peer_command, path]) for path in paths]
            seconds = ([usage.seconds for usage in side] for side in (ours, theirs))
            yield _row((f"{command[0]}, {work}", route, peer, target), *seconds) | {
                "sumcomp, MB": _peak(ours),
                "Peer, MB": _peak(theirs),
            }


def _peak(usages: Sequence[Usage]) -> int:
    return round(max(usage.megabytes for usage in usages))


def main(argv: Sequence[str] | None = None) -> int:
    parser = options(__doc__, GROUPS)
    parser.add_argument("--repeats", type=int, default=3, help="timed runs of each row")
    arguments = parser.parse_args(argv)

    def rows(scratch: Scratch) -> Iterator[Row]:
        corpus = Corpus.news(arguments.data, arguments.corpus, arguments.scale)
        groups: dict[str, Callable[[], list[Case]]] = {
            "summarize": lambda: [
                *summary_cases(corpus, scratch, False),
                *summary_cases(corpus, scratch, True),
            ],
            "compress": lambda: list(compress_cases(corpus, scratch)),
            "kernel": lambda: [kernel_case(corpus)],
            "mining": lambda: [mining_case(corpus)],
        }
        for group in arguments.only:
            if group == "process":
                yield from process_rows(corpus, scratch, arguments.repeats)
            else:
                yield from (time_case(case, arguments.repeats) for case in groups[group]())

    method = (
        f"Medians of {arguments.repeats} runs after one to warm up, with the range of the ratios; "
        "a process row without a range is one run. Every run has fresh text. CLI and batch rows "
        "call the command's main function in a warm process and include reading the files. "
        "For compress, the batch holds the text as jobs of about 100 words; the peer gets it whole."
    )
    return tabulate("peers", rows, arguments, method)


if __name__ == "__main__":
    sys.exit(main())
