"""Constraints that keep a cut faithful to its sentence.

`structure` reads the tree: a word needs the word that it depends on, and a head needs its subject
and complements. The other rules read the words in order, so they hold where the tree is wrong.
"""

from typing import NamedTuple

from sumcomp.compression.decoder import Constraint
from sumcomp.compression.guards import attribution, names, numbers, scope, structure
from sumcomp.compression.guards.reading import Reading
from sumcomp.syntax.tree import Tree


class Guards(NamedTuple):
    meaning: list[Constraint]
    grammar: list[Constraint]  # articles and the like, which go before a budget is refused


def guard_constraints(tree: Tree) -> Guards:
    reading = Reading(tree)
    structure.guard(reading)
    scope.guard(reading)
    attribution.guard(reading)
    numbers.guard(reading)
    names.guard(reading)
    return Guards(reading.meaning, reading.grammar)
