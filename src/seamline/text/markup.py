"""Inline Markdown and HTML, hidden character for character so that offsets still hold."""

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
_ENTITIES = {"&amp;": "&", "&quot;": '"', "&#39;": "'", "&apos;": "'", "&lt;": "<", "&gt;": ">"}
_ENTITY = re.compile("|".join(_ENTITIES))
_LINK = re.compile(rf"\[(?P<text>[^\[\]]{{1,500}})\](?:{_TARGET}|\[(?!\d+\])[^\[\]\n]{{0,60}}\])")
_CODE = re.compile(r"(?<![`\w])`(?P<text>[^`\n]{1,200})`(?![`\w])")
_EMPHASIS = re.compile(
    r"""(?<![\w*~])(?P<mark>\*{1,3}|_{1,3}|~~)
        (?P<text>[^\s*_~](?:[^*_~]|(?<=[^\W_])_(?=[^\W_])){0,1000}+)(?<!\s)(?P=mark)(?![^\W_])""",
    re.VERBOSE,
)
_SIGN = re.compile(r"[*_~`<&\[\\]")
_BROKEN_COMPOUND = re.compile(r"(?<=\w-)[ \t]*(?:\r\n?|\n)[ \t]*(?=\w)")


def hide_markup(text: str) -> str:
    """Return a text of the same length with the markup replaced by `HIDDEN`."""
    if "\n" in text or "\r" in text:
        text = _BROKEN_COMPOUND.sub(_hide, text)
    if not _SIGN.search(text):
        return text
    text = _SPACES.sub(lambda match: " " * len(match[0]), _DROPPED.sub(_hide, text))
    text = _ENTITY.sub(lambda match: _ENTITIES[match[0]].ljust(len(match[0]), HIDDEN), text)
    for pattern in (_LINK, _CODE, _EMPHASIS, _EMPHASIS):  # emphasis may hold emphasis
        text = pattern.sub(_keep_text, text)
    return text


def _hide(match: re.Match[str]) -> str:
    return HIDDEN * len(match[0])


def _keep_text(match: re.Match[str]) -> str:
    start, end = match.span("text")
    return HIDDEN * (start - match.start()) + match["text"] + HIDDEN * (match.end() - end)
