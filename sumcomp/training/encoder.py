"""Train the encoder for parsing and compression at once."""

import json
import logging
import random
from pathlib import Path

import numpy as np
import torch
from omegaconf import DictConfig, OmegaConf

from sumcomp.evaluation.parsing import parser_scores
from sumcomp.syntax.network import Network, torch_device
from sumcomp.syntax.parser import Parser
from sumcomp.syntax.pieces import PieceSplitter
from sumcomp.syntax.quantise import quantise
from sumcomp.training.encoder_data import Batches, Marked, load_marked, load_trees, vocabularies
from sumcomp.training.encoder_losses import keeping_loss, parsing_loss
from sumcomp.training.loop import fit
from sumcomp.training.pretrained import pretrained_network

log = logging.getLogger(__name__)


def train_encoder(cfg: DictConfig, folder: Path) -> dict[str, float]:
    options, trainer = cfg.encoder, cfg.trainer
    device = torch_device(trainer.device)
    torch.manual_seed(trainer.seed)
    trees, dev_trees = load_trees(options.trees), load_trees(options.dev_trees)
    tags, labels = vocabularies(trees)
    network, vocabulary = pretrained_network(options.pretrained, len(tags), len(labels))
    network.to(device)
    # Frozen, the table stays right for words that training never sees, and steps are faster.
    network.pieces.requires_grad_(False)
    splitter = PieceSplitter(vocabulary)
    description = Parser.describe(network.shape, vocabulary, tags, labels)
    tag_ids, label_ids = ({name: i for i, name in enumerate(names)} for names in (tags, labels))
    tree_batches = Batches(trees, options.tree_words, trainer.seed)
    bulk = Batches(load_marked(options.bulk_pairs), options.pair_words, trainer.seed)
    clean_pairs = load_marked(options.clean_pairs) + load_marked(options.light_pairs, natural=False)
    clean = Batches(clean_pairs, options.pair_words // 2, trainer.seed)
    dev_pairs = load_marked(options.dev_pairs)
    log.info("batches: %d of trees, %d bulk, %d clean", len(tree_batches), len(bulk), len(clean))

    def encode(sentences: list[list[str]], dropout: float) -> torch.Tensor:
        with torch.autocast(device.type, torch.bfloat16, enabled=options.bfloat16):
            return network([splitter(words) for words in sentences], dropout).float()

    def backward(step: int) -> float:
        chance, batch = random.Random(torch.initial_seed()), tree_batches[step]
        words = [
            [w.lower() for w in tree.words] if chance.random() < options.caseless else tree.words
            for tree in batch
        ]
        outputs = encode(words, options.dropout)
        loss = options.parsing_weight * parsing_loss(network, outputs, batch, tag_ids, label_ids)
        # The bulk rows are too many to need dropout. The clean rows join at the end.
        parts = [(bulk[step], 0.0)]
        if (late := step - trainer.steps + options.clean_steps) >= 0:
            parts = [(bulk[step][::2], 0.0), (clean[late], options.dropout)]
        for pairs, dropout in parts:
            outputs = encode([pair.words for pair in pairs], dropout)
            loss = loss + keeping_loss(network, outputs, pairs) / len(parts)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        return loss.item()

    def as_parser(record: dict[str, object]) -> Parser:
        weights = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
        return Parser({"record": record, **description}, quantise(weights))

    def evaluate() -> dict[str, float]:
        parser = as_parser({})
        brackets = parser_scores(parser, dev_trees)["bracket_f1"]
        return {"bracket_f1": brackets, "keep_f1": _keep_f1(parser, dev_pairs)}

    config = {
        "encoder": OmegaConf.to_container(options),
        "trainer": OmegaConf.to_container(trainer),
    }
    scores = fit(
        network,
        _optimiser(network, trainer.rate, options.head_rate),
        backward,
        evaluate,
        trainer=trainer,
        steps=trainer.steps,
        evaluate_every=trainer.evaluate_every,
        folder=folder,
        job=json.dumps([options.pretrained, tags, labels, len(tree_batches), len(bulk)]),
    )
    as_parser({"config": config, "dev": scores}).save(folder)
    return scores


def _optimiser(network: Network, rate: float, head_rate: float) -> torch.optim.Optimizer:
    body = [*network.layers.parameters(), *network.norm.parameters(), network.positions.weight]
    known = {id(parameter) for parameter in body}
    heads = [p for p in network.parameters() if p.requires_grad and id(p) not in known]
    return torch.optim.AdamW(
        [{"params": body, "lr": rate}, {"params": heads, "lr": head_rate}],
        betas=(0.9, 0.99),
        weight_decay=0.01,
        fused=True,
    )


def _keep_f1(parser: Parser, pairs: list[Marked]) -> float:
    """Token F1 of the keep head alone."""
    overlaps = []
    for pair, parsed in zip(pairs, parser.read([pair.words for pair in pairs]), strict=True):
        kept, gold = parsed.logits[:, 0] > 0, np.array(pair.keep)
        overlaps.append(2 * (kept & gold).sum() / (kept.sum() + gold.sum()))
    return float(np.mean(overlaps))
