"""The commands and their options. `--help` needs nothing beyond this file."""

import argparse
from typing import NoReturn

from sumcomp import __version__
from sumcomp.options import METHODS

_EXAMPLES = """examples:
  sumcomp summarize articles/ --words 100
  sumcomp summarize articles/ --query "Who pays?" --format html > report.html
  sumcomp compress notes.md --ratio 0.6 --keep "Harbour Trust"
  sumcomp compress --batch jobs.jsonl --tokens 200 --tokenizer gpt2
"""
_PATHS = (
    "a file, a folder, or - for standard input: text, Markdown, HTML, PDF, DOCX, TREC SGML, CSV, "
    "JSON or JSONL, gzipped or not"
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"sumcomp: error: {message} (see {self.prog} --help)\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="sumcomp",
        description="Cut documents or sentences to a hard budget by deletion alone.\n"
        "Every word of the output is a slice of a source.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"sumcomp {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, purpose: str, paths: str) -> argparse.ArgumentParser:
        each = commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        each.add_argument("paths", nargs=paths, metavar="PATH", help=_PATHS)
        each.add_argument(
            "--text-column",
            "--column",
            metavar="NAME",
            help="the column of a CSV or JSON file that holds the text (default: text)",
        )
        return each

    summarize = command("summarize", "choose sentences across documents and cut them", "*")
    _add_job_options(summarize, "100 words")
    summarize.add_argument(
        "--method",
        choices=[*METHODS, "default"],
        metavar="NAME",
        help="joint chooses and cuts together (default); patterns is Hirao et al. 2003 as "
        "written; ngrams, tfidf and lead are its baselines",
    )
    summarize.add_argument(
        "--no-compress", dest="compress", action="store_false", help="keep sentences whole"
    )
    compress = command("compress", "shorten one text, keeping its order and structure", "?")
    _add_job_options(compress, "each sentence's most natural length")

    patterns = command("patterns", "list the word patterns that mark the documents out", "+")
    patterns.add_argument(
        "--top", type=_count, default=10, metavar="N", help="patterns of each length (default: 10)"
    )
    patterns.add_argument(
        "--max-length", type=_count, default=4, metavar="N", help="words in a pattern (default: 4)"
    )
    patterns.add_argument("--format", choices=["text", "json"], default="text")
    for each in (summarize, patterns):
        each.add_argument(
            "--background",
            "--index",
            metavar="DIR",
            help="compare with a corpus that `sumcomp index` has read, not with the shipped counts",
        )
    index = command("index", "build an exact background from your own corpus", "+")
    index.add_argument(
        "-o", "--output", "--out", required=True, metavar="DIR", help="where to save it"
    )
    command("read", "print the documents' text, which spans index, as JSON Lines", "+")
    return parser


def _add_job_options(parser: argparse.ArgumentParser, default_budget: str) -> None:
    group = parser.add_argument_group("budget", f"At most one. The default is {default_budget}.")
    budget = group.add_mutually_exclusive_group()
    budget.add_argument("--words", metavar="N", help="as wc -w counts them")
    budget.add_argument("--chars", metavar="N", help="characters; use this for Japanese")
    budget.add_argument("--ratio", metavar="R", help="a share of the input's words, up to 1")
    budget.add_argument("--sentences", metavar="N", help="sentences")
    budget.add_argument("--tokens", metavar="N", help="tokens of --tokenizer")
    group.add_argument(
        "--tokenizer", metavar="NAME", help="a Hugging Face name, a tiktoken encoding or a file"
    )
    add = parser.add_argument
    add("--query", metavar="TEXT", help="favour what answers this question")
    add("--keep", action="append", metavar="TEXT", help="a phrase that must stay; may be repeated")
    add(
        "--no-guards",
        dest="guards",
        action="store_false",
        help="allow cuts that drop a negation, a hedge, a condition or an attribution",
    )
    output = parser.add_argument_group("output").add_mutually_exclusive_group()
    output.add_argument(
        "--format",
        choices=["text", "json", "markdown", "html"],
        help="json gives offsets, markdown citations, and html a report (default: text)",
    )
    output.add_argument(
        "--show-cuts", action="store_true", help="print the sources with the deletions marked"
    )
    add("--batch", metavar="FILE", help="one job a line in, one JSON result a line out")
    add = parser.add_argument_group("model").add_argument
    add("--checkpoint", metavar="DIR", help="a training run's folder (default: the shipped model)")
    add("--parser", metavar="NAME", help="bundled (default), benepar, or benepar:NAME_OR_FOLDER")
    add("--device", metavar="NAME", help="cpu or cuda (default: cuda where it works)")


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number of at least 1, not {text!r}")
    return int(text)
