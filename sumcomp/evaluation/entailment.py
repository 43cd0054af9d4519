"""Whether an inference model finds each compression entailed by its source."""

import json
import random
from collections.abc import Sequence
from pathlib import Path

import torch
from omegaconf import DictConfig
from tqdm import tqdm

from sumcomp.api import load
from sumcomp.errors import BudgetError
from sumcomp.evaluation.bootstrap import estimate
from sumcomp.evaluation.clusters import read_corpora
from sumcomp.evaluation.llmlingua import llmlingua_compressor
from sumcomp.evaluation.reporting import write_table
from sumcomp.text.extras import require

WORDS = range(12, 61)  # of the sentences that are sampled


def sample_sentences(cfg: DictConfig) -> list[str]:
    """Whole prose sentences, in equal numbers from each corpus."""
    corpora, chance = read_corpora(cfg.entailment.clusters), random.Random(cfg.entailment.seed)
    sample = []
    for corpus in corpora:
        texts = {
            " ".join(sentence.text.split())
            for cluster in corpus.clusters
            for document in cluster.sentences
            for sentence in document
            if sentence.language == "en" and sentence.kind == "prose"
        }
        whole = [t for t in sorted(texts) if len(t.split()) in WORDS and t.rstrip('"”')[-1] == "."]
        sample += chance.sample(whole, min(len(whole), cfg.entailment.sentences // len(corpora)))
    return sample


def judge(name: str, pairs: Sequence[tuple[str, str]], device: str) -> list[str]:
    """The likeliest label of each premise and hypothesis."""
    transformers = require("transformers", "peers", "judging entailment")
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(name).to(device).eval()
    labels: dict[tuple[str, str], str] = {}
    ordered = sorted(set(pairs), key=lambda pair: (len(pair[0] + pair[1]), pair))
    for start in tqdm(range(0, len(ordered), 8), unit="batch", disable=None):
        batch = ordered[start : start + 8]
        inputs = tokenizer(*map(list, zip(*batch, strict=True)), padding=True, return_tensors="pt")
        with torch.inference_mode():
            best = model(**inputs.to(device)).logits.argmax(dim=1).tolist()
        labels.update(zip(batch, [model.config.id2label[i].lower() for i in best], strict=True))
    return [labels[pair] for pair in pairs]


def evaluate_entailment(cfg: DictConfig, folder: Path) -> dict[str, float]:
    """A sentence with no faithful cut at the ratio is judged at its smallest one, and counted."""
    sources, options = sample_sentences(cfg), cfg.entailment
    model = load(cfg.checkpoint, device=cfg.device, parser=cfg.parser)
    peer = llmlingua_compressor() if "llmlingua" in options.systems else None

    def run(system: str, source: str) -> tuple[str, bool]:
        if peer and system == "llmlingua":
            return peer(source, options.ratio), False
        try:
            return model.compress(
                source, ratio=options.ratio, guards=system == "guards"
            ).text, False
        except BudgetError as error:
            return model.compress(
                source, words=error.smallest, guards=system == "guards"
            ).text, True

    outputs = [
        {"system": system, "source": source, "text": text, "refused": refused}
        for system in options.systems
        for source in sources
        for text, refused in [run(system, source)]
    ]
    labels = judge(options.judge, [(row["source"], row["text"]) for row in outputs], cfg.device)
    outputs = [{**row, "label": label} for row, label in zip(outputs, labels, strict=True)]
    lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in outputs]
    (folder / "outputs.jsonl").write_text("".join(lines), "utf-8")
    table = []
    scores: dict[str, float] = {}
    for system in options.systems:
        own = [row for row in outputs if row["system"] == system]
        entailed, contradicted = (
            estimate([100.0 * (row["label"] == label) for row in own])
            for label in ("entailment", "contradiction")
        )
        kept = sum(len(row["text"].split()) for row in own) / len(" ".join(sources).split())
        table.append(
            {
                "System": system,
                "Entailed, %": entailed,
                "Contradicted, %": contradicted,
                "Words kept, %": 100 * kept,
                "Budget refused": sum(row["refused"] for row in own),
            }
        )
        scores |= {
            f"{system}_entailed": entailed.value,
            f"{system}_contradicted": contradicted.value,
        }
    note = f"{len(sources)} sentences at ratio {options.ratio}, judged by {options.judge}."
    write_table(folder, "entailment", table, digits=1, note=note)
    return scores
