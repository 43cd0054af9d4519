import csv
import gzip
import io
import json
import textwrap
import unicodedata

import pytest

import sumcomp
from sumcomp import SumcompError, read_documents
from sumcomp.text import decoding, documents
from sumcomp.text.documents import iso_date
from sumcomp.text.tables import read_json, read_table


def summary_of(path, **options):
    return sumcomp.summarize(read_documents(path), compress=False, **options).text


def wrapped(text, width):
    blocks = (textwrap.fill(line, width, break_on_hyphens=False) for line in text.split("\n"))
    return "\n".join(blocks)


SAVED = {
    "crlf.txt": lambda text: text.replace("\n", "\r\n").encode(),
    "cr.txt": lambda text: text.replace("\n", "\r").encode(),
    "bom.txt": lambda text: text.encode("utf-8-sig"),
    "utf16.txt": lambda text: text.encode("utf-16"),
    "utf16be.txt": lambda text: text.encode("utf-16-be"),
    "windows.txt": lambda text: text.encode("cp1252"),
    "wrapped60.txt": lambda text: wrapped(text, 60).encode(),
    "wrapped79.txt": lambda text: wrapped(text, 79).encode(),
    "UPPER.TXT.GZ": lambda text: gzip.compress(text.encode()),
    "nbsp.txt": lambda text: text.replace(" the ", "\u00a0the\u00a0").encode(),
    "decomposed.txt": lambda text: unicodedata.normalize("NFD", text).encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_however_a_file_is_saved_the_summary_is_the_same(name, articles, tmp_path):
    text = articles[0].text.replace("Wend", "Wénd").replace("'", "’")
    (tmp_path / name).write_bytes(SAVED[name](text))
    expected = sumcomp.summarize(text, words=90, compress=False).text
    assert "Wénd" in expected
    assert summary_of(tmp_path / name, words=90) == expected


def test_shift_jis(examples, tmp_path):
    original = examples / "flood-ja" / "1.txt"
    (tmp_path / "a.txt").write_bytes(original.read_text("utf-8").encode("cp932"))
    assert summary_of(tmp_path / "a.txt", chars=80) == summary_of(original, chars=80) != ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_lines_stream_across_chunks(encoding, tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "_CHUNK_BYTES", 101)
    lines = ["plain words come first"] * 20 + ["The café didn’t open in São Paulo."] * 20
    (tmp_path / "a").write_bytes("\r\n".join(lines).encode(encoding))
    assert list(decoding.read_lines(tmp_path / "a")) == lines


ROWS = [["id", "text"], ["a", 'One, two; "three".'], ["b", "Two\nlines."]]


def table(rows, **options):
    csv.writer(out := io.StringIO(), **options).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", table(ROWS)),
        ("a.CSV", table(ROWS, delimiter=";")),
        ("a.tsv", table(ROWS, delimiter="\t")),
        ("a.csv", "sep=;\n" + table([[" ID", "Text "], [], *ROWS[1:], ["", ""]], delimiter=";")),
        ("a.csv", table([["Export of Monday"], [], *ROWS], quoting=csv.QUOTE_ALL)),
        (
            "a.json",
            json.dumps([dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]], indent=2),
        ),
        ("a.jsonl", "\n\n".join(json.dumps({"id": key, "text": text}) for key, text in ROWS[1:])),
        (
            "a.json",
            json.dumps({"documents": [{"id": key, "text": text} for key, text in ROWS[1:]]}),
        ),
    ],
)
def test_tables(name, content, tmp_path):
    (tmp_path / name).write_bytes(content.encode())
    found = [[each.id.split("#")[1], each.text] for each in read_documents(tmp_path / name)]
    assert found == ROWS[1:]


def test_the_text_column_is_chosen_by_name(tmp_path):
    (tmp_path / "a.csv").write_text("Body,stars\nGood food.,5\n")
    assert [each.text for each in read_documents(tmp_path / "a.csv", "body")] == ["Good food."]
    with pytest.raises(SumcompError, match="no column named 'text'; it has 'Body', 'stars'"):
        read_documents(tmp_path / "a.csv")


def test_bare_quotes_in_tab_separated_text_are_text(tmp_path):
    rows = [['" Go , " he said .', '" Go'], ["a b", "a"]]
    (tmp_path / "a.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    assert [row.cells for row in read_table(tmp_path / "a.tsv")] == rows


def test_objects_may_follow_one_another(tmp_path):
    objects = [{"a": {"b": [n, "}"]}} for n in range(3)]
    (tmp_path / "a.json").write_text("\n\n".join(json.dumps(each, indent=2) for each in objects))
    assert [record.fields for record in read_json(tmp_path / "a.json")] == objects


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", b'{"text": "a"}\n{"text": }\n', "line 2, is not valid JSON"),
        ("a.csv", b"id,text\n1,a\n2,b\n3,one, two\n", "line 4, has more cells"),
        ("a.csv", b'id,text\n1,a\n2,"never closed\n3,b\n', "line 3, is badly quoted"),
        ("a.txt.gz", gzip.compress(b"words " * 99)[:-9], "cannot read"),
        ("a.txt", bytes(range(256)), "is not text"),
        ("a.docx", b"not a zip file", "not a readable DOCX"),
        ("a.pdf", b"%PDF-1.4 and no more", "not a readable PDF"),
    ],
)
def test_a_damaged_file_is_named(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SumcompError, match=message):
        read_documents(tmp_path / name)


def test_a_folder_is_read_in_natural_order_and_binaries_are_skipped(tmp_path, caplog):
    (tmp_path / "sub").mkdir()
    for name in ["10.txt", "2.txt", "sub/1.md", ".hidden"]:
        (tmp_path / name).write_text(name)
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    assert [each.text for each in read_documents(tmp_path)] == ["2.txt", "10.txt", "sub/1.md"]
    assert "photo.png is not text" in caplog.text


def test_limits_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_FILE_BYTES", 1000)
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"word " * 1000))
    with pytest.raises(SumcompError, match="limit of 1,000 bytes"):
        read_documents(tmp_path / "a.gz")
    with pytest.raises(SumcompError, match="limit of 20,000,000 characters"):
        sumcomp.compress("a" * 20_000_001)
    monkeypatch.setattr(documents, "MAX_DOCUMENTS", 10)
    with pytest.raises(SumcompError, match="limit of 10 documents"):
        sumcomp.summarize(iter(lambda: "An endless feed.", None))


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("2024-01-02", "2024-01-02"),
        ("2024/01/02", "2024-01-02"),
        ("2 Jan 2024", "2024-01-02"),
        ("31.01.2024", "2024-01-31"),
        ("01/02/2024", None),
        ("45293", None),
    ],
)
def test_dates_are_never_guessed(written, date, caplog):
    assert iso_date(written, "a") == date
    assert ("YYYY-MM-DD" in caplog.text) == (date is None)
