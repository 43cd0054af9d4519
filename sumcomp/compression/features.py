"""The features of a batch of forests, and their weighted sums.

Features are hashed into one table with a column for "drop" and one for "keep". A feature of the
node alone would cancel between candidates, so each is joined with the decision about a child.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from sumcomp.compression import forest as f
from sumcomp.compression.lexicon import lexicon
from sumcomp.syntax.shape import Array

TABLE_BITS = 19
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SIZE_STEPS = np.array([2, 3, 4, 6, 9, 14, 22])
_FINE_STEPS = np.array([2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 28, 36])
_KEPT = np.array([marks.bit_count() for marks in range(1 << f.NARROW)])
_PIECES = np.array([(marks & ~(marks >> 1)).bit_count() for marks in range(1 << f.NARROW)])
Templates = dict[str, tuple[np.ndarray, ...]]


def _hashed(templates: Templates) -> np.ndarray:
    """(rows, templates) of table rows. A template's name is part of its hash."""
    columns = []
    for name, parts in templates.items():
        mixed: Any = np.uint64(f.symbol(name))
        for part in parts:
            mixed = (mixed ^ part.astype(np.uint64)) * _MULTIPLIER
            mixed ^= mixed >> np.uint64(29)
        columns.append(mixed * _MULTIPLIER >> np.uint64(64 - TABLE_BITS))
    return np.stack(columns, axis=1).astype(np.int64)


@dataclass
class Features:
    """Arrays over the batch's words, nodes and edges: numpy, or torch after `mapped`."""

    word_rows: Array  # (words, templates): count once for each word under a dropped child
    child_rows: Array  # (nodes, templates)
    step_rows: Array  # (edges, templates)
    rule_rows: Array  # (edges, templates): count where `rule_mask` is set
    rule_mask: Array
    starts: Array  # (nodes,)
    ends: Array
    children: Array  # (edges,)
    keeps: Array
    dense_rows: Array  # (nodes, templates): each weighs the value beside it
    dense_values: Array
    vectors: Array  # (nodes, size): the encoder's features of each node's head word

    def mapped(self, convert: Any) -> Self:
        return type(self)(*(convert(getattr(self, field.name)) for field in fields(self)))

    def edge_scores(self, table: Array, projection: Array) -> Array:
        """`table` is (2 ** TABLE_BITS, 2) and `projection` (2, size), of this batch's kind."""
        decisions = table[self.child_rows].sum(1)
        decisions = decisions + (table[self.dense_rows] * self.dense_values[..., None]).sum(1)
        decisions = decisions + (self.vectors[:, None] * projection).sum(2)
        words = table[self.word_rows, 0].sum(1)
        running = words.cumsum(0)
        dropped_words = running[self.ends - 1] - running[self.starts] + words[self.starts]
        return (
            decisions[self.children, self.keeps]
            + dropped_words[self.children] * (1 - self.keeps)
            + table[self.step_rows, 0].sum(1)
            + (table[self.rule_rows, 0] * self.rule_mask).sum(1)
        )


def offsets(sizes: Sequence[int], repeats: Sequence[int]) -> np.ndarray:
    """Where each tree's block starts in a batch, repeated for that tree's rows."""
    return np.repeat(np.cumsum([0, *sizes[:-1]]), repeats)


