import random

import pytest
import sacrebleu
from rouge_score.rouge_scorer import RougeScorer

from sumcomp.evaluation.compression import read_outputs
from sumcomp.evaluation.metrics import Scored, bigram_f1, compression_ratio, token_f1
from sumcomp.training.pairs import Pair, read_pairs


def sentence(generator):
    return " ".join(
        generator.choices(["The", "the", "cat", "sat", "on"], k=generator.randint(1, 14))
    )


def test_f1_agrees_with_rouge_on_text_without_punctuation():
    generator, rouge = random.Random(0), RougeScorer(["rouge1", "rouge2"])
    for _ in range(200):
        output, reference = sentence(generator), sentence(generator)
        theirs = rouge.score(reference, output)
        assert token_f1(output, [reference]) == pytest.approx(theirs["rouge1"].fmeasure)
        assert bigram_f1(output, [reference]) == pytest.approx(theirs["rouge2"].fmeasure)


def test_punctuation_counts_and_references_are_averaged():
    assert token_f1("It rains.", ["it rains .", "it pours"]) == pytest.approx((1 + 0.4) / 2)
    assert token_f1("", ["it rains"]) == 0
    assert compression_ratio("It rains.", "It rains, they say.") == 0.5


def test_bleu_is_sacrebleus_corpus_score_with_any_number_of_references():
    generator = random.Random(1)
    outputs = [sentence(generator) + "." for _ in range(60)]
    first = [sentence(generator) + " ." for _ in outputs]
    second = [sentence(generator) if place % 3 else None for place in range(60)]
    pairs = [Pair("", "x", list(filter(None, both))) for both in zip(first, second, strict=True)]
    expected = sacrebleu.corpus_bleu(outputs, [first, second], "none", lowercase=True).score
    assert expected > 0
    assert Scored(outputs, pairs).values()["bleu"] == pytest.approx(expected / 100)


@pytest.mark.parametrize(("peer", "published"), [("slahan", 0.844), ("bert_tagger", 0.859)])
def test_released_outputs_get_their_known_scores(data_root, peer, published):
    folder = data_root / "compression" / "google"
    pairs = read_pairs(folder / "test.jsonl")
    outputs = read_outputs(str(folder / f"peer_{peer}.jsonl"), pairs)
    assert Scored(outputs, pairs).values()["token_f1"] == pytest.approx(published, abs=0.0005)
