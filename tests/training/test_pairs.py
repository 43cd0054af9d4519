import csv
import gzip
import io
import json

import pytest

from sumcomp.errors import SumcompError
from sumcomp.training.pairs import Pair, read_pairs

PAIRS = [
    ("the café , which opened in may , is already full .", "the café is full ."),
    ('" it costs < 5 % more , " the vendor said .', "it costs < 5 % more ."),
    ("the printer does n't jam ; it merely pauses & waits .", "the printer does n't jam ."),
]


def table(rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def published(source, short):
    graph = {"node": [{"form": "ROOT"}], "sentence": source}
    row = {
        "graph": graph,
        "compression": {"text": "x"},
        "compression_untransformed": {"text": short},
    }
    return json.dumps(row, indent=2, ensure_ascii=False)


LAYOUTS = {
    "pairs.jsonl": "".join(
        json.dumps({"source": a, "compressions": [b]}, ensure_ascii=False) + "\n\n"
        for a, b in PAIRS
    ),
    "other_keys.txt": "".join(json.dumps({"original": a, "target": b}) + "\n" for a, b in PAIRS),
    "array.json": json.dumps([{"source": a, "compression": b} for a, b in PAIRS], indent=1),
    "comp-data.json": "\n\n".join(published(*pair) for pair in PAIRS),
    "bare.tsv": "".join(f"{a}\t{b}\n" for a, b in PAIRS),
    "tabs.txt": "".join(f"{a}\t{b}\n" for a, b in PAIRS),
    "ids.tsv": "".join(f"p{i}\t{a}\t{b}\n" for i, (a, b) in enumerate(PAIRS)),
    "excel.TSV": table([("Source", "Compression"), *PAIRS], "\t"),
    "reordered.csv": table([("short", "note", "long"), *((b, "ok", a) for a, b in PAIRS)], ","),
    "titled.csv": table([("My pairs", ""), ("", ""), ("source", "target"), *PAIRS, ("", "")], ";"),
    "own_heading.tsv": table([("Edits",), ("Before", "After edit"), *PAIRS], "\t"),
    "alternating.txt": "".join(f"{a}\n{b}\n\n" for a, b in PAIRS),
    "tagged": "".join(
        f"<original id=A.{i}>{a}</original>\n<compressed id=A.{i}>{b}</compressed>\n"
        for i, (a, b) in enumerate(PAIRS)
    ),
    "unclosed.sgml": "".join(f"<original id={i}>{a}\n" for i, (a, _) in enumerate(PAIRS))
    + "".join(f"<compressed id={i}> {b}\n" for i, (_, b) in enumerate(PAIRS)),
}


def texts(pairs):
    return [(pair.source, *pair.compressions) for pair in pairs]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_pairs(tmp_path, name, encoding):
    (tmp_path / name).write_text(
        LAYOUTS[name], encoding, newline=None if encoding == "utf-8" else "\r\n"
    )
    assert texts(read_pairs(tmp_path / name)) == PAIRS


def test_googles_published_file_is_read_gzipped_and_tokenised(tmp_path):
    rows = [
        published(f"Rain didn't stop play on day {n}, umpires said.", "Rain didn't stop play.")
        for n in range(5)
    ]
    path = tmp_path / "comp-data.eval.json.gz"
    path.write_bytes(gzip.compress("\n\n".join(rows).encode()))
    pairs = read_pairs(path, limit=2, skip=1)
    assert [pair.words[7] for pair in pairs] == ["1", "2"]
    assert pairs[0].references == [["Rain", "did", "n't", "stop", "play", "."]]
    assert pairs[0].deletions == [(0, 1, 2, 3, 4, 11)]


def test_parallel_files_are_found_in_a_folder_or_given_in_either_order(tmp_path):
    (tmp_path / "README").write_text("Notes on the corpus.\n")
    for name, column in (("a.txt", 1), ("b.txt", 0)):
        (tmp_path / name).write_text("".join(pair[column] + "\n" for pair in PAIRS), "utf-8")
    files = [tmp_path / "a.txt", tmp_path / "b.txt"]
    assert [texts(read_pairs(paths)) for paths in (tmp_path, files, files[::-1])] == [PAIRS] * 3
    files[0].write_text("only one line .\n")
    with pytest.raises(SumcompError, match="b.txt has 3 lines .*a.txt has 1"):
        read_pairs(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "a b c .\ta b .\ta c .\n",
        "source\treference 1\treference 2\na b c .\ta b .\ta c .\n",
        "<original id=1>a b c .\n<compressed id=1>a b .\n<compressed id=1>a c .\n",
    ],
)
def test_several_references(tmp_path, text):
    (tmp_path / "pairs").write_text(text)
    assert texts(read_pairs(tmp_path / "pairs")) == [("a b c .", "a b .", "a c .")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no pairs"),
        ("one .\ntwo .\nthree .\n", "odd number"),
        ('{"source": "a b", "compressions": ["a"]}\n{"source": "a b"}\n', "line 2, needs"),
        ('{"source": 3, "compressions": ["a"]}\n', "line 1, needs"),
        ('{"source": " ", "compressions": ["a"]}\n', "empty source"),
        ('{"source": "a b" "compressions": ["a"]}\n', "not valid JSON"),
        ("<original id=1>a b\n<compressed id=2>a\n", "no <original>"),
        ("<original id=1>a b\n<original id=2>a b\n<compressed id=2>a\n", "id=1>, needs"),
        ("it rains now .\tit rains .\tchecked\n", "column 3 .* holds no compressions"),
        ("id\tsource\n1\tit rains .\n", "must name a source and a compression"),
        ("word " * 5000 + "\tword\n", "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "pairs").write_text(text)
    with pytest.raises(SumcompError, match=message):
        read_pairs(tmp_path / "pairs")


@pytest.mark.parametrize(
    ("compression", "deletions"),
    [
        ("We bought a car", [(1, 2, 3, 5)]),
        ("we bought an old car .", [(1, 2, 3, 4, 5)]),
        ("we purchased a car", []),
        ("car we bought", []),
        ("", []),
    ],
)
def test_only_deletions_are_aligned(compression, deletions):
    assert Pair("1", "so we bought an old car today", [compression]).deletions == deletions


def test_a_keep_mask_settles_repeated_words():
    assert Pair("1", "no no no", ["no"], keep="010").deletions == [(1,)]
