"""PDF in: the text layer's lines and where they sit. `pdf_layout` makes paragraphs of them."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from seamline.formats.faults import TooLong, Unreadable, damage_reported
from seamline.formats.limits import MAX_PDF_PAGES
from seamline.formats.pdf_layout import HYPHEN, PrintedLine, find_blocks
from seamline.text.document import BlockKind
from seamline.text.parse import MAX_CHARACTERS

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, even across documents
_LINE = re.compile(rf"[^\s{HYPHEN}](?:[^\r\n{HYPHEN}]*[^\s{HYPHEN}])?{HYPHEN}?")
_STAMP_CHARACTERS = 80  # a scanner's own line of text, or a page number
_FONT_NAME_BYTES = 128


def read_blocks(data: bytes) -> list[tuple[BlockKind, str]]:
    """Paragraphs and headings, without page numbers, running headers or footers."""
    with _ONE_AT_A_TIME, damage_reported("a PDF"):
        file = _open(data)
        try:
            pages = _pages(file)
        finally:
            file.close()
    return find_blocks(pages)


def _open(data: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable("The PDF is encrypted. Save a copy without a password.") from None
        raise


def _pages(file: pdfium.PdfDocument) -> list[list[PrintedLine]]:
    if len(file) > MAX_PDF_PAGES:
        raise TooLong(f"The PDF has more than {MAX_PDF_PAGES:,} pages. Split it.")
    pages, characters, scans = [], 0, 0
    for page in file:
        layer = page.get_textpage()
        characters += layer.count_chars()
        if characters > MAX_CHARACTERS * 1.1:  # line ends and running headers count here too
            raise TooLong(f"The PDF has more than {MAX_CHARACTERS:,} characters. Split it.")
        if layer.count_chars() < _STAMP_CHARACTERS:
            scans += any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        pages.append(list(_lines(layer, page.get_bbox())))
        page.close()
    if 2 * scans > len(pages) or not any(pages):
        raise Unreadable(
            "The PDF has no text layer, as in a scanned document. Run OCR on it, or use the file "
            "that it was made from."
        )
    return pages


def _lines(layer: pdfium.PdfTextPage, box: tuple[float, ...]) -> Iterator[PrintedLine]:
    _, bottom, _, top = box
    text = layer.get_text_range(errors="replace")
    position = units = 0
    for match in _LINE.finditer(text):
        units += _utf16_length(text[position : match.start()])
        position, length = match.start(), _utf16_length(match[0])
        middle = _utf16_length(match[0][: max(0, match[0].rfind(" ", 0, len(match[0]) // 2) + 1)])
        first, inner, last = (
            max(0, raw.FPDFText_GetCharIndexFromTextIndex(layer, units + offset))
            for offset in (0, middle, length - 1)
        )
        # A line's first character may be a bullet or a drop capital, so its size is read inside it.
        matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetMatrix(layer, inner, matrix)
        raw.FPDFText_GetCharOrigin(layer, inner, x, y)
        yield PrintedLine(
            text=match[0],
            left=layer.get_charbox(first)[0],
            right=layer.get_charbox(last)[2],
            depth=top - y.value,
            size=round(raw.FPDFText_GetFontSize(layer, inner) * math.hypot(matrix.c, matrix.d), 1),
            edge=min(top - y.value, y.value - bottom) / (top - bottom),
            bold=all(_is_bold(layer, index) for index in (first, inner, last)),
        )


def _is_bold(layer: pdfium.PdfTextPage, index: int) -> bool:
    """By the font's name: the weight that PDFium gives is a guess from its stems."""
    name = ctypes.create_string_buffer(_FONT_NAME_BYTES)
    raw.FPDFText_GetFontInfo(layer, index, name, len(name), None)
    return b"bold" in name.value.lower()


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
