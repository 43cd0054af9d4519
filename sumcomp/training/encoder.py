"""Train the encoder for parsing and compression at once."""

import json
import logging
import random
from pathlib import Path

import numpy as np
import torch
from omegaconf import DictConfig

from sumcomp.syntax.pieces import PieceSplitter
from sumcomp.syntax.treebank import Bracketing
from sumcomp.training.encoder_data import Batches, load_marked, load_trees, vocabularies
from sumcomp.training.encoder_losses import keep_logits, keeping_loss, parsing_loss
from sumcomp.training.loop import fit
from sumcomp.training.pretrained import pretrained_network

log = logging.getLogger(__name__)


def train_encoder(cfg: DictConfig, folder: Path) -> dict[str, float]:
    options, trainer = cfg.encoder, cfg.trainer
    torch.manual_seed(trainer.seed)
    trees = load_trees(options.trees)
    tags, labels = vocabularies(trees)
    network, vocabulary = pretrained_network(options.pretrained, len(tags), len(labels))
    network.to(trainer.device)
    # Frozen, the table stays right for words that training never sees, and steps are faster.
    network.pieces.requires_grad_(False)
    splitter = PieceSplitter(vocabulary)
    (folder / "vocab.json").write_text(json.dumps([vocabulary, tags, labels]))
    tag_ids, label_ids = ({name: i for i, name in enumerate(names)} for names in (tags, labels))
    tree_batches = Batches(trees, options.tree_words, trainer.seed)
    bulk = Batches(load_marked(options.bulk_pairs), options.pair_words, trainer.seed)
    clean = Batches(load_marked(options.clean_pairs), options.pair_words // 2, trainer.seed)
    log.info("batches: %d of trees, %d bulk, %d clean", len(tree_batches), len(bulk), len(clean))

    def tree_loss(batch: list[Bracketing], caseless: float, dropout: float) -> torch.Tensor:
        chance = random.Random(torch.initial_seed())
        words = [
            [word.lower() for word in tree.words] if chance.random() < caseless else tree.words
            for tree in batch
        ]
        outputs = network([splitter(sentence) for sentence in words], dropout)
        return parsing_loss(network, outputs, batch, tag_ids, label_ids)

    def backward(step: int) -> float:
        loss = options.parsing_weight * tree_loss(tree_batches[step], options.caseless, options.dropout)
        # The bulk rows are seen once, so they need no dropout. The clean rows join at the end.
        parts = [(bulk[step], 0.0)]
        if (late := step - trainer.steps + options.clean_steps) >= 0:
            parts = [(bulk[step][::2], 0.0), (clean[late], options.dropout)]
        for batch, dropout in parts:
            outputs = network([splitter(sentence.words) for sentence in batch], dropout)
            loss = loss + keeping_loss(network, outputs, batch) / len(parts)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        return loss.item()

    dev_trees = Batches(load_trees(options.dev_trees), 1000, 0)
    dev_pairs = Batches(load_marked(options.dev_pairs), 1000, 0)

    def evaluate() -> dict[str, float]:
        overlaps = []
        for number in range(len(dev_pairs)):
            batch = dev_pairs[number]
            logits = keep_logits(network, network([splitter(s.words) for s in batch]), batch)
            for sentence, row in zip(batch, logits[..., 0].cpu().numpy(), strict=True):
                kept, gold = row[: len(sentence.keep)] > 0, np.array(sentence.keep)
                overlaps.append(2 * (kept & gold).sum() / (kept.sum() + gold.sum()))
        losses = [tree_loss(dev_trees[n], 0, 0).item() for n in range(len(dev_trees))]
        return {"keep_f1": float(np.mean(overlaps)), "parse": -0.1 * float(np.mean(losses))}

    body = [*network.layers.parameters(), *network.norm.parameters(), network.positions.weight]
    known = {id(parameter) for parameter in body}
    heads = [p for p in network.parameters() if p.requires_grad and id(p) not in known]
    optimiser = torch.optim.AdamW(
        [{"params": body, "lr": trainer.rate}, {"params": heads, "lr": options.head_rate}],
        betas=(0.9, 0.99),
        weight_decay=0.01,
        fused=True,
    )
    return fit(
        network, optimiser, backward, evaluate, trainer=trainer, steps=trainer.steps,
        evaluate_every=trainer.evaluate_every, folder=folder, job="encoder",
    )
