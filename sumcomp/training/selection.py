"""Fits and cross-validates the default method's weights: `python train.py experiment=selection`."""

import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from omegaconf import DictConfig, OmegaConf
from tqdm import tqdm

from sumcomp.checkpoint import load_compressor
from sumcomp.compression.analysis import Analysis
from sumcomp.compression.compressor import Compressor
from sumcomp.errors import BudgetError, SumcompError
from sumcomp.evaluation.clusters import Cluster, Corpus, read_corpora, sampled
from sumcomp.evaluation.rouge import rouge
from sumcomp.evaluation.summaries import compare, systems
from sumcomp.extraction.weights import Weights, load_weights, save_weights
from sumcomp.selection.options import Options
from sumcomp.selection.pile import Pile
from sumcomp.selection.summary import choose
from sumcomp.text.model import Sentence
from sumcomp.training.salience import fit_relevance, fit_salience, lesson_of, question_of

log = logging.getLogger(__name__)
Settings = dict[str, float]


class Trial(NamedTuple):
    """One cluster's ROUGE-1 and ROUGE-2 under each of the settings tried."""

    corpus: str
    scores: np.ndarray


class _Remembering(Compressor):
    """Parses each sentence once, however many settings are tried on it."""

    def __init__(self, compressor: Compressor) -> None:
        self._compressor, self._known = compressor, dict[Sentence, Analysis]()

    def analyse(self, sentences: Sequence[Sentence], **options: Any) -> list[Analysis]:
        new = [sentence for sentence in sentences if sentence not in self._known]
        self._known.update(zip(new, self._compressor.analyse(new, **options), strict=True))
        return [self._known[sentence] for sentence in sentences]


def train_selection(cfg: DictConfig, folder: Path) -> dict[str, float]:
    """Every model is fitted once without each fold, for the tables, and once on all, to keep."""
    corpora = read_corpora(cfg.clusters)
    questions = read_corpora(cfg.questions, needs=("query", "answer")) if cfg.questions else []
    compressor = load_compressor(cfg.checkpoint, cfg.trainer.device, cfg.parser)
    fold_of = _folds([*corpora, *questions], cfg.folds)
    start: Settings = dict(cfg.search)
    fits = [dict(load_weights(cfg.checkpoint)) | {"search": start} for _ in range(cfg.folds + 1)]

    def fit(model: Callable[[list[Any]], Weights], examples: list[tuple[int, Any]]) -> None:
        for fold, weights in enumerate(fits):
            weights |= model([example for own, example in examples if own != fold])

    log.info("fitting salience")
    fit(
        fit_salience,
        [
            (fold_of[cluster], lesson_of(Pile(cluster.sentences), cluster, budget.limit, name))
            for name, clusters, budget in corpora
            for cluster in clusters
        ],
    )
    if questions:
        log.info("fitting relevance")
        asked = [cluster for corpus in questions for cluster in corpus.clusters]
        found = [(fold_of[each], question_of(each, compressor.word_vectors)) for each in asked]
        fit(fit_relevance, [(fold, question) for fold, question in found if question])

    changes = [{name: value} for name, values in cfg.alternatives.items() for value in values]
    log.info("trying %d other settings of the search", len(changes))
    trials = []
    for corpus in corpora:
        for cluster in tqdm(sampled(corpus.clusters, cfg.sample), corpus.name, disable=None):
            fold = fold_of[cluster]
            tried = [fits[fold] | {"search": start | change} for change in [{}, *changes]]
            scores = _try(cluster, corpus, tried, _Remembering(compressor))
            trials.append((fold, Trial(corpus.name, scores)))
    fit(lambda kept: {"search": start | best_changes(kept, changes, cfg.evidence)}, trials)

    config = OmegaConf.to_container(cfg.alternatives)
    sizes = {corpus.name: len(corpus.clusters) for corpus in [*corpora, *questions]}
    save_weights(folder, fits[-1], clusters=sizes, alternatives=config)
    log.info("scoring each cluster with the weights that were fitted without it")
    results: dict[str, float] = {}
    for name, sets, names in (
        ("summaries", corpora, cfg.systems),
        ("questions", questions, cfg.question_systems),
    ):
        if sets:
            held_out = systems(names, compressor, lambda cluster: fits[fold_of[cluster]])
            results |= compare(sets, held_out, folder, name)
    return results


def best_changes(
    trials: Sequence[Trial], changes: Sequence[Mapping[str, float]], evidence: float
) -> Settings:
    """For each setting, the value whose relative gain in ROUGE, summed over the corpora, is
    greatest, if that gain is above `evidence` standard errors."""
    gains, variances = np.zeros(len(changes)), np.zeros(len(changes))
    for corpus in dict.fromkeys(trial.corpus for trial in trials):
        scores = np.array([trial.scores for trial in trials if trial.corpus == corpus])
        start = scores[:, :1]
        relative = ((scores[:, 1:] - start) / (start.mean(axis=0) + 1e-9)).mean(axis=2)
        gains += relative.mean(axis=0)
        variances += relative.var(axis=0) / max(len(scores) - 1, 1)
    best = Settings()
    for place in np.argsort(gains, kind="stable"):
        if gains[place] > evidence * np.sqrt(variances[place]):
            best |= changes[place]
    return best


def _try(
    cluster: Cluster, corpus: Corpus, tried: Sequence[Weights], compressor: Compressor
) -> np.ndarray:
    options = Options(Pile(cluster.sentences, trim_connectives=True), corpus.budget, compressor)
    try:
        texts = [options.text(choose(options, "joint", weights)[0]) for weights in tried]
    except BudgetError:
        texts = [""] * len(tried)
    return np.array([rouge(text, cluster.references, corpus.budget.limit) for text in texts])


def _folds(corpora: Sequence[Corpus], folds: int) -> dict[Cluster, int]:
    """Clusters with the same documents share a fold, within a corpus and across corpora."""
    fold_of_texts: dict[frozenset[str], int] = {}
    fold_of = {}
    for corpus in corpora:
        for cluster in corpus.clusters:
            texts = frozenset(document.text for document in cluster.documents)
            fold_of[cluster] = fold_of_texts.setdefault(texts, len(fold_of_texts) % max(folds, 1))
        if len({fold_of[cluster] for cluster in corpus.clusters}) < 2:
            raise SumcompError(
                f"cross-validation needs 2 folds or more, and 2 distinct clusters in {corpus.name}"
            )
    return fold_of
