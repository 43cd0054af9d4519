"""Fits the models of salience and of relevance to a query."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sumcomp.evaluation.clusters import Cluster
from sumcomp.evaluation.rouge import first_words
from sumcomp.extraction.relevance import Match, WordVectors
from sumcomp.extraction.salience import KINDS, Concepts
from sumcomp.extraction.sequences import Sequences
from sumcomp.extraction.terms import terms_of
from sumcomp.extraction.weights import Features, Weights
from sumcomp.selection.pile import Pile
from sumcomp.text.model import Document
from sumcomp.text.sentences import split_sentences
from sumcomp.training.regression import fit_logistic, fit_softmax


class Lesson(NamedTuple):
    """A cluster's concepts, and the share of its references that hold each."""

    concepts: Concepts
    labels: np.ndarray
    reference_words: float
    corpus: str


def lesson_of(pile: Pile, cluster: Cluster, words: int, corpus: str) -> Lesson:
    concepts, texts = pile.concepts, [first_words(text, words) for text in cluster.references]
    number = {term: index for index, term in enumerate(pile.terms.vocabulary)}
    labels = np.zeros(len(concepts))
    for text in texts:
        terms = terms_of(split_sentences(Document("", text)))
        ids = np.array([number.get(term, -1) for term in terms.vocabulary], np.int64)[
            terms.words.ids
        ]
        known = Sequences(ids, terms.words.bounds, len(number)).where(ids >= 0)
        # A word that the cluster lacks breaks a pair, but a pattern may skip it.
        breaks = np.union1d(known.bounds, np.cumsum(ids >= 0)[ids < 0])
        unbroken = concepts.find(Sequences(known.ids, breaks, len(number))).ids
        gapped = concepts.find(known).ids
        labels[np.union1d(unbroken, gapped[gapped >= concepts.bounds[2]])] += 1 / len(texts)
    return Lesson(concepts, labels, float(np.mean([len(t.split()) + 1 for t in texts])), corpus)


def fit_salience(lessons: Sequence[Lesson]) -> Weights:
    """Every corpus counts the same, however many clusters and concepts it has."""
    weights: dict[str, dict[str, float]] = {}
    streams = [lesson.concepts.features(weights) for lesson in lessons]
    for place, kind in enumerate(KINDS):
        labels = [each.labels[slice(*each.concepts.bounds[place : place + 2])] for each in lessons]
        totals = dict.fromkeys([lesson.corpus for lesson in lessons], 1.0)
        examples = []
        for lesson, stream, own in zip(lessons, streams, labels, strict=True):
            totals[lesson.corpus] += own.sum()
            # Longer references hold more of everything. This is 0 at 100 words, and left out after.
            length = np.full(len(own), np.log(lesson.reference_words / 100))
            examples.append(next(stream)[1] | {"reference": length})
        weights[kind] = fit_logistic(
            examples, labels, [1 / totals[each.corpus] for each in lessons]
        )
        del weights[kind]["reference"]
    return weights


class Question(NamedTuple):
    sentences: Features
    holds_answer: np.ndarray
    words: Features  # of the sentences that hold the answer
    is_answer: np.ndarray


def question_of(cluster: Cluster, word_vectors: WordVectors | None) -> Question | None:
    """None if no one sentence holds the answer."""
    assert cluster.query and cluster.answer
    pile = Pile(cluster.sentences)
    words = pile.terms.words
    is_answer = np.zeros(len(words.ids))
    for row, sentence in enumerate(pile.sentences):
        if (start := sentence.document.text.find(cluster.answer, *sentence.span)) >= 0:
            left, right = np.array(sentence.offsets)[pile.terms.tokens_of(row)].T
            inside = (right > start) & (left < start + len(cluster.answer))
            is_answer[words.bounds[row] : words.bounds[row + 1]] = inside
    holds = np.bincount(words.owner, is_answer, len(words)) > 0
    if not holds.any():
        return None
    match = Match(pile.sentences, pile.terms, cluster.query, word_vectors)
    features = match.sentence_features()
    # A short answer may recur by chance; the sentence that shares most with the query is the one.
    meant = np.arange(len(words)) == np.argmax(
        holds * (1 + features["stems"] + features["paragraph"])
    )
    own = {name: values[meant[words.owner]] for name, values in match.word_features().items()}
    return Question(features, 1.0 * meant, own, is_answer[meant[words.owner]])


def fit_relevance(questions: Sequence[Question]) -> Weights:
    sentences, holds_answer, words, is_answer = zip(*questions, strict=True)
    shares = [labels / labels.sum() for labels in is_answer]
    return {"query": fit_softmax(sentences, holds_answer), "answer": fit_softmax(words, shares)}
