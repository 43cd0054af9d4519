"""Summaries beside their peers: `python evaluate.py experiment=summaries`, or `questions`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from omegaconf import DictConfig
from tqdm import tqdm

from sumcomp.checkpoint import load_compressor
from sumcomp.compression.compressor import Compressor
from sumcomp.errors import BudgetError, SumcompError
from sumcomp.evaluation import peers, rouge
from sumcomp.evaluation.bootstrap import RESAMPLES, estimate, paired_test
from sumcomp.evaluation.clusters import Cluster, Corpus, read_corpora
from sumcomp.evaluation.reporting import plot, write_table
from sumcomp.extraction.weights import Weights, load_weights
from sumcomp.selection import classic
from sumcomp.selection.options import Options
from sumcomp.selection.pile import Pile
from sumcomp.selection.summary import select_summary
from sumcomp.text.budget import Budget
from sumcomp.text.cuts import assemble

System = Callable[[Cluster, Budget], str]
OURS, UNCOMPRESSED = "sumcomp", "no-compress"


def systems(
    names: Iterable[str], compressor: Compressor, weights_for: Callable[[Cluster], Weights]
) -> dict[str, System]:
    """A ranking fills the budget to the last word, by cutting its last sentence short."""

    def ours(cutter: Compressor | None, cluster: Cluster, budget: Budget) -> str:
        try:
            choices = select_summary(
                cluster.sentences,
                budget,
                compressor=cutter,
                query=cluster.query,
                weights=weights_for(cluster),
                word_vectors=compressor.word_vectors,
            )
        except BudgetError:
            return ""
        return assemble(choices, keep_structure=False)

    known: dict[str, System] = {OURS: partial(ours, compressor), UNCOMPRESSED: partial(ours, None)}
    known |= {name: partial(_ranked, name) for name in (*classic.METHODS, *peers.SUMY, "BM25")}
    known["LLMLingua-2 small"] = _llmlingua
    if unknown := [name for name in names if name not in known]:
        raise SumcompError(f"there is no system {unknown[0]!r}; choose from {', '.join(known)}")
    return {name: known[name] for name in names}


def _ranked(name: str, cluster: Cluster, budget: Budget) -> str:
    pile = Pile(cluster.sentences)
    texts = [sentence.text for sentence in pile.sentences]
    if name in classic.METHODS:
        scores = classic.method_scores(pile, name)
        order = classic.method_order(Options(pile, budget, None), name, scores, budget.limit)
    elif name == "BM25":
        order = peers.bm25_ranking(texts, cluster.query or "")
    else:
        order = peers.sumy_ranking(name, peers.sumy_document(texts))
    return " ".join(texts[row] for row in order if not pile.is_repeat[row])


@cache
def _llmlingua_compressor() -> Callable[[str, float], str]:
    from sumcomp.evaluation.llmlingua import llmlingua_compressor

    return llmlingua_compressor()


def _llmlingua(cluster: Cluster, budget: Budget) -> str:
    text = "\n\n".join(document.text for document in cluster.documents)
    return _llmlingua_compressor()(text, min(1.0, budget.limit / budget.count(text)))


def measures(cluster: Cluster, summary: str, words: int) -> dict[str, float]:
    """ROUGE where there are references, and otherwise whether the answer is kept."""
    if cluster.references:
        return dict(zip(rouge.NAMES, rouge.rouge(summary, cluster.references, words), strict=True))
    assert cluster.answer
    return {"Answer kept": 100.0 * (cluster.answer in rouge.first_words(summary, words))}


def compare(
    corpora: Sequence[Corpus],
    contenders: Mapping[str, System],
    folder: Path,
    name: str,
    resamples: int = RESAMPLES,
) -> dict[str, float]:
    """Write NAME.md, .csv and .png, and the first system's paired tests in NAME_margins."""
    rows: list[dict[str, Any]] = []
    margins, scores = [], {}
    for corpus, clusters, budget in corpora:
        found = {
            system: [
                measures(cluster, summarise(cluster, budget), budget.limit)
                for cluster in tqdm(clusters, f"{corpus}: {system}", leave=False, disable=None)
            ]
            for system, summarise in contenders.items()
        }
        head = {"Corpus": corpus, "Clusters": len(clusters), "Words": budget.limit}
        own = {system: head | {"System": system} for system in found}
        first, *others = found
        for measure in found[first][0]:
            values = {system: [each[measure] for each in found[system]] for system in found}
            for system, row in own.items():
                row[measure] = value = estimate(values[system], resamples=resamples)
                scores[f"{corpus}/{system}/{measure}"] = value.value
            rivals = sorted(set(others) - {UNCOMPRESSED}, key=lambda s: (-sum(values[s]), s))
            for rival in rivals[:1] + [UNCOMPRESSED] * (UNCOMPRESSED in others):
                lead, p_value = paired_test(values[first], values[rival], resamples=resamples)
                gain = 100 * lead.value / max(float(np.mean(values[rival])), 1e-9)
                margin = {
                    "Measure": measure,
                    "Against": rival,
                    "Lead": lead,
                    "%": gain,
                    "p": p_value,
                }
                margins.append({"Corpus": corpus} | margin)
        rows += own.values()
    has_rouge = rouge.NAMES[0] in rows[0]
    write_table(folder, name, rows, 1, "95% bootstrap intervals. " + rouge.signature() * has_rouge)
    if margins:
        write_table(folder, f"{name}_margins", margins, 2)
    shown = list(rows[0])[-1]
    with plot(folder / f"{name}.png", f"{shown}, with 95% intervals", len(corpora), 2.3) as panels:
        for axes, (corpus, _, budget) in zip(panels, corpora, strict=True):
            value, low, high = np.array([row[shown] for row in rows if row["Corpus"] == corpus]).T
            errors = np.maximum([value - low, high - value], 0)
            axes.errorbar(value, list(contenders), xerr=errors, linestyle="", capsize=3)
            axes.invert_yaxis()
            axes.tick_params(labelleft=axes is panels[0])
            axes.set_title(f"{corpus}, {budget.limit} words")
    return scores


def evaluate_summaries(cfg: DictConfig, folder: Path) -> dict[str, float]:
    corpora = read_corpora(cfg.clusters, cfg.sample, tuple(cfg.needs))
    compressor, weights = (
        load_compressor(cfg.checkpoint, cfg.device, cfg.parser),
        load_weights(cfg.checkpoint),
    )
    contenders = systems(cfg.systems, compressor, lambda _: weights)
    return compare(corpora, contenders, folder, cfg.table, cfg.resamples)
