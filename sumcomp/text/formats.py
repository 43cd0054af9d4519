"""HTML, DOCX and TREC SGML, each turned into paragraphs with Markdown's block markers."""

import io
import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from sumcomp.text.decoding import NotTextError
from sumcomp.text.documents import iso_date
from sumcomp.text.extras import require
from sumcomp.text.model import Document

# Both HTML's names and those of trafilatura's output.
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "head")
_BLOCKS = (*_HEADINGS, "p", "div", "ul", "ol", "list", "li", "item", "table", "quote", "blockquote")
_SHORT_PAGE = 1000  # characters
_WRAP_IN_JAPANESE = re.compile("(?<=[\u3001-\u9fff])\n[ \t]*|\n[ \t]*(?=[\u3001-\u9fff])")
_SGML_DOCUMENT = re.compile(r"<DOC[\s>].*?(?=<DOC[\s>]|\Z)", re.DOTALL | re.IGNORECASE)
_SGML_PARAGRAPH = re.compile(r"\n[ \t]*\n|\n(?=[ \t])")
_DATE_IN_NAME = re.compile(r"[A-Z_]+((?:19|20)\d\d|[89]\d)(0[1-9]|1[0-2])([0-3]\d)[.-]")


def read_html(text: str, name: str) -> Document:
    """The article, without menus, footers and comments."""
    trafilatura = require("trafilatura", "files", f"reading {name}")
    if "<html" not in text[:5000].lower():
        text = f"<html><body>{text}</body></html>"
    config = deepcopy(trafilatura.settings.DEFAULT_CONFIG)
    if len(trafilatura.html2txt(text)) < _SHORT_PAGE:
        config["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "1"  # or the article gives way to the whole page
    page = trafilatura.bare_extraction(
        _WRAP_IN_JAPANESE.sub("", text),
        prune_xpath="//nav",
        config=config,
        include_comments=False,
        with_metadata=True,
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    if page is None:
        return Document(name, "")
    return Document(name, "\n\n".join(_blocks(page.body)), page.title, iso_date(page.date, name))


def read_docx(data: bytes, name: str) -> Document:
    mammoth = require("mammoth", "files", f"reading {name}")
    html = require("lxml.html", "files", f"reading {name}")
    try:
        converted = mammoth.convert_to_html(
            io.BytesIO(data), style_map="p.Title => h1:fresh", convert_image=lambda image: []
        )
    except Exception as error:  # whatever its zip and XML readers raise
        raise NotTextError(f"{name} is not a readable DOCX file: {error}") from error
    body = html.fragment_fromstring(converted.value, create_parent="div")
    for note_mark in body.xpath(
        "//a[starts-with(@href, '#footnote-') or starts-with(@href, '#endnote-')]"
    ):
        note_mark.drop_tree()
    return Document(name, "\n\n".join(_blocks(body)))


def _blocks(element: Any) -> Iterator[str]:
    if element.tag == "table":
        yield from _table(element)
    elif element.tag in ("code", "pre") and "\n" in (
        code := "".join(element.itertext()).strip("\n")
    ):
        yield f"```\n{code}\n```"
    elif element.tag in ("ul", "ol", "list"):
        items = [list(_blocks(item)) for item in element]
        lines = ["- " + "\n".join(item).replace("\n", "\n  ") for item in items if item]
        yield from filter(None, ["\n".join(lines)])
    else:
        level = element.get("rend", "h2") if element.tag == "head" else element.tag
        marker = "#" * int(level[1]) + " " if level in _HEADINGS[:6] else ""
        inline = element.text or ""
        for child in element:
            is_code = child.tag in ("code", "pre") and "\n" in _spaced_text(child).strip()
            if child.tag in _BLOCKS or is_code:
                yield from _paragraph(marker, inline)
                yield from _blocks(child)
                inline = ""
            else:
                inline += _spaced_text(child)
            inline += child.tail or ""
        yield from _paragraph(marker, inline)


def _paragraph(marker: str, text: str) -> Iterator[str]:
    if words := text.split():
        yield marker + " ".join(words)


def _spaced_text(element: Any) -> str:
    edge = " " if element.tag in (*_BLOCKS, "br", "lb") else ""
    children = (_spaced_text(child) + (child.tail or "") for child in element)
    return edge + (element.text or "") + "".join(children) + edge


def _table(table: Any) -> Iterator[str]:
    rows = table.xpath("row | tr | */tr")
    if max(map(len, rows), default=0) <= 1:  # a frame around text
        yield from (block for row in rows for cell in row for block in _blocks(cell))
        return
    cells = [
        [" ".join(_spaced_text(cell).split()).replace("|", "\\|") for cell in row] for row in rows
    ]
    cells.insert(1, ["---"] * max(map(len, cells)))
    yield "\n".join(f"| {' | '.join(row)} |" for row in cells)


def read_sgml(text: str, name: str) -> Iterator[Document]:
    """Each <DOC> of a TREC, DUC or Gigaword file."""
    soup_of = require("bs4", "files", f"reading {name}").BeautifulSoup
    for position, match in enumerate(_SGML_DOCUMENT.finditer(text), 1):
        doc = soup_of(match[0], "html.parser").doc
        number, title, date = (
            " ".join(found.get_text().split()) if (found := doc.find(tags)) else None
            for tags in ("docno", ["headline", "head", "hl", "ti"], "date_time")
        )
        number = number or doc.get("id") or f"{name}#{position}"
        for note in doc("annotation"):
            note.decompose()
        for paragraph in doc("p"):
            paragraph.insert_before("\n\n")
        parts = doc(["lp", "leadpara", "text"])
        body = "\n\n".join(part.get_text() for part in parts if not part.find_parent("text"))
        lines = body.splitlines()
        if sum(line[:1].isspace() for line in lines) > 0.8 * sum(map(bool, lines)):
            body = "\n".join(line.strip() for line in lines)  # indented throughout
        paragraphs = (
            block for part in _SGML_PARAGRAPH.split(body) for block in _paragraph("", part)
        )
        if dated := _DATE_IN_NAME.match(number):
            date = "19" * (len(dated[1]) == 2) + "-".join(dated.groups())
        yield Document(number, "\n\n".join(paragraphs), title, iso_date(date, number))
