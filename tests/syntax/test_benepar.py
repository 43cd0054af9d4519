"""The real benepar library, with tiny models that are built and saved here in its format."""

import string

import pytest
from toy_corpus import QUICK, config, toy_pairs, write_pairs

import sumcomp
from sumcomp.errors import SumcompError
from sumcomp.evaluation.main import evaluate
from sumcomp.syntax.benepar import BeneparParser, _restore_special_tokens_method
from sumcomp.syntax.treebank import from_nltk
from sumcomp.training.main import train

benepar = pytest.importorskip("benepar", reason="needs the benepar extra")
pytestmark = pytest.mark.filterwarnings("ignore:.*arg_constraints")

LIMIT = 64  # word pieces
TREES = [
    "(TOP (S (NP (DT the) (NN cat)) (VP (VBD sat) (PP (IN on) (NP (NNS mats)))) (. .)))",
    "(TOP (S (NP (NNS dogs) (PRN (-LRB- -LRB-) (JJ old) (-RRB- -RRB-))) (VP (VBP bark))))",
]
CHARACTERS = string.ascii_lowercase + "._()"


def tiny_encoder(kind):
    import transformers

    if kind == "t5":
        pieces = ["<pad>", "</s>", "<unk>", "▁", *CHARACTERS, *(f"▁{c}" for c in CHARACTERS)]
        tokenizer = transformers.T5Tokenizer([(piece, -1.0) for piece in pieces], extra_ids=0)
        sizes = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2}
        shape = transformers.T5Config(vocab_size=len(pieces), dropout_rate=0.0, **sizes)
    else:
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *CHARACTERS]
        pieces += [f"##{c}" for c in CHARACTERS]
        tokenizer = transformers.BertTokenizer({piece: i for i, piece in enumerate(pieces)})
        sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": LIMIT}
        shape = transformers.BertConfig(
            vocab_size=len(pieces), num_hidden_layers=1, num_attention_heads=2, **sizes
        )
    tokenizer.model_max_length = LIMIT
    return tokenizer, transformers.AutoModel.from_config(shape)


def build_model(folder, kind):
    """Overfit benepar's own model on TREES, and save it as benepar's export script does."""
    from types import SimpleNamespace

    import nltk
    import torch
    from benepar import decode_chart, nkutil, parse_chart, ptb_unescape

    torch.manual_seed(0)
    tokenizer, encoder = tiny_encoder(kind)
    for part in (tokenizer, encoder):
        part.save_pretrained(folder)
    trees = [nltk.Tree.fromstring(text) for text in TREES]
    tags = sorted({tag for tree in trees for _, tag in tree.pos()})
    hparams = nkutil.HParams(
        use_chars_lstm=False, use_pretrained=True, pretrained_model=str(folder), use_encoder=True,
        d_model=32, num_layers=1, num_heads=2, d_kv=8, d_ff=16, encoder_max_len=24,
        morpho_emb_dropout=0.0, attention_dropout=0.0, relu_dropout=0.0, residual_dropout=0.0,
        d_label_hidden=32, d_tag_hidden=32, predict_tags=True, tag_loss_scale=5.0,
        force_root_constituent=True,
    )  # fmt: skip
    _restore_special_tokens_method()
    labels = decode_chart.ChartDecoder.build_vocab(trees)
    model = parse_chart.ChartParser({tag: i for i, tag in enumerate(tags)}, labels, None, hparams)
    examples = []
    for tree in trees:
        words = ptb_unescape.ptb_unescape(tree.leaves())
        spaces = ptb_unescape.guess_space_after(words)
        examples.append(SimpleNamespace(words=words, space_after=spaces, tree=tree, pos=tree.pos))
    ((_, batch),) = model.encode_and_collate_subbatches(examples, 1000)
    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(60):
        optimiser.zero_grad()
        model.compute_loss(batch).backward()
        optimiser.step()
    (folder / "model.safetensors").unlink()
    model.pretrained_model.config.benepar = model.config
    model.pretrained_model.config.save_pretrained(folder)
    torch.save(model.state_dict(), folder / "benepar_model.bin")
    return [from_nltk(tree) for tree in trees]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    root = tmp_path_factory.mktemp("nltk_data")
    gold = [build_model(root / "models" / f"tiny_{kind}", kind) for kind in ("t5", "bert")]
    return root / "models", gold[0]


@pytest.fixture(params=["t5", "bert"])
def parser(models, request):
    return BeneparParser(str(models[0] / f"tiny_{request.param}"))


def test_the_trees_are_the_ones_that_the_model_learnt(models, parser):
    for tree, gold in zip(parser.parse([g.words for g in models[1]]), models[1], strict=True):
        assert (tree.words, tree.tags, tree.brackets) == (gold.words, gold.tags, gold.brackets)


def test_long_sentences_and_blank_tokens_do_not_fail_the_batch(models, parser):
    usual = models[1][0]
    sentences = [
        ["a"] * 40,  # over the limit on words
        ["extraordinarily"] * 10,  # over the limit on pieces
        ["x" * 500],
        ["", "the", " ", "\u200b", "cat", "\u00ad", "\u0301"],
        [""],
        usual.words,
    ]
    trees = parser.parse(sentences)
    assert [tree.words for tree in trees] == sentences
    for tree in trees:
        assert (tree.starts[tree.root], tree.ends[tree.root]) == (0, len(tree.words))
        assert set(tree.tags) <= {tag for gold in models[1] for tag in gold.tags}
    assert trees[-1].brackets == usual.brackets


def test_a_model_is_found_by_name_and_its_t5_tokenizer_is_recognised(models, monkeypatch):
    monkeypatch.setattr("nltk.data.path", [str(models[0].parent)])
    assert BeneparParser("tiny_t5")._model.retokenizer.is_t5


def test_a_missing_or_damaged_model_gets_one_line(tmp_path, monkeypatch):
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    with pytest.raises(SumcompError, match=r"^[^\n]*benepar_en3 is neither.*benepar\.download.*$"):
        sumcomp.load(parser="benepar")
    with pytest.raises(SumcompError, match=r"^cannot load the benepar model [^\n]*$"):
        BeneparParser(str(tmp_path))


def test_training_evaluation_and_inference_use_benepars_trees(models, tmp_path):
    name = f"benepar:{models[0] / 'tiny_t5'}"
    data = ["data=pairs", f"data.path={write_pairs(tmp_path / 'pairs.jsonl', toy_pairs(40))}"]
    run = tmp_path / "run"
    train(config("train", *data, *QUICK, "model=maxent", f"parser={name}"), run)
    scoring = [*data, f"checkpoint={run}", "resamples=10", "guards=false", "length=reference"]
    scores = evaluate(config("evaluate", *scoring, f"parser={name}"), tmp_path / "scores")
    assert scores["token_f1"] > 0.8
    model, usual = sumcomp.load(run), models[1][1]
    assert model.compressor.parse([usual.words])[0].brackets == usual.brackets
    assert 0 < len(model.compress(toy_pairs(1)[0][0], words=7).text.split()) <= 7
