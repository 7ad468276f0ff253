"""A text as blocks, sentences and words. Offsets are code points of `Document.text`."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

BlockKind = Literal["paragraph", "heading", "list_item", "code", "table", "matter"]
Status = Literal[
    "ok",
    "empty",
    "too_short",
    "no_sentence_boundaries",
    "not_prose",
    "too_long",
    "unsupported_language",
    "unreadable",
]


@dataclass(frozen=True, slots=True)
class Block:
    """`matter` is what frames the prose: a name, a date, a greeting, a signature, references."""

    kind: BlockKind
    start: int
    end: int


class Word(NamedTuple):
    """`plain_start` and `plain_end` index the sentence's `plain` text, which encoders read."""

    start: int
    end: int
    plain_start: int
    plain_end: int
    content: bool  # neither a function word nor a placeholder


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence of prose. `plain` is its normalised text, without markup."""

    start: int
    end: int
    plain: str
    words: tuple[Word, ...]
    paragraph: int
    after_heading: bool = False
    list_item: bool = False
    dialogue: bool = False  # it holds or continues quoted speech
    runs_on: bool = False  # it is a later clause of a run-on, with at most a comma before it


@dataclass(frozen=True, slots=True)
class Document:
    """`sentences` holds only what is judged; `status` says whether that is enough for a score."""

    text: str
    blocks: tuple[Block, ...]
    sentences: tuple[Sentence, ...]
    language: str | None
    coverage: float | None
    status: Status = "ok"
    reason: str | None = None
