"""The one spelling of a sentence that encoders see, however it was typed or wrapped."""

import re
import unicodedata
from bisect import bisect_right

# Stands in for each character of markup, so that offsets into the text still hold.
HIDDEN = "\u2060"

_INVISIBLE = r"\u00ad\u200b\u200e\u200f\u2060\ufeff\x00-\x08\x0e-\x1b\x7f\ud800-\udfff"
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u2032`", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | {"\u2014": " - ", "\u2013": "-"}
)
_UNSEEN = re.compile(f"[{_INVISIBLE}]+")
_STRAY_SPACE = re.compile(r" (?=[,.;:!?%)\]](?!\w)|(?:n't|'(?:s|re|ve|ll|d|m))\b)|(?<=[(\[$]) ")
_MARKS = r"\u0300-\u036f"
_PILED_MARKS = re.compile(f"([{_MARKS}]{{30}})[{_MARKS}]+")  # composing these takes quadratic time
_IRREGULAR = re.compile(
    rf"(?P<gap>[\s{_INVISIBLE}]{{2,}}|[^\S ]|[{_INVISIBLE}])|[^\s{_INVISIBLE}][{_MARKS}]+"
)


def normalise(text: str) -> str:
    """Compose accents, straighten quotes, collapse whitespace and close up punctuation."""
    # An acute accent typed for an apostrophe would decompose into a space and a mark.
    plain = _PILED_MARKS.sub(r"\1", _UNSEEN.sub("", text)).replace("\u00b4", "'")
    plain = unicodedata.normalize("NFKC", plain).translate(_TYPOGRAPHY).replace("''", '"')
    return _STRAY_SPACE.sub("", " ".join(plain.split()))


class Flat:
    """A stretch of text on one line: single spaces, composed accents, nothing invisible.

    Sentences and words are found in `text`, so wrapping and encoding cannot change them.
    """

    __slots__ = ("_composed_ends", "_flat_anchors", "_source_anchors", "text")

    def __init__(self, source: str, start: int, end: int) -> None:
        pieces: list[str] = []
        self._flat_anchors, self._source_anchors = [0], [start]
        self._composed_ends: dict[int, int] = {}
        cursor = start
        length = 0
        for match in _IRREGULAR.finditer(source, start, end):
            if match["gap"]:
                replacement = " " if _UNSEEN.sub("", match[0]) else ""
            else:
                replacement = unicodedata.normalize("NFC", match[0][:31])
            pieces += (source[cursor : match.start()], replacement)
            length += match.start() - cursor + len(replacement)
            cursor = match.end()
            if not match["gap"]:
                self._composed_ends[length] = cursor
            self._flat_anchors.append(length)
            self._source_anchors.append(cursor)
        self.text = "".join(pieces) + source[cursor:end]

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]`, which has no space at its ends, came from."""
        flat, source = self._flat_anchors, self._source_anchors
        if len(flat) == 1:  # nothing was changed, as in most paragraphs
            return source[0] + start, source[0] + end
        first = bisect_right(flat, start) - 1
        last = bisect_right(flat, end - 1) - 1
        stop = self._composed_ends.get(end, source[last] + end - flat[last])
        return source[first] + start - flat[first], stop
