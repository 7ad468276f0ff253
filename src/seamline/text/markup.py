"""Inline Markdown and HTML, hidden character for character so that offsets still hold."""

import html
import re

from seamline.text.normal import HIDDEN

_TAGS = "a|b|i|u|em|strong|span|sub|sup|code|kbd|mark|small|img|p|div|details|summary|center|font"
_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,1000}+\)"
# Every repeat is bounded or stops at the next opener, which keeps the search linear.
_DROPPED = re.compile(
    rf"""!\[[^\[\]]{{0,500}}\]{_TARGET}       # an image
       | \[\^[^\[\]\s]{{1,30}}\]              # a footnote's mark
       | </?(?:{_TAGS})(?:\s[^<>]{{0,500}})?/?>
       | \x1b\[[\d;]{{0,30}}m                # a terminal's colour
       | <!--(?:[^<>]{{0,2000}})-->
       | \\(?=[*_`\[\]()\#.!<>|$-])""",
    re.VERBOSE,
)
_SPACES = re.compile(r"<br ?/?>|&nbsp;|\\$", re.MULTILINE)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}\d{0,2}|#\d{2,6}|#[xX][\da-fA-F]{2,5});")
_BLOCK_TAG = re.compile(
    r"<(/?)(p|div|h[1-6]|li|[ou]l|blockquote|section|article|html|body)(?:\s[^<>]{0,500})?>"
)
_SHEET_RETURN = "_x000D_"  # a workbook's carriage return, which pandas leaves in its exports
_LINK = re.compile(rf"\[(?P<text>[^\[\]]{{1,500}})\](?:{_TARGET}|\[(?!\d+\])[^\[\]\n]{{0,60}}\])")
_CODE = re.compile(r"(?<![`\w])`(?P<text>[^`\n]{1,200})`(?![`\w])")
_EMPHASIS = re.compile(
    r"""(?<![\w*~])(?P<mark>\*{1,3}|_{1,3}|~~)
        (?P<text>[^\s*_~](?:[^*_~]|(?<=[^\W_])_(?=[^\W_])){0,1000}+)(?<!\s)(?P=mark)(?![^\W_])""",
    re.VERBOSE,
)
_SIGN = re.compile(r"[*_~`<&\[\\]")
_BROKEN_COMPOUND = re.compile(r"(?<=\w-)[ \t]*(?:\r\n?|\n)[ \t]*(?=\w)")


def with_plain_breaks(text: str) -> str:
    """A text of the same length, with the HTML blocks of a web form's export as Markdown's."""
    text = text.replace(_SHEET_RETURN, " " * len(_SHEET_RETURN))
    return _BLOCK_TAG.sub(_as_break, text) if _BLOCK_TAG.match(text.lstrip()) else text


def hide_markup(text: str) -> str:
    """Return a text of the same length with the markup replaced by `HIDDEN`."""
    if "\n" in text or "\r" in text:
        text = _BROKEN_COMPOUND.sub(_hide, text)
    if not _SIGN.search(text):
        return text
    text = _SPACES.sub(lambda match: " " * len(match[0]), _DROPPED.sub(_hide, text))
    text = _ENTITY.sub(lambda match: html.unescape(match[0]).ljust(len(match[0]), HIDDEN), text)
    for pattern in (_LINK, _CODE, _EMPHASIS, _EMPHASIS):  # emphasis may hold emphasis
        text = pattern.sub(_keep_text, text)
    return text


def _as_break(tag: re.Match[str]) -> str:
    opening = "" if tag[1] else "- " if tag[2] == "li" else "# " if tag[2][-1].isdigit() else ""
    return opening.rjust(len(tag[0]), "\n")


def _hide(match: re.Match[str]) -> str:
    return HIDDEN * len(match[0])


def _keep_text(match: re.Match[str]) -> str:
    start, end = match.span("text")
    return HIDDEN * (start - match.start()) + match["text"] + HIDDEN * (match.end() - end)
