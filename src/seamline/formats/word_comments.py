"""A copy of a Word file, with comments on the stretches of text that they are about."""

import copy
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from docx.document import Document as WordFile
from docx.oxml.ns import qn
from docx.text.run import Run

from seamline.formats.word import TEXT, open_word, paragraphs

AUTHOR = "Seamline"


@dataclass(frozen=True, slots=True)
class Comment:
    """`start` and `end` index the text that `read_document` gives for the file."""

    start: int
    end: int
    text: str


def write_comments(original: bytes, comments: Sequence[Comment], path: Path) -> None:
    """Save the file with comments added. Its text, formatting and revisions stay as they are."""
    file = open_word(original)
    starts, elements = _placed(file)
    # From the end backwards, so that a split leaves every earlier position where it was.
    for offset in sorted({x for c in comments for x in (c.start, c.end)}, reverse=True):
        index = bisect_left(starts, offset) - 1
        if index >= 0:
            _split_run(elements[index], offset - starts[index])
    starts, elements = _placed(file)
    for comment in comments:
        first = max(0, bisect_right(starts, comment.start) - 1)
        ends = elements[first], elements[bisect_left(starts, comment.end) - 1]
        runs = [Run(element.getparent(), file) for element in ends]
        file.add_comment(runs, comment.text, author=AUTHOR, initials=AUTHOR[0])
    file.save(str(path))


def _placed(file: WordFile) -> tuple[list[int], list[Any]]:
    """Where each element of text starts, once paragraphs are trimmed and joined by blank lines."""
    starts: list[int] = []
    elements = []
    position = 0
    for paragraph in paragraphs(file):
        if not (body := paragraph.text.strip()):
            continue
        start = position - paragraph.text.index(body)
        for element, text in paragraph.pieces:
            shows = text and position < start + len(text) and start < position + len(body)
            if shows and element.tag == TEXT:
                starts.append(start)
                elements.append(element)
            start += len(text)
        position += len(body) + 2
    return starts, elements


def _split_run(element: Any, offset: int) -> None:
    """End the element's run after `offset` of its characters. The rest goes into a new run."""
    run, text = element.getparent(), element.text
    moved = list(element.itersiblings())
    if offset < len(text):
        rest = copy.deepcopy(element)
        element.text, rest.text = text[:offset], text[offset:]
        for part in (element, rest):
            part.set(qn("xml:space"), "preserve")
        moved.insert(0, rest)
    if moved:
        following = run.makeelement(run.tag, run.attrib)
        following.extend([copy.deepcopy(style) for style in run.findall(qn("w:rPr"))] + moved)
        run.addnext(following)
