"""Time and peak memory of a whole process at 1, 10 and 100 times the usual size, on each axis."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.case import Corpus
from benchmarks.harness import Row, Scratch, options, tabulate
from benchmarks.processes import SUMCOMP, measure

FACTORS = (1, 10, 100)
Command = Sequence[object]


class Axis(NamedTuple):
    name: str
    usual: int
    command: Callable[["Inputs", int], Command]


class Inputs:
    """Builds each axis's command for a size."""

    def __init__(self, corpus: Corpus, scratch: Scratch, data: Path) -> None:
        self.corpus, self.scratch, self.data = corpus, scratch, data

    def cluster(self, size: int) -> Command:
        return [*SUMCOMP, "summarize", self.scratch.folder(self.corpus.articles(size, 600))]

    def document(self, size: int, command: Command) -> Command:
        return [*SUMCOMP, *command, self.scratch.file(self.corpus.text(size))]

    def sentence(self, size: int) -> Command:
        words = re.findall(r"[a-z]+", self.corpus.text(2 * size + 10).lower())[:size]
        return [*SUMCOMP, "compress", self.scratch.file(" ".join(words).capitalize() + ".")]

    def batch(self, size: int) -> Command:
        jobs = ({"source": sentence.text} for sentence in self.corpus.sentences(size))
        return [*SUMCOMP, "compress", "--batch", self.scratch.batch(jobs)]

    def training(self, size: int) -> Command:
        pairs = self.data / "compression" / "google" / "train.jsonl"
        return [
            *(sys.executable, "-m", "sumcomp.training.main", "data=google", "model=dense"),
            f"data_root='{self.data}'",
            f"data.train={{path:'{pairs}',limit:{size}}}",
            f"data.dev={{path:'{pairs.with_stem('dev')}',limit:50}}",
            *("cache=null", "trainer.epochs=1", "trainer.min_steps=1"),
            f"hydra.run.dir='{self.scratch.folder()}'",
        ]

    def indexing(self, size: int, output: Path | None = None) -> Command:
        texts = self.corpus.articles(max(1, size // 2000), min(size, 2000))
        return [
            *SUMCOMP,
            "index",
            self.scratch.folder(texts),
            "-o",
            output or self.scratch.folder(),
        ]

    def background(self, size: int) -> Command:
        command = self.cluster(10)
        measure(self.indexing(size, index := self.scratch.folder()))
        return [*command, "--no-compress", "--background", index]


AXES = {
    "cluster": Axis("summarize: documents of 600 words", 10, Inputs.cluster),
    "summary": Axis(
        "summarize: words in one document", 2000, partial(Inputs.document, command=["summarize"])
    ),
    "book": Axis(
        "compress: words in one document",
        2000,
        partial(Inputs.document, command=["compress", "--ratio", 0.5]),
    ),
    "sentence": Axis("compress: words in one sentence", 25, Inputs.sentence),
    "batch": Axis("compress --batch: rows of one sentence", 300, Inputs.batch),
    "training": Axis("train, one pass: pairs", 69, Inputs.training),
    "index": Axis("index: words", 25_000, Inputs.indexing),
    "background": Axis("summarize --background: words indexed", 25_000, Inputs.background),
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = options(__doc__, AXES).parse_args(argv)

    def command(key: str, size: int, scratch: Scratch) -> Command:
        source = Corpus.news if key == "cluster" else Corpus.prose
        inputs = Inputs(
            source(arguments.data, arguments.corpus), scratch, arguments.data.absolute()
        )
        return AXES[key].command(inputs, size)

    def rows(scratch: Scratch) -> Iterator[Row]:
        for key in arguments.only:
            sizes = [max(2, round(AXES[key].usual * arguments.scale)) * each for each in FACTORS]
            measure(command(key, sizes[1], scratch))  # fills the cache of compiled loops
            row = {"Axis": AXES[key].name, "1x": f"{sizes[0]:,}"}
            for factor, size in zip(FACTORS, sizes, strict=True):
                seconds, megabytes = measure(command(key, size, scratch))
                row[f"At {factor}x"] = f"{seconds:.1f} s, {megabytes:,.0f} MB"
            yield row

    method = (
        "One run of a whole process for each cell, start-up included; wall time and peak memory."
    )
    return tabulate("scale", rows, arguments, method)


if __name__ == "__main__":
    sys.exit(main())
