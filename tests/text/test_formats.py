import html
import sys

import docx
import pytest
from fpdf import FPDF

from sumcomp import SumcompError, read_documents


@pytest.fixture
def paragraphs(articles):
    return articles[0].text.strip().split("\n\n")[1:]


def only(path):
    (document,) = read_documents(path)
    return document


def test_html_gives_the_article_without_its_menus(paragraphs, tmp_path):
    body = "".join(f"<p>{html.escape(each)}</p>" for each in paragraphs)
    body = body.replace("Alder Bridge", '<a href="/b"><b>Alder</b> Bridge</a>')
    (tmp_path / "a.HTML").write_text(
        '<html><head><title>Flood</title><meta property="article:published_time" '
        'content="2024-03-05"><script>var hidden = 1;</script></head><body>'
        '<nav><a href="/">Home</a> <a href="/s">Sport</a></nav>'
        f"<article><h1>Flood</h1>{body}<ul><li>Stay home</li><li>Boil water</li></ul></article>"
        "<footer>All rights reserved.</footer></body></html>",
        "utf-8",
    )
    document = only(tmp_path / "a.HTML")
    assert document.text.split("\n\n") == ["# Flood", *paragraphs, "- Stay home\n- Boil water"]
    assert (document.title, document.date) == ("Flood", "2024-03-05")


def test_a_short_article_comes_without_its_menus_too(tmp_path):
    (tmp_path / "a.html").write_text(
        '<html><body><nav><a href="/">Home</a></nav><article><p>The bridge fell on Monday.</p>'
        "<p>Nobody was hurt.</p></article><footer>All rights reserved</footer></body></html>"
    )
    assert only(tmp_path / "a.html").text == "The bridge fell on Monday.\n\nNobody was hurt."


def test_a_short_html_fragment_is_read(tmp_path):
    (tmp_path / "a.html").write_text("<p>The bridge fell &amp; sank.</p><p>Nobody saw it.</p>")
    assert only(tmp_path / "a.html").text == "The bridge fell & sank.\n\nNobody saw it."


def test_docx_keeps_headings_lists_and_tables(paragraphs, tmp_path):
    file = docx.Document()
    file.add_heading("Flood", 1)
    file.add_paragraph(paragraphs[0]).add_run(" It rained.").bold = True
    file.add_paragraph("Stay home", "List Bullet")
    for cell, text in zip(file.add_table(2, 2)._cells, "abcd", strict=True):
        cell.text = text
    file.save(tmp_path / "a.docx")
    assert only(tmp_path / "a.docx").text.split("\n\n") == [
        "# Flood",
        paragraphs[0] + " It rained.",
        "- Stay home",
        "| a | b |\n| --- | --- |\n| c | d |",
    ]


class Paged(FPDF):
    def header(self):
        self.cell(text="The Wend Courier")
        self.ln(20)

    def footer(self):
        self.set_y(-12)
        self.cell(text=f"Page {self.page_no()}")


def test_pdf_paragraphs_cross_pages_without_running_headers(paragraphs, tmp_path):
    pdf = Paged(format=(148, 210))
    pdf.set_font("Helvetica", size=14)
    pdf.add_page()
    for paragraph in paragraphs:
        pdf.multi_cell(0, 6, paragraph.replace("founda", "founda-\n"), align="L")
        pdf.ln(8)
    pdf.output(tmp_path / "a.pdf")
    assert pdf.pages_count > 1
    found = only(tmp_path / "a.pdf").text.split("\n\n")
    assert [" ".join(each.split()) for each in found] == paragraphs


def test_a_scanned_or_locked_pdf_says_so(tmp_path):
    for name in ("scan", "locked"):
        pdf = FPDF()
        pdf.add_page()
        pdf.rect(10, 10, 50, 50, "F")
        if name == "locked":
            pdf.set_encryption("owner", "user")
        pdf.output(tmp_path / f"{name}.pdf")
    with pytest.raises(SumcompError, match="no text layer.*scanned"):
        read_documents(tmp_path / "scan.pdf")
    with pytest.raises(SumcompError, match="needs a password"):
        read_documents(tmp_path / "locked.pdf")


def test_trec_sgml_without_an_extension(tmp_path):
    (tmp_path / "APW19981016.0240").write_text(
        "<DOC>\n<DOCNO> APW19981016.0240 </DOCNO>\n<HEADLINE>\nBridge falls\n</HEADLINE>\n"
        "<TEXT>\n\tThe bridge fell\n&amp; sank.\n\tAT&T saw it.\n</TEXT>\n</DOC>\n"
        "<DOC>\n<DOCNO>AP880911-0016</DOCNO>\n<HEAD>Rain</HEAD>\n"
        "<TEXT><P>It rained.</P><P>It stopped.</P></TEXT>\n</DOC>\n"
    )
    assert [(d.id, d.title, d.date, d.text) for d in read_documents(tmp_path)] == [
        (
            "APW19981016.0240",
            "Bridge falls",
            "1998-10-16",
            "The bridge fell & sank.\n\nAT&T saw it.",
        ),
        ("AP880911-0016", "Rain", "1988-09-11", "It rained.\n\nIt stopped."),
    ]


def test_a_missing_extra_is_named_with_its_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "trafilatura", None)
    (tmp_path / "a.html").write_text("<p>Text.</p>")
    with pytest.raises(SumcompError, match=r"pip install '\.\[files\]'"):
        read_documents(tmp_path)
