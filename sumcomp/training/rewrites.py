"""Train a rewrite model on pairs, and save it as a checkpoint."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf

from sumcomp.checkpoint import load_parser, load_tree_source
from sumcomp.compression import compressor, noisy_channel
from sumcomp.compression.analysis import Settings
from sumcomp.compression.compressor import RewriteModel
from sumcomp.compression.noisy_channel import NoisyChannel, count_events
from sumcomp.errors import SumcompError
from sumcomp.runs import check_numbers
from sumcomp.storage import has_part
from sumcomp.syntax import parser as bundled
from sumcomp.training.examples import aligned
from sumcomp.training.lengths import tune
from sumcomp.training.likelihood import train_maxent
from sumcomp.training.pairs import Pair
from sumcomp.training.parses import Parses
from sumcomp.training.splits import load_splits

log = logging.getLogger(__name__)

PARTS = {"maxent": compressor.PART, "noisy_channel": noisy_channel.PART}


def open_parses(cfg: DictConfig, device: str) -> Parses:
    if cfg.checkpoint is not None and not any(
        has_part(Path(cfg.checkpoint), part) for part in (bundled.PART, *PARTS.values())
    ):
        raise SumcompError(f"the checkpoint {cfg.checkpoint} holds no trained model")
    parser, source = load_parser(cfg.checkpoint, device), load_tree_source(cfg.parser, device)
    return Parses(parser, source, cfg.cache, cfg.data.trees)


def train_model(
    train: Sequence[Pair],
    dev: Sequence[Pair],
    parses: Parses,
    options: DictConfig,
    trainer: DictConfig,
    folder: Path,
) -> tuple[RewriteModel | NoisyChannel, dict[str, float]]:
    """The model that `options` describes, tuned on `dev`, and its scores there."""
    check_numbers(options, float, 0, "l2", "length_tolerance")
    check_numbers(options, int, 1, "rerank")
    examples = aligned(train, parses, options.alignment, "train")
    model: RewriteModel | NoisyChannel
    scores: dict[str, float]
    if options.kind == "noisy_channel":
        trees = [parsed.tree for parsed in parses.read([pair.words for pair in train])]
        events = [(each.parsed.tree, each.kept, each.matched) for each in examples]
        model, scores = NoisyChannel(Settings(), count_events(events, trees), options.rerank), {}
    else:
        folder.mkdir(parents=True, exist_ok=True)
        held = aligned(dev, parses, options.alignment, "dev")
        model, scores = train_maxent(examples, held, options, trainer, folder)
    return model, scores | tune(model, parses, dev, options.length_tolerance)


def train_rewrites(cfg: DictConfig, folder: Path) -> dict[str, float]:
    if cfg.model.kind not in PARTS:
        raise SumcompError(f"model.kind is {' or '.join(PARTS)}, not {cfg.model.kind!r}")
    if any(has_part(folder, part) for kind, part in PARTS.items() if kind != cfg.model.kind):
        raise SumcompError(f"{folder} holds another kind of model; choose a new hydra.run.dir")
    splits = load_splits(cfg.data)
    train, dev = splits.part("train"), splits.part("dev")
    parses = open_parses(cfg, cfg.trainer.device)
    log.info("training in %s", folder)
    model, scores = train_model(train, dev, parses, cfg.model, cfg.trainer, folder)
    deletions = sum(bool(pair.deletions) for pair in train)
    model.record = {
        "config": {
            group: _portable(cfg[group], cfg.data_root) for group in ("data", "model", "trainer")
        },
        "parser": _anywhere(cfg.parser),
        "pairs": {"train": deletions, "not_deletions": len(train) - deletions, "dev": len(dev)},
        "scores": scores,
    }
    parses.parser.save(folder)  # dense weights fit only the encoder that they were trained with
    model.save(folder)
    return scores


def _anywhere(parser: str | None) -> str | None:
    """The parser's name in a form that works from any working folder."""
    path = Path((parser or "").removeprefix("benepar:"))
    is_folder = parser not in (None, "bundled", "benepar") and path.exists()
    return f"benepar:{path.resolve()}" if is_folder else parser


def _portable(config: DictConfig, data_root: str) -> Any:
    """The resolved config, with paths relative to `data_root`, so that it can be published."""
    text = OmegaConf.to_yaml(config, resolve=True).replace(f" {data_root}/", " ")
    return OmegaConf.to_container(OmegaConf.create(text))
