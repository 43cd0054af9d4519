import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sumcomp.extraction.sequences import Sequences, bounds_of
from sumcomp.selection.options import shortfall
from sumcomp.selection.search import Candidate, Redundancy, Room, search

WEIGHTS = np.array([640.0, 320, 960, 160, 480, 80])
IS_CONTENT = np.array([1.0, 1, 1, 1, 0, 0])
REDUNDANCY = Redundancy(alpha=0.5, paraphrase=0.5, copy=0.75, repeated=0.6)

cuts = st.tuples(
    st.integers(1, 6), st.sets(st.integers(0, 5)), st.integers(-200, 200), st.booleans()
)
sentences = st.fixed_dictionaries(
    {
        "cuts": st.lists(cuts, min_size=1, max_size=3),
        "rate": st.sampled_from([1, 2]),
        "stranded": st.booleans(),
        "follows": st.booleans(),
        "nearest": st.sampled_from([0, 0, 0.25]),
        "required": st.sampled_from([False, False, False, True]),
        "similar": st.lists(st.sampled_from([0, 0, 0.25, 0.5, 0.75]), min_size=5, max_size=5),
    }
)


def candidate(place, sentence):
    costs, concepts, bonuses, flawed = zip(*sentence["cuts"], strict=True)
    ids = np.array([concept for each in concepts for concept in sorted(each)], np.int64)
    return Candidate(
        np.array(costs),
        Sequences(ids, bounds_of(np.array([len(each) for each in concepts])), len(WEIGHTS)),
        np.array(bonuses),
        np.array(flawed),
        sentence["stranded"],
        sentence["rate"],
        place - 1 if place and sentence["follows"] else None,
        sentence["nearest"],
        sentence["required"],
    )


def merit(pile, picks, room):
    """What the search promises to maximise, or None for a choice that is ruled out."""
    total = value = flaws = 0
    covered = set()
    for place, (sentence, pick) in enumerate(zip(pile, picks, strict=True)):
        if pick < 0:
            if sentence["required"]:
                return None
            continue
        cost, concepts, bonus, flawed = sentence["cuts"][pick]
        earlier = [sentence["similar"][i] for i in range(place) if picks[i] >= 0]
        alike = max([sentence["nearest"], *earlier])
        if alike >= 0.75 and not sentence["required"]:
            return None
        new, alone = (sum(WEIGHTS[c] for c in each) for each in (concepts - covered, concepts))
        value += sentence["rate"] * (new - alike * alone) + bonus
        content = {concept for concept in concepts if IS_CONTENT[concept]}
        is_held = place > 0 and sentence["follows"] and picks[place - 1] >= 0
        flaws += (
            flawed
            or alike >= 0.5
            or (sentence["stranded"] and not is_held)
            or len(content & covered) >= 0.6 * max(len(content), 1)
        )
        total += cost
        covered |= concepts
    if total > room.limit:
        return None
    return min(total, room.needed), -flaws, min(total, room.wanted), value


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(sentences, min_size=1, max_size=5), st.integers(1, 14), st.integers(0, 14))
def test_an_unbounded_beam_agrees_with_brute_force(pile, limit, wanted):
    room = Room(limit, wanted, wanted // 2)
    every = itertools.product(*(range(-1, len(sentence["cuts"])) for sentence in pile))
    best = max(filter(None, (merit(pile, picks, room) for picks in every)), default=None)
    candidates = [candidate(*each) for each in enumerate(pile)]
    similarity = np.array([sentence["similar"] for sentence in pile])
    picks = search(candidates, WEIGHTS, IS_CONTENT, similarity, room, REDUNDANCY, beam=10_000)
    assert (picks and merit(pile, picks, room)) == best


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dictionaries(st.integers(0, 12), st.integers(-9, 9), min_size=1))
def test_shortfall_is_the_distance_below_the_best_chord(points):
    xs = sorted(points)
    expected = [
        max(
            np.interp(x, [left, right], [points[left], points[right]])
            for left in xs
            for right in xs
            if left <= x <= right
        )
        - points[x]
        for x in xs
    ]
    found = shortfall(np.array(xs), np.array([points[x] for x in xs], float))
    assert found == pytest.approx(expected)
