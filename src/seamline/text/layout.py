"""Lines into blocks: which line breaks end a paragraph, and which only wrap it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import inf
from statistics import median

from seamline.text.dialogue import opens_speech
from seamline.text.document import BlockKind
from seamline.text.lines import Line, classify_lines, split_lines
from seamline.text.markup import hide_markup, with_plain_breaks
from seamline.text.matter import is_frame
from seamline.text.prose import dangles, is_code
from seamline.text.sentences import ends_sentence

_WIDEST_WRAP = 200
_INNER_STOP = re.compile(r"\w\w[.!?]\W{0,2}\s+\S")


@dataclass(frozen=True, slots=True)
class Layout:
    """Blocks as (kind, start, end), and the text with its markup hidden, at the same offsets."""

    blocks: list[tuple[BlockKind, int, int]]
    visible: str


def find_layout(text: str) -> Layout:
    """Split plain text or Markdown into blocks."""
    text = with_plain_breaks(text)
    blocks: list[tuple[BlockKind, int, int]] = []
    pieces: list[str] = []
    cursor = 0
    for kind, lines in _blocks(text, classify_lines(text)):
        start, end = lines[0].start, lines[-1].end
        body = text[start:end]
        if kind in ("paragraph", "list_item", "heading"):
            wrapped = (
                text[above.end : line.margin] + " " * (line.start - line.margin) + _of(text, line)
                for above, line in pairwise(lines)
            )
            body = hide_markup(_of(text, lines[0]) + "".join(wrapped))
        blocks.append((kind, start, end))
        pieces += (" " * (start - cursor), body)
        cursor = end
    return Layout(blocks, "".join(pieces).ljust(len(text)))


def paragraphs_within(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The paragraphs that line breaks make inside a file's paragraph, by plain text's rules."""
    lines = list(split_lines(text, start, end))
    runs = (list(run) for kind, run in groupby(lines, lambda line: line.kind) if kind == "text")
    found = [(x[0].start, x[-1].end) for run in runs for x in _paragraphs(text, run)]
    return found if len(found) > 1 else [(start, end)]


def _of(text: str, line: Line) -> str:
    return text[line.start : line.end]


def _blocks(text: str, lines: list[Line]) -> Iterator[tuple[BlockKind, list[Line]]]:
    for kind, group in groupby(lines, lambda line: "text" if line.kind == "item" else line.kind):
        run = list(group)
        first = run[0].kind
        if first == "heading":
            yield from (("heading", [line]) for line in run)
        elif kind == "text" and is_code([_of(text, line) for line in run]):
            yield "code", run
        elif kind == "text":
            for paragraph in _paragraphs(text, run):
                yield "list_item" if paragraph[0].kind == "item" else "paragraph", paragraph
        elif first in ("code", "table", "matter"):
            yield first, run


def _paragraphs(text: str, run: list[Line]) -> Iterator[list[Line]]:
    """Split adjacent lines of prose into paragraphs and list items."""
    contents = [_of(text, line) or "-" for line in run]  # a bullet may be empty
    width = _wrap_width(contents)
    sentence_a_line = len(run) > 2 and not any(map(_INNER_STOP.search, contents))
    first = 0
    for index in range(1, len(run)):
        above, line = run[index - 1], run[index]
        before, after = contents[index - 1], contents[index]
        indented = line.start - line.margin > above.start - above.margin
        full = len(before) + 1 + len(after.split(maxsplit=1)[0]) > width
        if line.kind == "item" or is_frame(before, after):
            joins = False
        elif run[first].kind == "item" and line.start > line.margin:
            joins = True
        elif ends_sentence(before):
            joins = not indented and (
                full or (sentence_a_line and _continues_speaker(run[first], before, after))
            )
        else:
            joins = full or after[0].islower() or dangles(before)
        if not joins:
            yield run[first:index]
            first = index
    yield run[first:]


def _continues_speaker(first: Line, before: str, after: str) -> bool:
    """With one sentence a line, only a list or a turn in dialogue shows a new paragraph."""
    return (
        first.kind != "item"
        and ends_sentence(after)
        and not opens_speech(before)
        and not opens_speech(after)
    )


def _wrap_width(lines: list[str]) -> float:
    """The width that the lines were wrapped at, or infinity if they were not."""
    cut = [
        len(before)
        for before, after in pairwise(lines)
        if not ends_sentence(before)
        and not is_frame(before, after)
        and (after[0].islower() or dangles(before) or _INNER_STOP.search(before[:_WIDEST_WRAP]))
    ]
    if not cut:  # the one break may have fallen between two sentences by chance
        tail = len(lines) == 2 and ends_sentence(lines[1]) and not _INNER_STOP.search(lines[1])
        wrapped = tail and _INNER_STOP.search(lines[0]) and len(lines[1]) <= len(lines[0]) <= 120
        return len(lines[0]) if wrapped else inf
    width = median(cut)
    longer = sum(len(line) > 1.5 * width + 20 for line in lines)
    return width if width <= _WIDEST_WRAP and longer * 4 <= len(cut) else inf
