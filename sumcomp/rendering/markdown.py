"""A result as Markdown, with a numbered citation for each sentence."""

import re

from sumcomp.rendering.result import Result, ResultSentence

_SPECIAL = re.compile(r"[\\`*\[\]<>|~$]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_BLOCK_START = re.compile(r"^(\d*)((?<=\d)[.)](?=\s|$)|(?<!\d)[#+=-])")
_BACKTICKS = re.compile(r"`+")


def escaped(text: str) -> str:
    """One line that Markdown shows as it is."""
    return _BLOCK_START.sub(r"\1\\\2", _SPECIAL.sub(r"\\\g<0>", " ".join(text.split())))


def cited(result: Result) -> str:
    body, notes = [], []
    for number, sentence in enumerate(result.sentences, 1):
        before, after = sentence.surround
        if sentence.kind == "verbatim":
            body += ["\n\n", _code_block(sentence.text), f"\n\n[{number}]"]
        else:
            if number > 1 and result.sentences[number - 2].kind == "verbatim":
                before = "\n\n" + before.lstrip()
            body.append(f"{before}{escaped(sentence.text)} [{number}]{after}")
        notes.append(f"{number}. {_citation(result, sentence)}")
    return (
        "\n\n".join(["".join(body).strip("\n"), "**Sources**", "\n".join(notes)]) if notes else ""
    )


def _code_block(text: str) -> str:
    lines = text.split("\n")
    if len(lines) > 2 and lines[0].startswith("```") and lines[-1].strip().startswith("```"):
        text = "\n".join(lines[1:-1])
    fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(text))])
    return f"{fence}\n{text}\n{fence}"


def _citation(result: Result, sentence: ResultSentence) -> str:
    document = result.documents[sentence.document]
    name = f"{document.title} ({document.id})" if document.title else document.id
    spans = ", ".join(f"{start}–{end}" for start, end in sentence.spans)
    note = ", ".join(filter(None, [name, document.date, f"characters {spans}."]))
    return escaped(
        note + (f" Also in {', '.join(sentence.agreeing)}." if sentence.agreeing else "")
    )
