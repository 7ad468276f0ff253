"""A context and the text after it, as plain sentences."""

import re
from dataclasses import dataclass

from seamline.text.normal import normalise
from seamline.text.sentences import split_sentences

_QUOTES = re.compile(r'"{2,}')  # tables that were quoted twice on their way out


@dataclass(frozen=True, slots=True)
class Pair:
    """The context's sentences, and the text's. An empty string has none."""

    context: tuple[str, ...]
    sentences: tuple[str, ...]

    @classmethod
    def of(cls, context: str | None, text: str, language: str) -> "Pair":
        """Line breaks, spacing and typography make no difference."""
        return cls(_split(context or "", language), _split(text, language))

    @property
    def joined(self) -> str:
        return " ".join(self.context)

    @property
    def text(self) -> str:
        return " ".join(self.sentences)

    @property
    def flags(self) -> list[str]:
        return [] if self.context else ["empty_context"]


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _split(text: str, language: str) -> tuple[str, ...]:
    plain = _QUOTES.sub('"', normalise(text))
    return tuple(plain[start:end] for start, end in split_sentences(plain, language))
