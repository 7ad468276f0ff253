"""One text on its way from a file to a result."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from seamline.text.document import Document


@dataclass(frozen=True, slots=True)
class Selection:
    """The columns that the user named. `keep` and `keep_all` are copied to the output."""

    text: str | None = None
    id: str | None = None
    context: str | None = None
    per: str | None = None
    keep: tuple[str, ...] = ()
    keep_all: bool = False

    @property
    def keeps(self) -> bool:
        return bool(self.keep) or self.keep_all

    @property
    def names(self) -> list[str]:
        return [name for name in (self.text, self.id, self.context, self.per, *self.keep) if name]


@dataclass(frozen=True, slots=True)
class Item:
    """`text` is a Document if it came out of Word, HTML or PDF, or could not be read at all."""

    id: str
    text: str | Document
    context: str | None = None
    per: str | None = None
    kept: dict[str, Any] = field(default_factory=dict)
    place: str | None = None  # in a table: its name, and the line or row
    path: Path | None = None  # of a document


def encodable(text: str) -> str:
    """The text with each half of a broken surrogate pair replaced, and its length unchanged."""
    return text if text.isascii() else text.encode(errors="replace").decode()
