"""Words within a sentence."""

import re

from seamline.text.document import Word
from seamline.text.function_words import FUNCTION_WORDS, NO_WORDS
from seamline.text.normal import Flat, normalise

# What anonymisers, templates and links leave behind: @CAPS1, Generic_Name, [NAME], <URL>, XXX.
_PLACEHOLDER = r"""
    @[A-Z]+\d+ | @\w+ | (?:https?://|www\.)\S*[\w/]
  | (?<=\[)[A-Z][\w ]{0,30}(?=\]) | (?<=<)\w{1,30}(?=>) | (?<=\{)\w{1,30}(?=\}) | X{3,}\b
"""
# Apostrophes part words (l'ape, bee's), except in don't and O'Brien.
_WORD = re.compile(
    rf"""(?P<placeholder>{_PLACEHOLDER})
      | (?P<word>\w+(?:[-.&]\w+|(?<=\d)[,:]\d+|(?<=[nN])['’`´][tT]\b|(?<=\bO)['’][A-Z]\w+)*)
        (?:['’`´](?i:s|re|ve|ll|d|m)\b)?""",
    re.VERBOSE,
)


def find_words(flat: Flat, start: int, end: int, plain: str, language: str) -> tuple[Word, ...]:
    """Return the words of `flat.text[start:end]`, whose normalised form is `plain`."""
    function_words = FUNCTION_WORDS.get(language, NO_WORDS)
    words = []
    cursor = 0
    for match in _WORD.finditer(flat.text, start, end):
        first, last = match.span(match.lastgroup or 0)
        text = flat.text[first:last]
        if not text.isalnum() or not text.isascii():
            text = normalise(text)
        at = plain.find(text, cursor)
        if at < 0 or not text:  # a rare character that composes with its neighbour
            continue
        cursor = at + len(text)
        content = (
            match.lastgroup == "word"
            and text.lower() not in function_words
            and "_" not in text
            and (len(text) > 1 or not text.isascii())
            and (text[0].isalpha() or text[-1].isalpha())
        )
        words.append(Word(*flat.source_span(first, last), at, cursor, content))
    return tuple(words)
