import pytest

from sumcomp.errors import SumcompError
from sumcomp.evaluation.coverage import coverage, derive_gold, locate_gold
from sumcomp.evaluation.rouge import rouge
from sumcomp.text.model import Document
from sumcomp.text.sentences import split_sentences

TEXTS = [
    "The river flooded many homes. Divers inspected the cracked pier.",
    "Homes were flooded by the river. A pier has cracked. Divers came to inspect it.",
]
SENTENCES = [each for text in TEXTS for each in split_sentences(Document("", text))]


def test_the_papers_worked_example():
    items = [["a", "bc", "d"], ["e", "f", "ghi"]]
    gold = [[[{name} for name in alternative] for alternative in item] for item in items]
    assert coverage(gold, "ab") == pytest.approx(1 / 2)
    assert coverage(gold, "bg") == pytest.approx(5 / 12)


def test_quoted_gold_is_found_whatever_its_spacing():
    quoted = [
        [["Divers  inspected\nthe cracked pier."], ["A pier has cracked.", "came to inspect"]]
    ]
    assert locate_gold(quoted, SENTENCES, "c") == [[[{1}], [{3}, {4}]]]


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ([[["Not there."]]], "holds the gold sentence"),
        ([["A pier"]], "list of items"),
        ([], "list"),
    ],
)
def test_bad_gold_is_named(gold, message):
    with pytest.raises(SumcompError, match=message):
        locate_gold(gold, SENTENCES, "c")


def test_derived_gold_has_one_alternative_a_document_and_skips_what_none_says():
    reference = "A river floods homes. Navy divers inspect a cracked stone pier. Taxes will rise."
    assert derive_gold(reference, SENTENCES) == [[[{0}], [{2}]], [[{1}], [{3}, {4}]]]


def test_rouge_stems_cuts_to_the_budget_and_pools_references():
    references = ["The rivers flooded the town badly", "A river floods"]
    # Words: 3 of 5 and 2 of 3. Pairs: 2 of 4 and 1 of 2. "town" is past the summary's budget.
    found = rouge("The river floods very often town", references, words=5)
    assert found == pytest.approx((100 * 5 / 8, 100 * 3 / 6))
