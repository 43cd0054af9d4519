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


def keeping_loss(network: Network, outputs: Tensor, sentences: Sequence[Marked]) -> Tensor:
    """Each word is predicted twice: without the reference's ratio, and with it."""
    ratios = [sum(sentence.keep) / len(sentence.keep) for sentence in sentences]
    mixes = [
        [ratio_weights(None if sentence.natural else ratio), ratio_weights(ratio)]
        for sentence, ratio in zip(sentences, ratios, strict=True)
    ]
    logits = network.keep(network.shape.keep_features(outputs))
    logits = logits @ torch.from_numpy(np.array(mixes)).to(outputs.device).mT
    targets = network.padded([np.array(s.keep, dtype=np.int64) for s in sentences], IGNORED)
    words = targets != IGNORED
    return functional.binary_cross_entropy_with_logits(
        logits[words], targets[words, None].float().expand(-1, 2)
    )
