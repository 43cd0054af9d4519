"""The experiments of Hirao et al. 2003: `python evaluate.py experiment=rankings`, and `mmr`."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from omegaconf import DictConfig
from tqdm import tqdm

from sumcomp.errors import SumcompError
from sumcomp.evaluation import rouge
from sumcomp.evaluation.bootstrap import estimate
from sumcomp.evaluation.clusters import Cluster, Corpus, read_corpora
from sumcomp.evaluation.coverage import Gold, coverage, derive_gold, locate_gold
from sumcomp.evaluation.reporting import plot, write_table
from sumcomp.extraction.background import Background, Index, index_sentences, load_background
from sumcomp.extraction.patterns import signature
from sumcomp.extraction.ranking import lead_scores, ranked, rerank, tfidf_scores
from sumcomp.extraction.terms import Terms, terms_of
from sumcomp.selection.classic import ALPHA
from sumcomp.selection.pile import in_date_order
from sumcomp.text.model import Sentence

LENGTHS = {"1": 1, "2": 2, "3": 3, "any": None}
KINDS = {"n-grams": False, "patterns": True}
MEASURES = {"cosine": "MMR with cosine", "esk": "MMR with ESK"}
ALPHAS = np.linspace(1, 0.2, 17).round(2).tolist()


class Topic(NamedTuple):
    cluster: Cluster
    sentences: list[Sentence]
    terms: Terms
    background: Background | None
    golds: list[Gold]  # one for each reference, if derived

    def coverage(self, order: Callable[[int], np.ndarray]) -> float:
        """`order(h)` ranks the sentences when h are wanted: as many as the gold has items."""
        return float(np.mean([coverage(g, order(len(g))[: len(g)].tolist()) for g in self.golds]))


def topics(corpus: Corpus, background: str) -> Iterator[Topic]:
    """`background` is "clusters" (the corpus's others), "shipped", or an index's folder."""
    piles = [in_date_order(cluster.sentences) for cluster in corpus.clusters]
    other = None if background in ("clusters", "shipped") else load_background(background)
    if background == "clusters":
        if len(piles) < 2:
            raise SumcompError(
                "one cluster has no others as its background; set background=shipped"
            )
        index = index_sentences(sentence for pile in piles for sentence in pile)
        owner = np.repeat(np.arange(len(piles)), list(map(len, piles)))
    usable = 0
    for place, cluster in enumerate(tqdm(corpus.clusters, corpus.name, leave=False, disable=None)):
        sentences = piles[place]
        if cluster.gold is not None:
            golds = [locate_gold(cluster.gold, sentences, cluster.id)]
        else:
            golds = [gold for text in cluster.references if (gold := derive_gold(text, sentences))]
        if background == "clusters":
            other = Index(index.vocabulary, index.sentences.take(np.flatnonzero(owner != place)))
        if golds:
            usable += 1
            yield Topic(cluster, sentences, terms_of(sentences), other, golds)
    if not usable:
        raise SumcompError(
            f"no cluster of {corpus.name} has `gold`, or `references` to derive it from"
        )


def _label(corpus: Corpus) -> str:
    is_given = all(cluster.gold is not None for cluster in corpus.clusters)
    return f"{corpus.name} ({'given' if is_given else 'derived'} gold)"


def _first(order: np.ndarray, count: int) -> np.ndarray:
    return order[:count]


def _method_scores(topic: Topic) -> Iterator[tuple[str, np.ndarray]]:
    yield "Lead", lead_scores(topic.sentences)
    yield "TF-IDF", tfidf_scores(topic.terms, topic.background)
    for kind, gaps in KINDS.items():
        for name, length in LENGTHS.items():
            yield f"{kind}, {name}", signature(topic.terms, topic.background, length, gaps).scores()


def evaluate_rankings(cfg: DictConfig, folder: Path) -> dict[str, float]:
    """The paper's table 6, with ROUGE at the corpus's budget beside coverage."""
    corpora, scores = read_corpora(cfg.clusters, cfg.sample, needs=()), {}
    rows: dict[str, dict[str, Any]] = {}
    with plot(folder / "rankings.png", "Coverage by the longest pattern", len(corpora)) as panels:
        for axes, corpus in zip(panels, corpora, strict=True):
            found: dict[tuple[str, str], list[float]] = {}
            for topic in topics(corpus, cfg.background):
                for method, values in _method_scores(topic):
                    order = ranked(values)
                    own = {"coverage": topic.coverage(partial(_first, order))}
                    if references := topic.cluster.references:
                        text = " ".join(topic.sentences[row].text for row in order)
                        own["ROUGE-2"] = rouge.rouge(text, references, corpus.budget.limit)[1] / 100
                    for measure, value in own.items():
                        found.setdefault((method, measure), []).append(value)
            for (method, measure), each in found.items():
                name = _label(corpus) if measure == "coverage" else corpus.name
                row = rows.setdefault(method, {"Method, longest pattern": method})
                row[f"{name}: {measure}"] = estimate(each, resamples=cfg.resamples)
                scores[f"{corpus.name}/{method}/{measure}"] = float(np.mean(each))
            for kind in KINDS:
                means = [np.mean(found[f"{kind}, {name}", "coverage"]) for name in LENGTHS]
                axes.plot(list(LENGTHS), means, label=f"χ² {kind}")
            for method in ("Lead", "TF-IDF"):
                level = [np.mean(found[method, "coverage"])] * len(LENGTHS)
                axes.plot(list(LENGTHS), level, "--", marker="", label=method)
            axes.set(title=_label(corpus), xlabel="Words in a pattern, at most", ylabel="Coverage")
    write_table(folder, "rankings", list(rows.values()), note=f"Background: {cfg.background}.")
    return scores


def _sweep(topic: Topic) -> list[list[float]]:
    """Coverage by measure of similarity, then by α."""
    scores = signature(topic.terms, topic.background).scores()

    def at(alpha: float, measure: str) -> float:
        content = topic.terms.content
        return topic.coverage(cache(partial(rerank, scores, content, alpha=alpha, measure=measure)))

    return [[at(alpha, measure) for alpha in ALPHAS] for measure in MEASURES]


def evaluate_mmr(cfg: DictConfig, folder: Path) -> dict[str, float]:
    """The paper's figure 2 and table 7."""
    corpora, scores = read_corpora(cfg.clusters, cfg.sample, needs=()), {}
    summary, by_topic, by_alpha = [], [], [{"α": f"{alpha:.2f}"} for alpha in ALPHAS]
    with plot(folder / "mmr.png", "Coverage after re-ranking by MMR", len(corpora)) as panels:
        for axes, corpus in zip(panels, corpora, strict=True):
            sweeps = {topic.cluster: _sweep(topic) for topic in topics(corpus, cfg.background)}
            table = np.array(list(sweeps.values()))  # [topics, measures, alphas]
            for cluster, own in zip(sweeps, table, strict=True):
                row = {"Corpus": _label(corpus), "Topic": cluster.id, "No MMR": own[0, 0]}
                for name, values in zip(MEASURES.values(), own, strict=True):
                    row |= {name: values.max(), f"{name}: α": f"{ALPHAS[values.argmax()]:.2f}"}
                by_topic.append(row)
            for (measure, name), values in zip(MEASURES.items(), table.swapaxes(0, 1), strict=True):
                means, best = values.mean(axis=0), values.max(axis=1)
                gains = values[:, ALPHAS.index(ALPHA)] - values[:, 0]
                axes.plot(ALPHAS, means, label=name)
                for line, mean in zip(by_alpha, means, strict=True):
                    line[f"{_label(corpus)}: {name}"] = mean
                summary.append(
                    {
                        "Corpus": _label(corpus),
                        "Method": name,
                        "No MMR": means[0],
                        "Best one α": f"{ALPHAS[means.argmax()]:.2f}",
                        f"Gain at α = {ALPHA}": estimate(gains, resamples=cfg.resamples),
                        "Best α per topic": best.mean(),
                    }
                )
                scores[f"{corpus.name}/{measure}/one alpha"] = float(means.max())
                scores[f"{corpus.name}/{measure}/alpha per topic"] = float(best.mean())
            axes.invert_xaxis()
            axes.set(title=_label(corpus), xlabel="α (1 is no re-ranking)", ylabel="Coverage")
    for name, rows in (("mmr_by_topic", by_topic), ("mmr_by_alpha", by_alpha), ("mmr", summary)):
        write_table(folder, name, rows)
    return scores
