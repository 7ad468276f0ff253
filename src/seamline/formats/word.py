"""Word files in, as they read with every tracked change accepted."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import docx
from docx.document import Document as WordFile
from docx.oxml.ns import qn

from seamline.formats.faults import damage_reported
from seamline.formats.limits import MAX_MARKUP_BYTES
from seamline.formats.streams import check_archive
from seamline.text.document import BlockKind
from seamline.text.prose import reads_as_heading

KIND = "a Word document"
TEXT = qn("w:t")
_PARAGRAPH, _RUN, _BOX, _CELL = qn("w:p"), qn("w:r"), qn("w:txbxContent"), qn("w:tc")
_MARKS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_MATH_TEXT = qn("m:t")
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_REMOVED = (qn("w:del"), qn("w:moveFrom"))
# Word stores the names of its own styles in English, whatever language it shows them in.
_STYLES: dict[BlockKind, str] = {
    "heading": r"heading|(sub)?title",
    "matter": r".*caption|toc|bibliography|date|salutation|closing|signature|author",
    "code": r".*(\bcode\b|preformatted|verbatim)",
    "list_item": r"list (bullet|number)",
}
_DEEPEST_STYLE = 10  # a damaged file's styles may be based on each other


@dataclass(frozen=True, slots=True)
class Paragraph:
    """`pieces` pairs each element that shows text with that text."""

    kind: BlockKind
    pieces: list[tuple[Any, str]]

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.pieces)


def read_blocks(data: bytes) -> Iterator[tuple[BlockKind, str]]:
    """The body's paragraphs. Headers, footers, footnotes and comments are left out."""
    with damage_reported(KIND):
        for paragraph in paragraphs(open_word(data)):
            yield paragraph.kind, paragraph.text


def open_word(data: bytes) -> WordFile:
    stream = io.BytesIO(data)
    check_archive(stream, markup_limit=MAX_MARKUP_BYTES)
    return docx.Document(stream)


def paragraphs(file: WordFile) -> Iterator[Paragraph]:
    """In reading order. A paragraph whose end was deleted runs on into the next."""
    styles = {style.style_id: _style_kind(style) for style in file.styles}
    carried: list[tuple[Any, str]] = []
    for element in file.element.body.iter(_PARAGRAPH):
        within = {ancestor.tag for ancestor in element.iterancestors()}
        if within & {_FALLBACK, *_REMOVED}:
            continue
        carried += _pieces(element)
        mark = element.find(f"{qn('w:pPr')}/{qn('w:rPr')}")
        if mark is None or not any(change.tag in _REMOVED for change in mark):
            boxed = _CELL in within or _BOX in within
            yield Paragraph("table" if boxed else _kind(element, styles, carried), carried)
            carried = []
    yield Paragraph("paragraph", carried)


def _pieces(parent: Any) -> Iterator[tuple[Any, str]]:
    for child in parent:
        if child.tag == _RUN:
            if not _is_set(child, "w:vanish"):
                shown = (part for part in child if part.tag == TEXT or part.tag in _MARKS)
                yield from ((part, _MARKS.get(part.tag) or part.text or "") for part in shown)
        elif child.tag == _MATH_TEXT:
            yield child, child.text or ""
        elif child.tag not in (_FALLBACK, *_REMOVED):
            yield from _pieces(child)


def _is_set(run: Any, switch: str) -> bool:
    found = run.find(f"{qn('w:rPr')}/{qn(switch)}")
    return found is not None and found.get(qn("w:val")) not in ("0", "false", "off")


def _style_kind(style: Any) -> BlockKind | None:
    """A template's own style counts as the one that it is based on."""
    for _ in range(_DEEPEST_STYLE):
        for kind, pattern in _STYLES.items():
            if re.match(pattern, (style.name or "").lower()):
                return kind
        if (style := getattr(style, "base_style", None)) is None:
            break
    return None


def _kind(
    element: Any, styles: dict[str, BlockKind | None], pieces: list[tuple[Any, str]]
) -> BlockKind:
    if kind := styles.get(element.style):
        return kind
    shown = (part for part, text in pieces if text.strip())
    bold = all(_is_set(part.getparent(), "w:b") for part in shown)
    if bold and reads_as_heading("".join(text for _, text in pieces)):
        return "heading"
    numbering = element.find(f"{qn('w:pPr')}/{qn('w:numPr')}/{qn('w:numId')}")
    return "paragraph" if numbering is None or numbering.get(qn("w:val")) == "0" else "list_item"
