"""The public calls."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from sumcomp import alternatives
from sumcomp.batch import Row, columns_of_outcomes, job_groups, rows_of_columns
from sumcomp.errors import SumcompError, notify
from sumcomp.job import Job
from sumcomp.options import CompressOptions, Settings, SummaryOptions, Task
from sumcomp.rendering.result import Failure, Result
from sumcomp.text.documents import Source, as_document, as_documents
from sumcomp.text.model import Document

if TYPE_CHECKING:
    from sumcomp.compression.compressor import Compressor
    from sumcomp.extraction.background import Background
    from sumcomp.extraction.weights import Weights


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A job's many small objects live until it ends, and scanning them took a tenth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Model:
    """A checkpoint, read when a job first needs it. It pickles as its path and options."""

    def __init__(
        self,
        checkpoint: str | Path | None = None,
        device: str | None = None,
        parser: str | None = None,
    ) -> None:
        self.checkpoint = None if checkpoint is None else Path(checkpoint).expanduser().absolute()
        self.device, self.parser = device, parser
        self._backgrounds: dict[str, Background | None] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_model, (self.checkpoint, self.device, self.parser)

    @cached_property
    def compressor(self) -> "Compressor":
        from sumcomp.checkpoint import load_compressor

        return load_compressor(self.checkpoint, self.device, self.parser)

    def summarize(
        self, documents: Source | Iterable[Source], **options: Unpack[SummaryOptions]
    ) -> Result:
        """Choose sentences across the documents and cut them; 100 words unless told otherwise."""
        return self.run(as_documents(documents), Settings.of("summarize", options))

    def compress(self, text: Source, **options: Unpack[CompressOptions]) -> Result:
        """Shorten one text, keeping its order and structure; with no budget, each sentence takes
        its most natural length."""
        return self.run(*_single_text(text, options))

    def summarize_batch(
        self, jobs: Iterable[Row], **options: Unpack[SummaryOptions]
    ) -> list[Result]:
        """A job is a list of documents or a row with `documents`. The first failure is raised."""
        return list(map(_unwrapped, self.stream("summarize", jobs, **options)))

    def compress_batch(
        self, jobs: Iterable[Row], **options: Unpack[CompressOptions]
    ) -> list[Result]:
        """A job is a text or a row with `source`. The first failure is raised."""
        return list(map(_unwrapped, self.stream("compress", jobs, **options)))

    def stream(
        self, task: Task, jobs: Iterable[Row], **options: Unpack[SummaryOptions]
    ) -> Iterator[Result | Failure]:
        """One outcome for each job, in order and in constant memory. A row's own budget and
        query replace those in `options`."""
        return self.outcomes(jobs, Settings.of(task, options))

    def outcomes(self, jobs: Iterable[Row], settings: Settings) -> Iterator[Result | Failure]:
        """`stream`, for options that are already checked."""
        for group in job_groups(jobs, settings):
            yield from self._run_isolated(group)

    def _run_isolated(self, jobs: Sequence[Job | Failure]) -> list[Result | Failure]:
        """Even a bug that one job meets must not cost the rest of a long batch."""
        try:
            return self._run(jobs)
        except SumcompError:  # the model's own, such as a damaged checkpoint
            raise
        except Exception as error:
            if len(jobs) > 1:
                return [outcome for job in jobs for outcome in self._run_isolated([job])]
            failure = SumcompError(f"internal error: {error!r}")
            failure.__cause__ = error
            return [Failure(jobs[0].id, failure)]

    def __call__(
        self, batch: Mapping[str, Any], **options: Unpack[SummaryOptions]
    ) -> dict[str, Any]:
        """A stage for Ray Data's `map_batches`: columns in, with `text`, `trace` and `error` added.
        A `documents` column is summarised; otherwise the `source` column is compressed."""
        task: Task = "summarize" if "documents" in batch else "compress"
        return {
            **batch,
            **columns_of_outcomes(self.stream(task, rows_of_columns(batch), **options)),
        }

    def cuts(self, sentence: str, **options: Unpack[CompressOptions]) -> list[Result]:
        """The best cut of one sentence at each length that it allows, shortest first."""
        return alternatives.every_length(Job(*_single_text(sentence, options)), self.compressor)

    def best(self, sentence: str, n: int = 5, **options: Unpack[CompressOptions]) -> list[Result]:
        """The `n` best different cuts of one sentence within the budget, best first."""
        return alternatives.n_best(Job(*_single_text(sentence, options)), self.compressor, n)

    @_collector_paused()
    def run(self, documents: list[Document], settings: Settings) -> Result:
        """One job whose documents and options are already checked."""
        result = _unwrapped(self._run([Job(documents, settings)])[0])
        for notice in result.notices:
            notify(notice)
        return result

    @_collector_paused()
    def _run(self, jobs: Sequence[Job | Failure]) -> list[Result | Failure]:
        outcomes = [job.settled() or job if isinstance(job, Job) else job for job in jobs]
        pending = [job for job in outcomes if isinstance(job, Job)]
        is_summary = bool(pending) and pending[0].settings.task == "summarize"
        done = iter(map(self._summarize, pending) if is_summary else self._compress(pending))
        return [next(done) if isinstance(each, Job) else each for each in outcomes]

    @cached_property
    def _weights(self) -> "Weights":
        from sumcomp.extraction.weights import load_weights

        return load_weights(self.checkpoint)

    def _own_background(self, language: str) -> "Background | None":
        """The table that a training run built, if this checkpoint is one."""
        from sumcomp.extraction.background import load_background

        if self.checkpoint and language not in self._backgrounds:
            folder = self.checkpoint / "background" / language
            self._backgrounds[language] = load_background(folder) if folder.is_dir() else None
        return self._backgrounds.get(language)

    def _summarize(self, job: Job) -> Result | Failure:
        from sumcomp.selection.summary import select_summary

        settings = job.settings
        compressor = self.compressor if settings.compress and "en" in job.languages else None
        is_asked = settings.query and "en" in job.languages
        assert job.budget is not None
        try:
            choices = select_summary(
                job.split,
                job.budget,
                compressor=compressor,
                method=settings.method,
                query=settings.query,
                keep=settings.keep,
                guards=settings.guards,
                background=settings.background
                or self._own_background(job.languages.most_common(1)[0][0]),
                weights=self._weights,
                word_vectors=self.compressor.word_vectors if is_asked else None,
            )
        except SumcompError as error:
            return Failure(job.id, error)
        return job.result(choices)

    def _compress(self, jobs: Sequence[Job]) -> Iterator[Result | Failure]:
        from sumcomp.selection.sharing import Request, compress_many

        requests = [
            Request(
                job.sentences,
                job.budget,
                job.settings.query,
                job.settings.keep,
                job.settings.guards,
            )
            for job in jobs
        ]
        for job, choices in zip(jobs, compress_many(requests, self.compressor), strict=True):
            yield (
                Failure(job.id, choices)
                if isinstance(choices, SumcompError)
                else job.result(choices)
            )


def _single_text(text: Source, options: Mapping[str, Any]) -> tuple[list[Document], Settings]:
    return as_documents(as_document(text, "0")), Settings.of("compress", options)


def _unwrapped(outcome: Result | Failure) -> Result:
    if isinstance(outcome, Failure):
        raise outcome.error
    return outcome


@cache
def shared_model(checkpoint: str | Path | None, device: str | None, parser: str | None) -> Model:
    """One model a process, so that a worker reads the weights once and not for every task."""
    return Model(checkpoint, device, parser)


def load(
    checkpoint: str | Path | None = None, *, device: str | None = None, parser: str | None = None
) -> Model:
    """Open a checkpoint or a training run's folder; by default, the shipped checkpoint."""
    model = Model(checkpoint, device, parser)
    _ = model.compressor  # a damaged checkpoint fails here, and not in the first job
    return model


def summarize(documents: Source | Iterable[Source], **options: Unpack[SummaryOptions]) -> Result:
    """`Model.summarize` with the shipped checkpoint."""
    return shared_model(None, None, None).summarize(documents, **options)


def compress(text: Source, **options: Unpack[CompressOptions]) -> Result:
    """`Model.compress` with the shipped checkpoint."""
    return shared_model(None, None, None).compress(text, **options)
