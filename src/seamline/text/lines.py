"""Plain text and Markdown as a sequence of classified lines.

A CommonMark parser would lose the columns that offsets need, and misread plain text: an indented
paragraph as code, a wrapped line that starts with a year as a list.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from seamline.text.prose import reads_as_heading
from seamline.text.sentences import ends_sentence

LineKind = Literal["blank", "text", "item", "heading", "code", "table", "matter"]

_LINE = re.compile(r"([^\n\r\v\f\x85\u2028\u2029]*)(?:\r\r\n|\r\n|.|$)", re.DOTALL)
_MARGIN = re.compile(r"[\s\ufeff\u200b]*+(?:>(?![=\d])\s*+)*+")
_FENCE = re.compile(
    r"(`{3,}+)(?=[^`]*$)|~{3,}+(?=[\w ]*$)|\$\$$|<!--(?!.*-->)|<(pre|script|style|table)\b"
)
_HEADING = re.compile(r"#{1,6}(?:\s+|$)|##+|<h[1-6]>")
_BOLD = re.compile(r"(\*\*|__)([^*_]+)\1:?")
_RULE = re.compile(r"(?:[-=*_~\u2014\u2022#] *+){3,}+")
_BULLET = re.compile(
    r"(?:[-*+]|\(?(?:\d{1,3}|[a-h]|[ivx]{1,4})\)|(?:\d{1,3}|[a-h])\.)\s+(?:\[[ xX]\]\s+)?"
    r"|[\u2022\u25e6\u25aa\u25cf\u2023\u00b7\uf0b7]\s*"
)
_DEFINITION = re.compile(r"\[\^[^\]]{1,30}\]:|\[[^\]]{1,100}\]:\s*\S+(?:\s+\".*)?$|:::|\[!\w+\]$")
_TABLE_RULE = re.compile(r"(?=.*[|+])(?=.*--)[-|+:= ]+")
_FIELD = re.compile(r"[\w-]+:")


@dataclass(slots=True)
class Line:
    """`start` and `end` enclose the content, without indentation, quote marks or bullet."""

    kind: LineKind
    margin: int  # where the line itself starts
    start: int
    end: int


def classify_lines(text: str) -> list[Line]:
    """Return every line of the text with its kind."""
    lines = list(split_lines(text, 0, len(text)))
    contents = [text[line.start : line.end] for line in lines]
    index = _front_matter(lines, contents)
    unclosed: set[str] = set()
    while index < len(lines):
        if (last := _fence_end(contents, index, unclosed)) is not None:
            for line in lines[index : last + 1]:
                line.kind = "table" if contents[index].startswith("<table") else "code"
            index = last
        elif contents[index]:
            _classify(lines, contents, index)
        index += 1
    return lines


def split_lines(text: str, first: int, stop: int) -> Iterator[Line]:
    """The lines of `text[first:stop]`, each either `text` or `blank`."""
    for match in _LINE.finditer(text, first, stop):
        margin, end = match.start(), match.start() + len(match[1].rstrip())
        indent = _MARGIN.match(text, margin, end)
        start = indent.end() if indent else margin
        yield Line("text" if start < end else "blank", margin, start, end)


def _front_matter(lines: list[Line], contents: list[str]) -> int:
    """Mark a YAML or TOML header, and return the index of the first line after it."""
    fence = contents[0]
    if fence not in ("---", "+++") or fence not in contents[2:]:
        return 0
    if fence == "---" and not _FIELD.match(contents[1]):
        return 0
    stop = contents.index(fence, 2) + 1
    for line in lines[:stop]:
        line.kind = "matter"
    return stop


def _fence_end(contents: list[str], index: int, unclosed: set[str]) -> int | None:
    """The last line of the block that opens here. Only a code fence may be left open."""
    opener = _FENCE.match(contents[index])
    if not opener:
        return None
    is_code = opener[0][0] in "`~"
    closer = "-->" if opener[0] == "<!--" else f"</{opener[2]}>" if opener[2] else opener[0]
    if closer in unclosed:
        return None
    for last in range(index + (not opener[2]), len(contents)):
        if contents[last].startswith(closer) if is_code else closer in contents[last]:
            return last
    if opener[1]:
        return len(contents) - 1
    unclosed.add(closer[:3] if is_code else closer)
    return None


def _classify(lines: list[Line], contents: list[str], index: int) -> None:
    line, content = lines[index], contents[index]
    above = lines[index - 1].kind if index else "blank"
    previous = contents[index - 1] if index else ""
    following = contents[index + 1] if index + 1 < len(lines) else ""
    if _RULE.fullmatch(content):
        line.kind = "blank"
        alone = index < 2 or lines[index - 2].kind != "text"
        if above == "text" and alone and content[0] in "=-" and not previous.endswith("."):
            lines[index - 1].kind = "heading"
    elif _is_row(content, above, following):
        line.kind = "table"
    elif marker := _HEADING.match(content):
        line.kind = "heading"
        line.end = line.start + max(marker.end(), len(content.rstrip("# ")))
        line.start += marker.end()
    elif _DEFINITION.match(content):
        line.kind = "matter"
    elif _is_bold_heading(content) and _follows_break(above, previous):
        line.kind = "heading"
    elif (marker := _BULLET.match(content)) and (
        _follows_break(above, previous) or marker[0][:2] in ("1.", "* ") or _BULLET.match(following)
    ):
        line.kind = "item"
        line.start += marker.end()


def _is_bold_heading(content: str) -> bool:
    bold = _BOLD.fullmatch(content)
    return bold is not None and reads_as_heading(bold[2])


def _follows_break(above: LineKind, previous: str) -> bool:
    """Whether the line cannot be the rest of a wrapped sentence."""
    return above != "text" or previous.endswith(":") or ends_sentence(previous)


def _is_row(content: str, above: LineKind, following: str) -> bool:
    if "|" in content and (content[0] == "|" or above == "table"):
        return True
    if _TABLE_RULE.fullmatch(content) or ("|" in content and _TABLE_RULE.fullmatch(following)):
        return True
    if "\t" not in content or _BULLET.match(content):
        return False
    return (above == "table" or "\t" in following) and not ends_sentence(content)
