"""The text layer of a PDF, as paragraphs without running headers or line-end hyphens."""

import io
import re
import unicodedata
from collections import Counter
from typing import Any

from sumcomp.errors import notify
from sumcomp.text.decoding import NotTextError
from sumcomp.text.extras import require
from sumcomp.text.limits import MAX_PDF_PAGES, check_limit
from sumcomp.text.model import Document
from sumcomp.text.words import ends_sentence

_MARGIN = 0.1  # of the page's height
_SHORTEST_FULL_LINE = 60  # characters; a heading may fill a narrow column
_PAGE_NUMBER = re.compile(r"(?i:page )?[- ]*0(?:(?: of | ?/ ?)0)?[- ]*")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_BROKEN_WORD = re.compile(r"\b([^\W\d_]+)[-\u00ad]\n([a-z]+)")
_WORD = re.compile(r"\w+(?:-\w+)?")


def read_pdf(data: bytes, name: str) -> Document:
    pages = _pages(data, name)
    empty = sum(not boxes for boxes in pages)
    if empty == len(pages):
        raise NotTextError(f"{name} has no text layer: it looks scanned, so run OCR on it first")
    if empty:
        notify(f"{empty} of the {len(pages)} pages of {name} have no text; scanned pages need OCR")
    margins = Counter(key for boxes in pages for key in {key for _, key in boxes} if key)
    lengths = sorted(len(line) for boxes in pages for box, _ in boxes for line in box.split("\n"))
    full_line, text = 0.8 * lengths[3 * len(lengths) // 4], ""
    for box, key in (each for boxes in pages for each in boxes):
        if not _PAGE_NUMBER.fullmatch(key) and margins[key] < max(2, len(pages) / 3):
            # A paragraph may go on in the next column or page, or below a wide line spacing.
            is_full = len(text) - text.rfind("\n") > max(full_line, _SHORTEST_FULL_LINE)
            goes_on = (box[0].islower() or is_full) and not ends_sentence(text)
            text += ("\n" if goes_on else "\n\n") + box
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text.strip())
    return Document(name, _rejoin_words(text))


def _pages(data: bytes, name: str) -> list[list[tuple[str, str]]]:
    """Each page's boxes of text. One in a margin comes with its text less its numbers."""
    high_level = require("pdfminer.high_level", "files", f"reading {name}")
    from pdfminer.layout import LAParams, LTFigure, LTTextContainer
    from pdfminer.pdfdocument import PDFEncryptionError
    from pdfminer.pdfpage import PDFPage

    def boxes(container: Any, height: float) -> list[tuple[str, str]]:
        found = []
        for box in container:
            if isinstance(box, LTFigure):
                found += boxes(box, height)
            elif isinstance(box, LTTextContainer) and (text := box.get_text().strip()):
                text = "\n".join(" ".join(line.split()) for line in text.splitlines())
                in_margin = box.y1 < _MARGIN * height or box.y0 > (1 - _MARGIN) * height
                found.append((text, re.sub(r"\d+", "0", text) if in_margin else ""))
        return found

    try:
        count = sum(1 for _ in PDFPage.get_pages(io.BytesIO(data), maxpages=MAX_PDF_PAGES + 1))
        if count <= MAX_PDF_PAGES:
            layouts = high_level.extract_pages(io.BytesIO(data), laparams=LAParams(all_texts=True))
            pages = [boxes(page, page.height) for page in layouts]
    except PDFEncryptionError as error:
        raise NotTextError(f"{name} needs a password; save a copy without one") from error
    except Exception as error:  # a damaged file can raise anything in the parser
        raise NotTextError(f"{name} is not a readable PDF: {error}") from error
    check_limit(count, MAX_PDF_PAGES, name, "pages")
    return pages


def _rejoin_words(text: str) -> str:
    """The hyphen stays where the text itself shows that it belongs, or both halves are words."""
    words = set(_WORD.findall(_BROKEN_WORD.sub(" ", text).lower()))

    def rejoined(match: re.Match[str]) -> str:
        left, right = match[1].lower(), match[2]
        are_words = min(len(left), len(right)) > 2 and {left, right} <= words
        stays = left + right not in words and (f"{left}-{right}" in words or are_words)
        return match[1] + "-" * stays + right

    return _BROKEN_WORD.sub(rejoined, text)
