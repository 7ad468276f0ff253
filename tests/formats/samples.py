"""Small Word, PDF and Excel files, made for the tests."""

import io
from collections.abc import Iterable, Sequence

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl import Workbook

PdfLine = tuple[float, float, float, str]  # x, y from the foot of the page, size, text


def word(*paragraphs: str) -> bytes:
    """Each paragraph is plain text, or WordprocessingML if it starts with `<`."""
    file = docx.Document()
    for paragraph in paragraphs:
        if paragraph.startswith("<"):
            element = parse_xml(f"<w:body {nsdecls('w')}>{paragraph}</w:body>")[0]
            file.element.body.sectPr.addprevious(element)
        else:
            file.add_paragraph(paragraph)
    stream = io.BytesIO()
    file.save(stream)
    return stream.getvalue()


def run(text: str, style: str = "", tag: str = "t") -> str:
    return f'<w:r><w:rPr>{style}</w:rPr><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'


def workbook(**sheets: Iterable[Sequence[object]]) -> bytes:
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def pdf(*pages: Sequence[PdfLine | str] | str, trailer: str = "") -> bytes:
    """A4 pages of Courier, /F, and its bold, /B. A page is its lines, or drawing operators."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 842] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        drawn = page if isinstance(page, str) else "\n".join(map(_printed, page))
        objects += [
            f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R "
            "/Resources << /Font << /F 3 0 R "
            "/B << /Type /Font /Subtype /Type1 /BaseFont /Courier-Bold >> >> >> >>",
            f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}"
    return f"{body}{table}{end}\n%%EOF".encode("cp1252")


def _printed(line: PdfLine | str) -> str:
    if isinstance(line, str):
        return line
    x, y, size, text = line
    return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET"
