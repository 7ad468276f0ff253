"""HTML in: the page's main content, without its navigation."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree

from seamline.formats.faults import Unreadable
from seamline.formats.streams import encoding_of
from seamline.text.document import BlockKind
from seamline.text.prose import reads_as_heading

_UNSEEN = """head script style template noscript svg iframe nav aside button select textarea dialog
    del rt annotation"""
_BLOCKS = """address article blockquote body center dd details div dl dt fieldset figure footer form
    header hr main ol p section summary table tr ul"""
_KINDS: dict[str, BlockKind] = {
    **{f"h{level}": "heading" for level in range(1, 7)},
    "li": "list_item",
    "pre": "code",
    "td": "table",
    "th": "table",
    "caption": "table",
    "figcaption": "matter",
    "header": "matter",
    "footer": "matter",
    "address": "matter",
}
_SKIPPED, _BREAKING = frozenset(_UNSEEN.split()), frozenset([*_BLOCKS.split(), *_KINDS])
_FURNITURE_ROLES = ("navigation", "banner", "contentinfo", "complementary", "search")
# How standards, converters and word processors name a footnote, in a role, a class or an id.
_NOTES = re.compile(r"(doc-|sd)?(foot|end)notes?\d*|ftn\d+|references|doc-bibliography")
_LINE_BREAK = "\0"  # the parser lets none through, so it cannot be the author's


def read_blocks(data: bytes) -> Iterable[tuple[BlockKind, str]]:
    """The blocks of `<main>`, of a lone `<article>`, or else of the whole page."""
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, no_network=True
    )
    page = etree.fromstring(data.decode(encoding_of(data)).encode() or b" ", parser)
    if parser.error_log.filter_from_fatals():  # the parser has given up part of the page
        raise Unreadable("The page's tags are nested too deeply. Save it as plain text.")
    if page is None:
        return []
    for query in ("//main | //*[@role='main']", "//article"):
        if len(found := page.xpath(query)) == 1 and any(_blocks(found[0])):
            return _blocks(found[0])
    return _blocks(page)


def _blocks(root: Any) -> Iterator[tuple[BlockKind, str]]:
    kinds: list[BlockKind] = ["paragraph"]
    pieces: list[str] = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        skipped = _is_skipped(element)
        if element.tag in _BREAKING and not skipped:
            yield from _settled(kinds[-1], "".join(pieces))
            pieces.clear()
            if event == "start":
                kinds.append(_kind(element, kinds[-1]))
            else:
                kinds.pop()
        if event == "end":
            pieces.append("" if element is root else element.tail or "")
        elif skipped:
            walk.skip_subtree()
        else:
            pieces.append(_LINE_BREAK if element.tag == "br" else element.text or "")
    yield from _settled(kinds[-1], "".join(pieces))


def _is_skipped(element: Any) -> bool:
    return (
        element.tag in _SKIPPED
        or element.get("hidden") is not None
        or element.get("role") in _FURNITURE_ROLES
        or "display:none" in element.get("style", "").replace(" ", "")
        or _is_footnote_mark(element)
    )


def _is_footnote_mark(element: Any) -> bool:
    """A link inside a superscript, or a superscript that is the whole of a link."""
    if element.tag == "a":
        return len(element) == 1 and element[0].tag == "sup" and not element.text
    return element.tag == "sup" and element.find("a") is not None


def _kind(element: Any, around: BlockKind) -> BlockKind:
    names = " ".join(element.get(name, "") for name in ("role", "class", "id")).split()
    if any(map(_NOTES.fullmatch, names)) or (around == "matter" and element.tag == "li"):
        return "matter"
    if element.tag == "p" and len(element) == 1 and element[0].tag in ("b", "strong"):
        beside = f"{element.text or ''}{element[0].tail or ''}"
        if not beside.strip() and reads_as_heading("".join(element.itertext())):
            return "heading"
    return _KINDS.get(element.tag, around)


def _settled(kind: BlockKind, raw: str) -> Iterator[tuple[BlockKind, str]]:
    """White space as a browser shows it. Two line breaks in a row part paragraphs."""
    text = raw if kind == "code" else re.sub(r"[ \t\r\n\f]+", " ", raw)
    text = re.sub(f" ?{_LINE_BREAK} ?", "\n", text)
    for part in [text] if kind == "code" else text.split("\n\n"):
        if part.strip():
            yield kind, part
