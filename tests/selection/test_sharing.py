from itertools import product

import numpy as np
import pytest

from sumcomp.errors import BudgetError
from sumcomp.selection.allotment import allot

SENTENCE = "The council, which met late on Tuesday, approved a new stadium after a long debate."


def random_rows(rng, concave):
    costs = [np.cumsum(rng.integers(1, 2 if concave else 4, 4)).tolist() for _ in range(4)]
    gains = [np.sort(rng.random(4))[::-1] if concave else rng.normal(size=4) for _ in costs]
    limit = int(rng.integers(sum(c[0] for c in costs), sum(c[-1] for c in costs) + 1))
    return costs, [np.cumsum(row).tolist() for row in gains], limit


def total(rows, options):
    return sum(row[option] for row, option in zip(rows, options, strict=True))


@pytest.mark.parametrize("seed", range(25))
def test_allotment_agrees_with_brute_force_under_diminishing_returns(seed):
    costs, values, limit = random_rows(np.random.default_rng(seed), concave=True)
    fitting = [each for each in product(range(4), repeat=4) if total(costs, each) <= limit]
    assert tuple(allot(costs, values, limit, 0)) == max(fitting, key=lambda o: total(values, o))


@pytest.mark.parametrize("seed", range(25))
def test_allotment_fits_and_fills(seed):
    costs, values, limit = random_rows(np.random.default_rng(seed), concave=False)
    assert min(limit - 2, 0.9 * limit) <= total(costs, allot(costs, values, limit, 0)) <= limit


@pytest.mark.parametrize("ratio", [0.1, 0.3, 0.5, 0.9])
def test_the_budget_is_hard_and_well_used(model, articles, ratio):
    text = articles[0].text
    words, chars = int(ratio * len(text.split())), int(ratio * len(text))
    assert 0.85 * words <= len(model.compress(text, words=words).text.split()) <= words
    assert 0.85 * chars <= len(model.compress(text, chars=chars).text) <= chars


def test_sentences_go_only_when_their_shortest_cuts_do_not_fit(model):
    text = f"{SENTENCE} The builders expect to finish the roof before the first match in August."
    assert len(model.compress(text, words=16).sentences) == 2
    assert len(model.compress(text, words=6).sentences) == 1


@pytest.mark.parametrize("unit", ["words", "chars"])
@pytest.mark.parametrize("keep", [[], ["long debate"]])
def test_the_error_gives_the_smallest_budget_that_works(model, unit, keep):
    with pytest.raises(BudgetError) as caught:
        model.compress(SENTENCE, keep=keep, **{unit: 1})
    smallest = caught.value.smallest
    text = model.compress(SENTENCE, keep=keep, **{unit: smallest}).text
    assert "approved" in text and all(phrase in text for phrase in keep)
    with pytest.raises(BudgetError):
        model.compress(SENTENCE, keep=keep, **{unit: smallest - 1})


def test_a_query_steers_the_cut(model):
    assert "Tuesday" not in model.compress(SENTENCE, words=11).text
    assert "Tuesday" in model.compress(SENTENCE, words=11, query="When did they meet?").text


@pytest.mark.parametrize("guards", [True, False])
def test_identifiers_are_never_cut_apart(model, guards):
    pieces = [
        "rows[index]",
        "load(path)",
        "https://example.org/a?b=1",
        "ann@example.org",
        "`x = 1`",
    ]
    source = "The script passes {} to {} and posts {} to {} with {} set.".format(*pieces)
    for result in model.cuts(source, guards=guards):
        for piece, part in zip(pieces, ["index", "path", "https", "ann", "x ="], strict=True):
            assert (piece in result.text) == (part in result.text)
