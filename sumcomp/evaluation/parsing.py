"""Labelled bracket F1."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from omegaconf import DictConfig

from sumcomp.checkpoint import load_compressor
from sumcomp.syntax.parser import TreeSource
from sumcomp.syntax.treebank import Bracketing, read_trees


def parser_scores(parser: TreeSource, gold: Sequence[Bracketing]) -> dict[str, float]:
    """Punctuation counts, labels must match exactly, and the parser does its own tagging."""
    matched = total = right_tags = 0
    for expected, tree in zip(gold, parser.parse([tree.words for tree in gold]), strict=True):
        matched += (Counter(expected.brackets) & Counter(tree.brackets)).total()
        total += len(expected.brackets) + len(tree.brackets)
        right_tags += sum(a == b for a, b in zip(expected.tags, tree.tags, strict=True))
    return {
        "bracket_f1": 2 * matched / total,
        "tag_accuracy": right_tags / sum(len(tree.words) for tree in gold),
    }


def evaluate_parser(cfg: DictConfig, folder: Path) -> dict[str, float]:
    compressor = load_compressor(cfg.checkpoint, cfg.device, cfg.parser)
    return parser_scores(compressor, read_trees(cfg.trees))
