"""Score a checkpoint, or any system's saved outputs, on pairs."""

import json
import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from omegaconf import DictConfig
from tqdm import tqdm

from sumcomp.api import load
from sumcomp.checkpoint import load_compressor
from sumcomp.errors import BudgetError, SumcompError
from sumcomp.evaluation.metrics import Scored, reference_ratio, signature
from sumcomp.evaluation.reporting import write_table
from sumcomp.rendering.result import Failure
from sumcomp.text.decoding import read_lines, suffix_of
from sumcomp.text.tables import JSON_SUFFIXES, read_json
from sumcomp.training.cutting import Cutter
from sumcomp.training.pairs import Pair
from sumcomp.training.parses import Parses
from sumcomp.training.splits import load_splits

log = logging.getLogger(__name__)

_WORD = re.compile(r"(?!n't$)[\w&]")


def evaluate_compression(cfg: DictConfig, folder: Path) -> dict[str, float]:
    for option, choices in (
        ("length", ["natural", "reference"]),
        ("input", ["tokens", "source", "raw_source"]),
        ("guards", [True, False]),
    ):
        if cfg[option] not in choices:
            raise SumcompError(f"{option} is one of {choices}, not {cfg[option]!r}")
    pairs = load_splits(cfg.data).part(cfg.split)
    if others := sum(not pair.deletions for pair in pairs):
        log.warning("%d of %d pairs are not deletions, and are scored too", others, len(pairs))
    name = str(cfg.outputs or cfg.checkpoint or "shipped checkpoint")
    outputs = read_outputs(cfg.outputs, pairs) if cfg.outputs else _run(cfg.checkpoint, pairs, cfg)
    with open(folder / "outputs.jsonl", "w", encoding="utf-8") as file:
        for pair, text in zip(pairs, outputs, strict=True):
            print(json.dumps({"id": pair.id, "text": text}, ensure_ascii=False), file=file)
    scored = Scored(outputs, pairs)
    rows = [{"System": name, **scored.estimates(cfg.resamples, cfg.seed)}]
    if cfg.baseline:
        is_run = Path(cfg.baseline).is_dir()
        theirs = _run(cfg.baseline, pairs, cfg) if is_run else read_outputs(cfg.baseline, pairs)
        baseline = Scored(theirs, pairs)
        rows.append({"System": cfg.baseline, **baseline.estimates(cfg.resamples, cfg.seed)})
    options = f"length={cfg.length} guards={str(cfg.guards).lower()} input={cfg.input}. "
    note = describe(cfg, cfg.split, pairs) + ("" if cfg.outputs else options)
    write_table(folder, "scores", rows, note=note + signature(cfg.resamples, cfg.seed))
    if cfg.baseline:
        tests = [
            {"Metric": metric, "Difference": test.difference, "p": test.p_value}
            for metric, test in scored.against(baseline, cfg.resamples, cfg.seed).items()
        ]
        write_table(folder, "paired_test", tests, note=f"{name} less {cfg.baseline}; two-sided.")
    return scored.values()


def describe(cfg: DictConfig, split: str, pairs: Sequence[Pair]) -> str:
    ratio = reference_ratio(pairs)
    return f"{cfg.data.name}/{split}: {len(pairs)} pairs, whose references keep {ratio:.3f}. "


def read_outputs(path: str, pairs: Sequence[Pair]) -> list[str]:
    """JSON objects with `text`, matched by `id`, or one output a line in the pairs' order."""
    if suffix_of(path) not in JSON_SUFFIXES:
        texts = list(read_lines(path))
        if len(texts) != len(pairs):  # blank lines are then padding, not empty outputs
            texts = list(filter(str.strip, texts))
    else:
        rows = list(read_json(path))
        for line, row in rows:
            if not isinstance(row.get("text"), str) and "error" not in row:
                raise SumcompError(f"{path}, line {line}, needs the output as `text`")
        texts = [row.get("text") or "" for _, row in rows]
        ids = [str(row["id"]) for _, row in rows if "id" in row]
        if len(ids) == len(rows) and ids != [pair.id for pair in pairs]:
            by_id = dict(zip(ids, texts, strict=True))
            if len(by_id) < len(ids):
                raise SumcompError(f"{path} repeats an id, so its outputs cannot be matched")
            if missing := [pair.id for pair in pairs if pair.id not in by_id]:
                raise SumcompError(f"{path} lacks {len(missing)} outputs, first id {missing[0]}")
            return [by_id[pair.id] for pair in pairs]
    if len(texts) != len(pairs):
        raise SumcompError(f"{path} has {len(texts)} outputs for {len(pairs)} pairs")
    return texts


def _run(checkpoint: str | None, pairs: Sequence[Pair], cfg: DictConfig) -> list[str]:
    if cfg.input != "tokens":
        return _through_the_api(checkpoint, pairs, cfg)
    compressor = load_compressor(checkpoint, cfg.device, cfg.parser)
    parses = Parses(compressor.parser, compressor.trees, cfg.cache, cfg.data.trees)
    return Cutter(compressor.model, parses, pairs, cfg.guards).outputs(cfg.length)


def _through_the_api(checkpoint: str | None, pairs: Sequence[Pair], cfg: DictConfig) -> list[str]:
    """Sentence splitting, tokenising, budgets and realisation, as a user gets them."""
    jobs = [_job(pair, cfg.input, cfg.length) for pair in pairs]
    model = load(checkpoint, device=cfg.device, parser=cfg.parser)
    outcomes = model.stream("compress", jobs, guards=cfg.guards)
    texts, raised = [], 0
    for job, outcome in zip(tqdm(jobs, unit="pair", disable=None), outcomes, strict=True):
        if isinstance(outcome, Failure):
            if not isinstance(outcome.error, BudgetError):
                raise outcome.error
            outcome = model.compress(job["source"], words=outcome.error.smallest, guards=cfg.guards)
            raised += 1
        texts.append(outcome.text)
    if raised:
        log.info("%d budgets were raised to the smallest that has a faithful cut", raised)
    return texts


def _job(pair: Pair, field: str, length: str) -> dict[str, Any]:
    text = pair.raw_source if field == "raw_source" else pair.source
    if text is None:
        raise SumcompError(f"the pair {pair.id} has no raw_source; use input=source")
    if length == "natural":
        return {"source": text}
    # In written text, punctuation and clitics join their words and so cost nothing.
    joined = field == "raw_source" and pair.spaced
    counts = [
        sum(not joined or bool(_WORD.match(token)) for token in reference.split())
        for reference in pair.compressions
    ]
    return {"source": text, "words": max(1, round(sum(counts) / len(counts)))}
