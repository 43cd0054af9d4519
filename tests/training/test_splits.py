import logging

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toy_corpus import config, toy_pairs, write_pairs

from sumcomp.errors import SumcompError
from sumcomp.training.pairs import Pair
from sumcomp.training.splits import load_splits, split_pairs


def parts(*overrides):
    splits = load_splits(config("train", *overrides).data)
    return [[pair.source for pair in part] for part in vars(splits).values()]


def test_ziff_davis_gets_the_papers_seeded_split(tmp_path, caplog):
    path = write_pairs(tmp_path / "zd.jsonl", pairs := toy_pairs(1086))
    with caplog.at_level(logging.INFO):
        first = parts("data=ziff_davis", f"data.path={path}")
    assert "527 / 263 / 264 pairs for train / dev / test, 32 set aside" in caplog.text
    assert sorted(sum(first, [])) == sorted(source for source, _ in pairs)
    assert first == parts("data=ziff_davis", f"data.path={path}")
    assert first != parts("data=ziff_davis", f"data.path={path}", "data.seed=1")


def test_a_smaller_corpus_is_split_in_proportion_with_a_warning(tmp_path, caplog):
    path = write_pairs(tmp_path / "zd.jsonl", toy_pairs(100))
    assert list(map(len, parts("data=ziff_davis", f"data.path={path}"))) == [50, 25, 25, 0]
    assert "fewer than 1054" in caplog.text


@pytest.mark.parametrize("overrides", [[], ["data.path=absent.txt"]])
def test_without_the_corpus_the_error_says_where_it_comes_from(overrides):
    with pytest.raises(SumcompError, match="Linguistic Data Consortium"):
        parts("data=ziff_davis", *overrides)


def test_the_users_own_split_files_are_kept(tmp_path):
    pairs = toy_pairs(12)
    own = {"train": pairs[:6], "dev": pairs[6:8], "test": pairs[8:]}
    for name, part in own.items():
        for suffix, column in (("src", 0), ("tgt", 1)):
            (tmp_path / f"{name}.{suffix}").write_text("".join(p[column] + "\n" for p in part))
    expected = [[source for source, _ in part] for part in own.values()] + [[]]
    assert parts("data=ziff_davis", f"data.path={tmp_path}") == expected
    files = [f"data.{name}=[{tmp_path}/{name}.src,{tmp_path}/{name}.tgt]" for name in own]
    assert parts("data=ziff_davis", *files) == expected


def test_several_training_files_with_row_limits_and_a_held_out_dev(tmp_path):
    pairs = toy_pairs(40)
    one, two = (write_pairs(tmp_path / f"{i}.jsonl", pairs[i : i + 20]) for i in (0, 20))
    train, dev, test, _ = parts("data=pairs", f"data.train=[{one},{{path:{two},skip:5,limit:10}}]")
    assert (len(train), len(dev), test) == (27, 3, [])
    assert set(train + dev) == {source for source, _ in pairs[:20] + pairs[25:35]}


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.integers(0, 30), min_size=1, max_size=120),
    st.sampled_from([[0.8, 0.1, 0.1], [20, 10, 10]]),
    st.integers(0, 9),
)
def test_no_pair_is_lost_and_no_document_spans_two_splits(docs, sizes, seed):
    pairs = [Pair(str(i), f"word {i}", ["word"], doc=str(doc)) for i, doc in enumerate(docs)]
    splits = split_pairs(pairs, sizes, seed)
    assert sorted(int(pair.id) for pair in splits.part("all")) == list(range(len(docs)))
    used = [{pair.doc for pair in part} for part in (splits.train, splits.dev, splits.test)]
    assert sum(map(len, used)) == len(set().union(*used))


def test_written_is_split_by_document(data_root):
    splits = load_splits(config("train", "data=written", f"data_root={data_root}").data)
    assert list(map(len, vars(splits).values())) == [527, 263, 264, 575]
    assert not {pair.doc for pair in splits.train} & {pair.doc for pair in splits.test}
