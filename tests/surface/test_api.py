import json
import pickle
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import tiktoken
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

import sumcomp
from sumcomp import BudgetError, Failure, SumcompError
from sumcomp.resources import CHECKPOINTS

SENTENCE = (
    "The bridge, which was built in 1887 and carries 9,000 vehicles a day, will not reopen "
    "until divers have inspected its foundations."
)


def spelled(text):
    return re.sub(r"\W", "", re.sub(r"\ban\b", "a", text.lower()))


def assert_traceable(result):
    for sentence in result.sentences:
        source = result.documents[sentence.document].text
        assert spelled(sentence.text) == spelled(" ".join(source[a:b] for a, b in sentence.spans))
    assert spelled(result.text) == spelled(" ".join(each.text for each in result.sentences))


@pytest.mark.parametrize(
    ("unit", "limit", "count"),
    [("words", 60, lambda text: len(text.split())), ("chars", 400, len)],
)
def test_a_budget_is_hard_and_well_used(model, articles, unit, limit, count):
    budget = {unit: limit}
    for result in (model.summarize(articles, **budget), model.compress(articles[1], **budget)):
        assert 0.85 * limit <= count(result.text) <= limit
        assert_traceable(result)


def test_default_budgets(articles):
    assert 85 <= len(sumcomp.summarize([each.text for each in articles]).text.split()) <= 100
    assert 0 < len(sumcomp.compress(SENTENCE).text) < len(SENTENCE)


def test_sentences_as_a_budget(model, articles):
    assert len(model.summarize(articles, sentences=3).sentences) == 3
    assert len(model.compress(articles[0], sentences=2).sentences) == 2
    assert (
        model.summarize(["It rained. The river rose."], sentences=9).text
        == "It rained. The river rose."
    )


def test_a_ratio_of_one_returns_the_input(model, examples):
    text = (examples / "guide.md").read_text("utf-8").strip()
    assert model.compress(text, ratio=1).text == text


def test_markdown_keeps_its_structure(model, examples):
    text = (examples / "guide.md").read_text("utf-8")
    output = model.compress(text, ratio=0.75).text
    assert len(output.split()) <= 0.75 * len(text.split())
    markers = re.compile(r"^(?:#+ .*|\d\. |> |```.*|archive restore .*|\|.*)", re.MULTILINE)
    assert markers.findall(output) == markers.findall(text)


def test_tokenised_text_stays_tokenised(model):
    source = "on monday , the mayor did n't open the new bridge , which cost a fortune ."
    words = model.compress(source, words=9).text.split()
    remaining = iter(source.split())
    assert "n't" in words and all(word in remaining for word in words)


def test_the_error_gives_the_smallest_budget_that_works(model):
    with pytest.raises(BudgetError) as caught:
        model.compress(SENTENCE, words=2)
    assert "not" in model.compress(SENTENCE, words=caught.value.smallest).text.split()
    with pytest.raises(BudgetError):
        model.compress(SENTENCE, words=caught.value.smallest - 1)


def test_keep_and_query(model, articles):
    assert "built in 1887" in model.compress(SENTENCE, ratio=0.8, keep="built in 1887").text
    assert "St. Anne's" in model.summarize(articles, words=40, keep=["St. Anne's"]).text
    assert "£500" in model.summarize(articles, words=25, query="How big is the payment?").text
    assert "is not in the input" in model.compress(SENTENCE, keep="tunnel").notices[0]


def test_odd_inputs(model, articles):
    assert model.compress("").text == model.summarize([]).text == ""
    assert model.compress("Hello").text == model.summarize("Hello").text == "Hello"
    line = "The ferry leaves the east bank at noon."
    assert model.summarize("\n".join([line] * 1000)).text == line
    padded = ["", articles[0].text, " \n", articles[1].text]
    assert model.summarize(padded).text == model.summarize(padded[1::2]).text


def test_a_long_run_without_punctuation(model, articles):
    words = re.findall(r"[a-z]+", " ".join(each.text for each in articles).lower())
    run = " ".join((words * 4)[:2000])
    assert 850 <= len(model.compress(run, ratio=0.5).text.split()) <= 1000
    assert 85 <= len(model.summarize(run).text.split()) <= 100


def test_japanese_is_extracted_with_no_spaces_added(model, examples):
    documents = sumcomp.read_documents(examples / "flood-ja")
    for result in (model.summarize(documents, chars=120), model.compress(documents[0], chars=120)):
        assert 60 < len(result.text) <= 120 and " " not in result.text
        assert all(each.spans == [each.source_span] for each in result.sentences)
        assert "not compressed" in result.notices[0]
    assert len(model.compress(documents[0], ratio=0.5).text) <= len(documents[0].text) / 2
    result = model.summarize(documents, words=30)
    assert 0 < len(result.text) <= 90 and "--chars" in result.notices[-1]


def test_other_languages_never_reach_the_parser(monkeypatch):
    model = sumcomp.load(device="cpu")
    monkeypatch.setattr(type(model.compressor.parser), "_engine", property(pytest.fail))
    first = "Der Bürgermeister hat am Montag die neue Brücke über den Fluss eröffnet."
    text = (
        f"{first} Die Brücke ist nicht für Autos gedacht, sondern nur für Fußgänger und Radfahrer."
    )
    for result in (model.summarize(text, words=12), model.compress(text, words=12)):
        assert result.text == first and "only English" in result.notices[0]


