"""The encoder's two tasks: spans and tags, and which words a compression keeps."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sumcomp.syntax.network import Network
from sumcomp.syntax.shape import MAX_WIDTH, ratio_weights
from sumcomp.syntax.treebank import Bracketing
from sumcomp.training.encoder_data import Marked, label_chains

IGNORED = -100  # cross_entropy's default


def parsing_loss(
    network: Network,
    outputs: Tensor,
    trees: Sequence[Bracketing],
    tags: dict[str, int],
    labels: dict[str, int],
) -> Tensor:
    """Per word: whether each span is a phrase, the label of each phrase, and each tag."""
    shape, device = network.shape, outputs.device
    opens, closes = shape.fenceposts(outputs)
    size = opens.shape[1]
    gold = np.full((len(trees), size, size), -1)
    for row, tree in enumerate(trees):
        for (start, end), chain in label_chains(tree).items():
            gold[row, start, end - 1] = labels.get(chain, IGNORED)
    firsts, lasts = torch.triu_indices(size, size, device=device)
    targets = torch.from_numpy(gold).to(device)[:, firsts, lasts]
    lengths = torch.tensor([len(tree.words) for tree in trees], device=device)
    widths = network.widths((lasts - firsts).clamp(max=MAX_WIDTH - 1))
    states = opens[..., : shape.span].index_select(1, firsts)
    states = (states + closes[..., : shape.span].index_select(1, lasts) + widths).relu()
    matches = opens[..., shape.span :] @ closes[..., shape.span :].mT / shape.match**0.5
    scores = network.bracket(states)[..., 0] + matches[:, firsts, lasts]
    phrases, inside = targets != -1, lasts < lengths[:, None]
    gold_tags = network.padded([np.array([tags[t] for t in tree.tags]) for tree in trees], IGNORED)
    total = (
        functional.binary_cross_entropy_with_logits(
            scores[inside], phrases[inside].float(), reduction="sum"
        )
        + functional.cross_entropy(
            network.label(states[phrases]), targets[phrases], reduction="sum"
        )
        + 0.5 * functional.cross_entropy(shape.tag_scores(outputs).mT, gold_tags, reduction="sum")
    )
    return total / lengths.sum()


def keep_logits(network: Network, outputs: Tensor, sentences: Sequence[Marked]) -> Tensor:
    """(sentences, words, 2): each word's logit without, then with, the reference's ratio."""
    mixes = np.array(
        [[ratio_weights(None), ratio_weights(sum(s.keep) / len(s.keep))] for s in sentences]
    )
    logits: Tensor = network.keep(network.shape.keep_features(outputs))
    return logits @ torch.from_numpy(mixes).to(outputs.device).mT


def keeping_loss(network: Network, outputs: Tensor, sentences: Sequence[Marked]) -> Tensor:
    targets = network.padded([np.array(s.keep, dtype=np.int64) for s in sentences], IGNORED)
    words = targets != IGNORED
    logits = keep_logits(network, outputs, sentences)[words]
    return functional.binary_cross_entropy_with_logits(
        logits, targets[words, None].float().expand_as(logits)
    )
