"""Quoted speech, where a change of speaker is no break in coherence."""

import re

_QUOTATION = re.compile(
    r"""["“„«»][^"“”„«»]*+(?:["”“»«]|$)
      | ``.{0,1000}?(?:''|$)
      | (?<![\w'])['‘](?=[A-Z])(?:[^'‘’]|['’](?=\w)){0,1000}+['’]""",
    re.VERBOSE,
)
_SPOKEN_END = re.compile(r"[,.!?…—–] ?\W{1,2}$")
# A dash opens a turn in much European fiction, and a name with a colon does in a transcript.
_TURN = re.compile(r"[—–―]|-(?=[^\W\d])|(?:[A-Z]{2,}(?: [A-Z]{2,})?|[QA]): ")


def speech_spans(paragraph: str) -> list[tuple[int, int]]:
    """Return the stretches that someone says. Titles and scare quotes are not among them."""
    if _TURN.match(paragraph):
        return [(0, len(paragraph))]
    return [match.span() for match in _QUOTATION.finditer(paragraph) if _is_spoken(match)]


def opens_speech(text: str) -> bool:
    """Whether the text starts with a quotation mark or a speaker's dash."""
    return text.startswith(tuple("\"'“‘„«»—–―"))


def _is_spoken(quotation: re.Match[str]) -> bool:
    start, end = quotation.span()
    before = quotation.string[max(0, start - 2) : start].strip()
    after = quotation.string[end : end + 1]
    opens = before in ("", ".", "!", "?", ":", ",")
    if _SPOKEN_END.search(quotation[0][-5:]):
        return opens or quotation[0].count(" ") > 3
    return opens and after in ("", ",", ".")
