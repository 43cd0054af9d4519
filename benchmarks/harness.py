"""What the two benchmark commands share: their options, input files and tables."""

import argparse
import json
import os
import platform
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from sumcomp import SumcompError, __version__
from sumcomp.evaluation.reporting import write_table

Row = dict[str, Any]


class Scratch:
    """Writes inputs for the command line."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def folder(self, texts: Iterable[str] = ()) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        for number, text in enumerate(texts):
            (folder / f"{number}.txt").write_text(text, "utf-8")
        return folder

    def file(self, text: str) -> Path:
        return self.folder([text]) / "0.txt"

    def batch(self, jobs: Iterable[Mapping[str, Any]]) -> Path:
        path = self.folder() / "jobs.jsonl"
        path.write_text("".join(json.dumps(job) + "\n" for job in jobs), "utf-8")
        return path


def options(description: str | None, groups: Iterable[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    data = os.environ.get("SUMCOMP_DATA", "data")
    parser.add_argument(
        "--data", type=Path, default=data, help="the corpora (default: SUMCOMP_DATA)"
    )
    parser.add_argument(
        "--corpus", type=Path, nargs="+", help="your own text, in place of --data's"
    )
    parser.add_argument("--scale", type=float, default=1.0, help="shrinks every input, for a trial")
    parser.add_argument("--only", nargs="+", choices=list(groups), default=list(groups))
    parser.add_argument("--output", type=Path, default="outputs/benchmarks", help="for the tables")
    return parser


def tabulate(
    name: str, rows: Callable[[Scratch], Iterator[Row]], arguments: argparse.Namespace, method: str
) -> int:
    """Each row goes to stderr as it is measured, and the table to stdout and to NAME.md."""
    measured, status = [], 0
    with tempfile.TemporaryDirectory() as folder:
        try:
            for row in rows(Scratch(Path(folder))):
                print(*row.values(), sep=" | ", file=sys.stderr)
                measured.append(row)
        except SumcompError as error:
            print(f"error: {error}", file=sys.stderr)
            status = 1
    if measured:
        trial = "" if arguments.scale == 1 else f" A trial: inputs scaled by {arguments.scale}."
        arguments.output.mkdir(parents=True, exist_ok=True)
        write_table(arguments.output, name, measured, note=f"{method} {_machine()}{trial}")
    return status


def _machine() -> str:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    names = (line.split(":")[1].strip() for line in lines if line.startswith("model name"))
    threads = os.environ.get("OMP_NUM_THREADS")
    return (
        f"sumcomp {__version__}, Python {platform.python_version()}, {cores} cores of "
        f"{next(names, platform.machine())}{f', OMP_NUM_THREADS={threads}' if threads else ''}."
    )
