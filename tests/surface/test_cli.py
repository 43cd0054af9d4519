import io
import json
import os
import signal
import subprocess
import sys

import pytest

from sumcomp import __version__
from sumcomp.cli.main import main

COMMAND = [sys.executable, "-m", "sumcomp"]
SOURCE = "The mayor opened the café on Monday morning, after a long and costly delay."


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs a command in an empty folder, and returns its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_summarize_prints_only_the_summary(run, examples, model, articles, tmp_path):
    expected = model.summarize(articles, words=50).text + "\n"
    assert run("summarize", examples / "flood", "--words", 50) == (0, expected, "")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("method", ["joint", "patterns", "ngrams", "tfidf", "lead"])
def test_json_spans_index_the_files(run, examples, method):
    options = ["--format", "json", "--no-compress", "--method", method]
    sentences = json.loads(run("summarize", examples / "flood", *options)[1])["sentences"]
    assert sentences
    for sentence in sentences:
        ((start, end),) = sentence["spans"]
        with open(sentence["document"], encoding="utf-8") as file:
            assert file.read()[start:end] == sentence["text"].strip('"')


def test_compress_reads_standard_input(run):
    status, out, _ = run("compress", "--words", 7, "--keep", "Monday", stdin=SOURCE)
    assert status == 0 and "Monday" in out and len(out.split()) <= 7
    marked = run("compress", "-", "--words", 7, "--show-cuts", stdin=SOURCE)[1]
    assert "[-" in marked and marked.replace("[-", "").replace("-]", "") == SOURCE + "\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compress"], "holds no text"),
        (["summarize", "."], "holds no text"),
        (["summarize", "missing.txt"], "cannot read missing.txt"),
        (["compress", "--words", "ten"], "whole number"),
        (["compress", "--words", "5", "--ratio", "0.5"], "not allowed with"),
        (["compress", "--checkpoint", "missing"], "is not a folder"),
        (["compress", "--device", "abacus"], "abacus"),
        (["compress", "--batch", "-", "--format", "html"], "--batch prints JSON"),
        (["summarize", "--background", "."], "sumcomp index"),
    ],
)
def test_bad_input_gets_one_line(run, arguments, message):
    status, out, err = run(*arguments)
    assert status and not out and message in err and err.count("\n") == 1


def test_a_failed_job_leaves_the_others_alone(run):
    jobs = [
        json.dumps({"id": 7, "source": SOURCE, "unknown": [1], "tokens": ["a"]}),
        "",
        "{not json",
        json.dumps({"id": "tight", "source": "He did not go.", "words": 1}),
        json.dumps({"id": "own", "source": SOURCE, "ratio": 1}),
        json.dumps({"source": 5}),
    ]
    status, out, err = run("compress", "--batch", "-", "--words", 7, stdin="\n".join(jobs))
    rows = [json.loads(line) for line in out.splitlines()]
    assert (status, [row["id"] for row in rows]) == (1, [7, 3, "tight", "own", 6])
    assert ["error" in row for row in rows] == [False, True, True, False, True]
    assert len(rows[0]["text"].split()) <= 7 and rows[3]["text"] == SOURCE
    assert "smallest budget" in rows[2]["error"] and "3 of 5 jobs failed" in err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_batch_files_as_people_save_them(run, tmp_path, encoding):
    line = json.dumps({"id": "a", "source": SOURCE, "words": 7}, ensure_ascii=False)
    expected = run("compress", "--batch", "-", stdin=line)
    (tmp_path / "a.JSONL").write_bytes(f"\r\n{line}\r\n\r\n".encode(encoding))
    (tmp_path / "a.csv").write_bytes(f"ID;Source;Words\r\n;;\r\na;{SOURCE};7\r\n".encode(encoding))
    assert "café" in expected[1]
    assert run("compress", "--batch", "a.JSONL") == run("compress", "--batch", "a.csv") == expected


def test_index_and_patterns(run, examples):
    listed = run("patterns", examples / "flood", "--format", "json")[1].splitlines()
    assert ["Alder", "Bridge"] in [json.loads(line)["words"] for line in listed]
    assert run("index", examples / "guide.md", "--output", "own")[0] == 0
    own = run("patterns", examples / "flood", "--format", "json", "--background", "own")[1]
    assert own and own.splitlines() != listed
    assert run("summarize", examples / "flood", "--background", "own")[0] == 0


def test_read_prints_what_spans_index(run):
    assert json.loads(run("read", "-", stdin="a\r\nb")[1]) == {"id": "stdin", "text": "a\nb"}


def test_version(run):
    assert run("--version") == (0, f"sumcomp {__version__}\n", "")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "torch"}),
        (["compress", "--device", "cpu"], {"torch", "nltk", "hydra", "scipy", "jinja2"}),
        (["summarize", "--no-compress"], {"torch", "nltk", "hydra", "onnxruntime", "numba"}),
    ],
)
def test_a_command_imports_only_what_it_needs(arguments, unwanted):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments]
    done = subprocess.run(command, input=SOURCE.encode(), capture_output=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "argparse" in imported and not imported & unwanted


def test_the_hash_seed_thread_count_and_locale_change_nothing(examples):
    def output(**variables):
        command = [*COMMAND, "summarize", examples / "flood", "--format", "json", "--query", "cost"]
        return subprocess.check_output(command, env=os.environ | variables)

    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert output(PYTHONHASHSEED="1", OMP_NUM_THREADS="1", **ascii_locale) == output(
        PYTHONHASHSEED="2", OMP_NUM_THREADS="4"
    )


@pytest.mark.parametrize(("ending", "status"), [("interrupt", 130), ("closed pipe", 141)])
def test_a_batch_answers_each_line_at_once_and_ends_quietly(ending, status):
    job = json.dumps({"source": "Hello"}).encode() + b"\n"
    with subprocess.Popen(
        [*COMMAND, "compress", "--batch", "-", "--words", "5"],
        bufsize=0,
        **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI may ignore it
    ) as process:
        process.stdin.write(job)
        assert json.loads(process.stdout.readline())["text"] == "Hello"
        if ending == "interrupt":
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
            process.stdin.write(job)
        assert (process.wait(60), process.stderr.read()) == (status, b"")
