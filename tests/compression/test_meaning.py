"""The shipped model with its guards, at every budget."""

import json
import re
from pathlib import Path

import pytest

from sumcomp.rendering.result import Failure

LINES = (Path(__file__).parent / "meaning_cases.txt").read_text("utf-8").splitlines()
CASES = [line.split(" | ") for line in LINES if not line.startswith("#")]


def holds(text, phrase):
    return re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.IGNORECASE) is not None


def outputs(model, source):
    jobs = [{"source": source, "words": n} for n in range(1, len(source.split()) + 1)]
    results = model.stream("compress", [{"source": source}, *jobs])
    return [result.text for result in results if not isinstance(result, Failure)]


def violations(model, source, if_kept, must_keep):
    assert all(holds(source, phrase) for phrase in [if_kept, *must_keep])
    return [
        text
        for text in outputs(model, source)
        if holds(text, if_kept) and not all(holds(text, phrase) for phrase in must_keep)
    ]


@pytest.mark.parametrize(("source", "if_kept", "must_keep"), CASES, ids=[c[0][:40] for c in CASES])
def test_no_budget_changes_the_meaning(model, source, if_kept, must_keep):
    assert violations(model, source, if_kept, must_keep.split("; ")) == []


def test_the_release_cases(model, data_root):
    path = data_root.parent / "cases" / "meaning.jsonl"
    if not path.exists():
        pytest.skip("the release's meaning cases are not beside the data")
    for line in path.read_text("utf-8").splitlines():
        assert violations(model, **json.loads(line)) == []


def test_guards_leave_room_to_cut(model):
    shortest = [min(len(text.split()) for text in outputs(model, case[0])) for case in CASES[::4]]
    assert sum(shortest) < 0.55 * sum(len(case[0].split()) for case in CASES[::4])


def test_without_guards_the_cases_can_fail(model):
    source = "Police say the landlord started the fire at the hostel to collect insurance money."
    assert "Police say" not in model.compress(source, words=5, guards=False).text


def test_a_neutral_report_may_go(model):
    source = "A spokesman said on Monday that the museum will reopen in June."
    assert model.compress(source, words=6).text == "The museum will reopen in June."