def extract(
    forests: Sequence[f.Forest], dense: Sequence[tuple[np.ndarray, np.ndarray]] | None = None
) -> Features:
    """`dense` holds each sentence's keep logits and vectors; without it, the paper's features."""
    node_counts = [len(forest.nodes) for forest in forests]
    words = [word.lower() for forest in forests for word in forest.tree.words]
    word_ids = np.array(list(map(f.symbol, words)))
    negations = lexicon()["negation"]
    negative = np.array([word in negations for word in words])
    nodes = np.concatenate([forest.nodes for forest in forests]).T
    edges = np.concatenate([forest.edges for forest in forests]).T
    node_base = offsets(node_counts, node_counts)
    word_base = offsets([len(forest.tree.words) for forest in forests], node_counts)
    edge_base = offsets(node_counts, [len(forest.edges) for forest in forests])

    def link(column: int) -> np.ndarray:
        return np.where(nodes[column] < 0, -1, nodes[column] + node_base)

    def at(values: np.ndarray, index: np.ndarray) -> np.ndarray:
        return np.where(index < 0, -1, values[index])

    # Each node is described as a child; `own` is the label of the node being rewritten.
    label, parent = nodes[f.LABEL], link(f.PARENT)
    start, end, head = nodes[[f.START, f.END, f.HEAD_WORD]] + word_base
    left, right = at(label, link(f.LEFT)), at(label, link(f.RIGHT))
    own, size = at(label, parent), np.digitize(end - start, _SIZE_STEPS)
    is_head = link(f.HEAD_CHILD)[parent] == np.arange(len(label))
    depth = nodes[f.DEPTH].clip(max=8)
    child_templates: Templates = {
        "label": (label,),
        "own label": (own, label),
        "parent label": (own[parent], own, label),
        "children": (nodes[f.WIDTH][parent].clip(max=8), own, label),
        "depth": (depth, label),
        "depth in node": (depth, own, is_head),
        "head": (is_head, own),
        "head label": (is_head, own, label),
        "negative": (negative[head],),
        "leftmost": (at(label, link(f.FIRST))[parent], own, label),
        "rightmost": (at(label, link(f.LAST))[parent], own, label),
        "left sibling": (left[parent], own, label),
        "right sibling": (right[parent], own, label),
        "neighbours": (left, label, right),
        "words under node": (size[parent], own, label),
        "words under child": (size, own, label),
        "head word": (word_ids[head], label),
        "first word": (word_ids[start], own, label),
    }

    node, child = edges[f.NODE] + edge_base, edges[f.CHILD] + edge_base
    marks, rewritten = edges[f.MARKS], label[node]
    before = at(left, link(f.LEFT))[child]
    step_templates: Templates = {
        "bigram": (rewritten, left[child], label[child], marks & 3),
        "trigram": (before, left[child], label[child], marks & 7),
        "piece": (rewritten, edges[f.POSITION] == 0, marks & 3),
    }
    final = edges[f.HEAD] == edges[f.NODE]
    narrow = final & (nodes[f.WIDTH][node] <= f.NARROW)
    rule_templates: Templates = {
        "one child left": (edges[f.SOLE],),
        "one child left of": (edges[f.SOLE], rewritten, own[node]),
        "marked rule": (nodes[f.RULE][node], marks),
        "kept children": (rewritten, edges[f.KEPT_LABELS]),
        "pieces": (rewritten, _PIECES[marks]),
        "children dropped": (rewritten, nodes[f.WIDTH][node] - _KEPT[marks]),
    }

    dense_rows = np.zeros((len(label), 0), dtype=np.int64)
    dense_values = vectors = np.zeros((len(label), 0))
    word_templates: Templates = {"dropped word": (word_ids,)}
    if dense is None:
        # Finer joins of the same features. The encoder's features make them not worth their time.
        tags, fine = label[nodes[f.WIDTH] == 0], np.digitize(end - start, _FINE_STEPS)
        lengths = [len(forest.tree.words) for forest in forests]
        length = np.digitize(lengths, _FINE_STEPS)
        word_templates |= {"dropped tag": (tags,), "dropped from": (length.repeat(lengths),)}
        child_templates |= {
            "neighbours in node": (left, right, own, label),
            "depth of label": (depth, own, label),
            "parent and sibling": (own[parent], left[parent], own, label),
            "size of label": (size, label),
            "fine size": (fine, is_head),
            "fine size of node": (fine[parent], size, is_head),
            "words under root": (length.repeat(node_counts), is_head, depth),
            "first word of label": (word_ids[start], label),
            "last word": (word_ids[end - 1], label),
            "head word in node": (word_ids[head], own, label, is_head),
            "head tag": (tags[head], own, label),
            "first tag": (tags[start], own, label),
            "end tags": (tags[start], tags[end - 1], label),
            "child's rule": (nodes[f.RULE],),
            "child's rule in node": (nodes[f.RULE], own, is_head),
        }
        step_templates |= {
            "trigram in node": (rewritten, *step_templates["trigram"]),
            "bigram at depth": (depth[node].clip(max=2), *step_templates["bigram"]),
        }
        for name in ("marked rule", "kept children"):
            rule_templates[f"{name} in parent"] = (*rule_templates[name], own[node])
    else:
        # On a grid of 1/256, running sums are exact, and so the same in any batch.
        logits = np.round(np.concatenate([row for row, _ in dense]).astype(float) * 256) / 256
        running = np.concatenate([[0], logits.cumsum()])
        bounds = np.stack([start, end], axis=1).ravel()
        highest = np.maximum.reduceat(np.append(logits, 0), bounds)[::2]
        values = {
            "head logit": logits[head],
            "mean logit": (running[end] - running[start]) / (end - start),
            "highest logit": highest,
            "lead over node": highest - highest[parent] * (parent >= 0),
        }
        kinds = {"any": (is_head, nodes[f.WIDTH] == 0), "label": (is_head, own, label)}
        dense_rows = _hashed({f"{v} {kind}": kinds[kind] for v in values for kind in kinds})
        dense_values = np.stack(list(values.values()), axis=1).repeat(len(kinds), axis=1) / 2
        vectors = np.concatenate([rows for _, rows in dense])[head] / 16
        child_templates["logit"] = (np.round(highest).clip(-5, 5) + 5, *kinds["any"])

    return Features(
        word_rows=_hashed(word_templates),
        child_rows=_hashed(child_templates),
        step_rows=_hashed(step_templates),
        rule_rows=_hashed(rule_templates),
        rule_mask=np.stack([final] * 2 + [narrow] * (len(rule_templates) - 2), axis=1),
        starts=start,
        ends=end,
        children=child,
        keeps=edges[f.KEEP],
        dense_rows=dense_rows,
        dense_values=dense_values,
        vectors=vectors,
    )
