"""The noisy-channel baseline (Knight and Marcu 2000), on the same decoder as the maxent model.

A cut s of the sentence l scores log P(s) + log P(l | s). P(s) is a PCFG's probability times a
word bigram model's. P(l | s) expands each kept rule into its source rule, and grows each deleted
subtree by the PCFG. Every distribution is smoothed by Witten and Bell's method.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import lru_cache
from itertools import compress, pairwise
from math import exp, log
from pathlib import Path
from typing import Any

import numpy as np

from sumcomp.compression import forest as f
from sumcomp.compression.analysis import Settings
from sumcomp.compression.compressor import Dense
from sumcomp.compression.cut import Cut
from sumcomp.storage import damaged, load_part, save_part
from sumcomp.syntax.tree import Tree

PART = "channel"
END = ""  # of a rule's children, of a run of inserted children, or of a sentence
TABLES = ("rule", "child", "expansion", "insertion", "tagged", "bigram", "unigram")
UNSEEN_LABEL, UNSEEN_WORD = log(1 / 100), log(1 / 100_000)
Counts = dict[str, dict[str, dict[str, int]]]  # table, context, outcome


def _kept_nodes(tree: Tree, kept: Iterable[int]) -> list[bool]:
    stays = [False] * len(tree.labels)
    for node in kept:
        while node >= 0 and not stays[node]:
            stays[node], node = True, tree.parents[node]
    return stays


def _rule(tree: Tree, node: int) -> tuple[str, ...]:
    return tuple([tree.labels[child] for child in tree.children[node]])


def count_events(
    examples: Iterable[tuple[Tree, Sequence[int], Sequence[int] | None]], trees: Iterable[Tree]
) -> Counts:
    """Each example is a tree, its kept words and its aligned phrases (None: all that stay).

    The examples give the expansions. The grammar and the bigrams come from their compressions and
    from `trees`, which are whole sentences.
    """
    counts: dict[str, Any] = {table: defaultdict(Counter) for table in TABLES}

    def count_sentence(tree: Tree, kept: Sequence[int]) -> list[bool]:
        stays = _kept_nodes(tree, kept)
        for node in compress(tree.phrases, stays[len(tree.words) :]):
            short = [tree.labels[child] for child in tree.children[node] if stays[child]]
            counts["rule"][tree.labels[node]][" ".join(short)] += 1
            counts["child"][tree.labels[node]].update([*short, END])
        words = [tree.words[index].lower() for index in kept]
        counts["unigram"][END].update([*words, END])
        for index, word in zip(kept, words, strict=True):
            counts["tagged"][tree.labels[index]][word] += 1
        for previous, word in pairwise([END, *words, END]):
            counts["bigram"][previous][word] += 1
        return stays

    for tree in trees:
        count_sentence(tree, range(len(tree.words)))
    for tree, kept, matched in examples:
        stays = count_sentence(tree, kept)
        for node in [n for n in tree.phrases if stays[n]] if matched is None else matched:
            label, long = tree.labels[node], _rule(tree, node)
            marks = [stays[child] for child in tree.children[node]]
            counts["expansion"][" ".join([label, *compress(long, marks)])][" ".join(long)] += 1
            inserted = [child for child, mark in zip(long, marks, strict=True) if not mark]
            counts["insertion"][label].update(inserted + [END] * (sum(marks) + 1))
    return counts


class NoisyChannel:
    """`score` guides the decoder, and `rescore` gives the exact score of the cuts that it finds.

    The two differ where the model does not decompose over the forest: `score` takes each word's
    bigram from the source, and backs off to single children at nodes wider than `NARROW`.
    """

    def __init__(
        self, settings: Settings, counts: Counts, rerank: int, record: dict[str, Any] | None = None
    ) -> None:
        self.settings, self.counts, self.rerank = settings, counts, rerank
        self.record = record or {}
        self._totals = {
            table: {context: sum(seen.values()) for context, seen in counts[table].items()}
            for table in TABLES
        }
        self._rewrite: Callable[..., float] = lru_cache(1 << 16)(self._rewrite)  # type: ignore[method-assign]
        self._grammar: Callable[..., float] = lru_cache(1 << 16)(self._grammar)  # type: ignore[method-assign]

    @classmethod
    def load(cls, folder: Path) -> "NoisyChannel":
        saved, _ = load_part(folder, PART)
        try:
            settings = Settings(**saved["settings"])
            return cls(settings, saved["counts"], int(saved["rerank"]), saved["record"])
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise damaged(folder, PART, error) from error

    def save(self, folder: Path) -> None:
        description = {"settings": asdict(self.settings), "rerank": self.rerank}
        save_part(folder, PART, {**description, "record": self.record, "counts": self.counts}, {})

    def log_probability(self, table: str, context: str, outcome: str, backoff: float) -> float:
        """`backoff` is the outcome's log probability under a simpler model."""
        seen = self.counts[table].get(context)
        if not seen:
            return backoff
        count, types = seen.get(outcome, 0), len(seen)
        weight = log(count + types * exp(backoff)) if count else log(types) + backoff
        return weight - log(self._totals[table][context] + types)

    def _labels(self, table: str, label: str, outcomes: Iterable[str]) -> float:
        return sum(self.log_probability(table, label, each, UNSEEN_LABEL) for each in outcomes)

    def _word(self, table: str, context: str, word: str) -> float:
        alone = self.log_probability("unigram", END, word.lower(), UNSEEN_WORD)
        return self.log_probability(table, context, word.lower(), alone)

    def _bigrams(self, words: Sequence[str]) -> list[float]:
        return [self._word("bigram", a.lower(), b) for a, b in pairwise([END, *words, END])]

    def _grammar(self, label: str, children: tuple[str, ...]) -> float:
        backoff = self._labels("child", label, [*children, END])
        return self.log_probability("rule", label, " ".join(children), backoff)

    def _rewrite(self, label: str, long: tuple[str, ...], marks: tuple[int, ...]) -> float:
        """The short rule's probability, times that of its expansion into the long one."""
        short = tuple(compress(long, marks))
        inserted = [child for child, mark in zip(long, marks, strict=True) if not mark]
        backoff = self._labels("insertion", label, inserted + [END] * (len(short) + 1))
        context = " ".join([label, *short])
        expansion = self.log_probability("expansion", context, " ".join(long), backoff)
        return self._grammar(label, short) + expansion

    def _lexicon(self, tree: Tree) -> float:
        """The PCFG gives each word its tag's probability once, kept or deleted."""
        return sum(self._word("tagged", *pair) for pair in zip(tree.tags, tree.words, strict=True))

    def score(self, forests: Sequence[f.Forest], dense: Dense) -> list[np.ndarray]:
        return [np.array(self._edge_scores(forest)) for forest in forests]

    def _edge_scores(self, forest: f.Forest) -> list[float]:
        tree, size = forest.tree, len(forest.tree.words)
        *bigrams, closing = self._bigrams(tree.words)
        if_kept, if_dropped = bigrams + [0.0] * len(tree.phrases), [0.0] * size
        for node in tree.phrases:
            below = sum(if_dropped[child] for child in tree.children[node])
            if_dropped.append(self._grammar(tree.labels[node], _rule(tree, node)) + below)
        constant, scores = self._lexicon(tree) + closing, []
        columns = [f.HEAD, f.NODE, f.CHILD, f.KEEP, f.MARKS]
        for head, node, child, keep, bits in forest.edges[:, columns].tolist():
            label, width = tree.labels[node], len(tree.children[node])
            score = (if_kept if keep else if_dropped)[child] + constant * (head == tree.root)
            if width > f.NARROW:
                own, ends = [tree.labels[child]], [END] * (head == node)
                score += self._labels("child", label, own * keep + ends)
                score += self._labels("insertion", label, ([END] if keep else own) + ends)
            elif head == node:
                marks = tuple([bits >> shift & 1 for shift in reversed(range(width))])
                score += self._rewrite(label, _rule(tree, node), marks)
            scores.append(score)
        return scores

    def rescore(self, tree: Tree, cuts: Sequence[Cut]) -> list[Cut]:
        rules = [(node, tree.labels[node], _rule(tree, node)) for node in tree.phrases]
        constant, rescored = self._lexicon(tree), []
        for cut in cuts:
            stays = _kept_nodes(tree, cut.kept)
            score = constant + sum(self._bigrams([tree.words[index] for index in cut.kept]))
            for node, label, long in rules:
                marks = tuple([stays[child] for child in tree.children[node]])
                score += (
                    self._rewrite(label, long, marks) if any(marks) else self._grammar(label, long)
                )
            rescored.append(cut._replace(score=score))
        return rescored