@pytest.fixture(scope="module")
def bpe(articles):
    """It truncates, pads and adds a special token, none of which a budget may count on."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    trainer = trainers.BpeTrainer(vocab_size=400, special_tokens=["<s>"], show_progress=False)
    tokenizer.train_from_iterator([each.text for each in articles], trainer)
    plain = Tokenizer.from_str(tokenizer.to_str())
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
    tokenizer.enable_truncation(16)
    tokenizer.enable_padding(length=16)
    return tokenizer, lambda text: len(plain.encode(text))


@pytest.mark.parametrize("kind", ["object", "file", "transformers", "tiktoken", "function"])
def test_a_budget_in_tokens(kind, model, articles, bpe, tmp_path, monkeypatch):
    tokenizer, count = bpe
    if kind == "file":
        tokenizer.save(str(tmp_path / "tokenizer.json"))
        tokenizer = str(tmp_path)
    elif kind == "transformers":
        from transformers import PreTrainedTokenizerFast

        tokenizer = PreTrainedTokenizerFast(tokenizer_object=tokenizer)
    elif kind == "tiktoken":
        ranks = {bytes([n]): n for n in range(256)} | {b"th": 256, b"the": 257, b" the": 258}
        encoding = tiktoken.Encoding(
            "toy", pat_str=r" ?\S+|\s+", mergeable_ranks=ranks, special_tokens={}
        )
        monkeypatch.setitem(tiktoken.registry.ENCODINGS, "o200k_base", encoding)
        tokenizer, count = "o200k_base", lambda text: len(encoding.encode(text))
    elif kind == "function":
        tokenizer = count
    for call, source in ((model.summarize, articles), (model.compress, articles[0])):
        assert 170 <= count(call(source, tokens=200, tokenizer=tokenizer).text) <= 200


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"words": 0}, "at least 1"),
        ({"words": 2.5}, "whole number"),
        ({"ratio": 50}, "at most 1"),
        ({"ratio": float("nan")}, "at most 1"),
        ({"words": 5, "ratio": 0.5}, "one budget"),
        ({"tokens": 5}, "needs a tokenizer"),
        ({"tokens": 5, "tokenizer": "missing/tokenizer.json"}, "cannot load the tokenizer"),
        ({"method": "magic"}, "no method"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(SumcompError, match=message):
        sumcomp.summarize([SENTENCE], **options)


def test_a_misspelt_option_is_not_ignored():
    with pytest.raises(TypeError, match="no option 'word'"):
        sumcomp.compress(SENTENCE, word=5)


def test_every_length_and_the_n_best(model):
    lengths = [len(each.text.split()) for each in model.cuts(SENTENCE)]
    assert lengths == sorted(set(lengths)) and len(lengths) >= 5
    assert model.cuts(SENTENCE)[-1].text == SENTENCE
    best = model.best(SENTENCE, 4, words=16, guards=False)
    scores = [each.sentences[0].score for each in best]
    assert len({each.text for each in best}) == 4 and scores == sorted(scores, reverse=True)
    assert all(len(each.text.split()) <= 16 for each in best)
    assert scores[0] == pytest.approx(
        max(c.sentences[0].score for c in model.cuts(SENTENCE, words=16, guards=False))
    )


def test_a_job_does_not_depend_on_its_neighbours_or_threads(model, articles):
    texts = [paragraph for each in articles for paragraph in each.text.strip().split("\n\n")]
    texts = [text for text in texts if len(text.split()) > 25]
    together = model.compress_batch(texts, ratio=0.8)
    with ThreadPoolExecutor(2) as pool:
        alone = list(pool.map(lambda text: model.compress(text, ratio=0.8), texts))
    assert [(r.text, [s.score for s in r.sentences]) for r in together] == [
        (r.text, [s.score for s in r.sentences]) for r in alone
    ]


def test_a_stream_reads_only_so_far_ahead(model):
    jobs = iter(["Hello", {"id": "bad"}] * 5000)
    outcomes = model.stream("compress", jobs, words=5)
    assert next(outcomes).text == "Hello"
    assert isinstance(next(outcomes), Failure)
    assert len(list(jobs)) > 9000


def test_a_crash_in_one_job_spares_its_neighbours(model):
    def count(text):
        return 1 // ("Crash" not in text) * len(text.split())

    jobs = [SENTENCE, "Crash now.", SENTENCE]
    first, second, third = model.stream("compress", jobs, tokens=18, tokenizer=count)
    assert first.text == third.text != "" and "ZeroDivisionError" in str(second.error)


def test_summarize_batch(model, articles):
    first, second = model.summarize_batch(
        [articles, {"id": "b", "documents": articles, "words": 30}]
    )
    assert first.text == model.summarize(articles).text
    assert second.id == "b" and len(second.text.split()) <= 30
    assert json.loads(json.dumps(second.to_dict()))["sentences"][0]["spans"]


def test_a_model_pickles_small(model):
    data = pickle.dumps(model)
    assert len(data) < 500
    assert pickle.loads(data).compress(SENTENCE).text == model.compress(SENTENCE).text


def test_a_damaged_checkpoint_fails_on_loading(tmp_path):
    shutil.copytree(CHECKPOINTS / "default", tmp_path / "run")
    weights = tmp_path / "run" / "rewrites.safetensors"
    weights.write_bytes(weights.read_bytes()[:1000])
    with pytest.raises(SumcompError, match="damaged"):
        sumcomp.load(tmp_path / "run")
