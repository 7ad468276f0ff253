"""From what a user passes to what a model learns from. Each row is read once."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import repeat
from typing import Any

import numpy as np

from seamline.encoders.cache import Cache
from seamline.errors import SeamlineError
from seamline.models.length import count_words
from seamline.models.protocol import Model, Row, Setup
from seamline.models.repetition import find_repetition
from seamline.text.document import Document, Status
from seamline.text.normal import normalise
from seamline.text.parse import MAX_CHARACTERS, parse

_END = object()
_SAMPLE = 200
_LEAST_COVERAGE = 0.6  # models read only the prose, so much else calls for a look


@dataclass(frozen=True, slots=True)
class Reading:
    """A row as one kind of model has read it. Any fold or seed of that model can use it."""

    row: Row
    kind: type[Model[Any]]
    setup: Setup
    features: Any = None
    words: int = 0
    repeated: float = 0.0
    language: str | None = None
    prose: bool = True

    def suits(self, model: Model[Any]) -> bool:
        same_setup = replace(self.setup, seed=model.setup.seed) == model.setup
        return self.kind is type(model) and same_setup


def each_row(rows: Iterable[Any]) -> Iterator[Row | Reading]:
    """Texts, documents, pairs or readings, from a list, an array or a data frame."""
    if isinstance(rows, str | bytes | Document):
        raise SeamlineError("Give a list of texts, not one text: wrap it in [ ].")
    return map(as_row, rows.to_numpy() if hasattr(rows, "to_numpy") else rows)


def with_columns(rows: Iterable[Any], **columns: Any) -> Iterator[tuple[Any, ...]]:
    """Each row with its value from every column. None or a single value stands for all rows."""
    for name, column in columns.items():
        if getattr(column, "shape", ())[1:] == (1,):  # a frame or a matrix of one column
            columns[name] = np.asarray(column)[:, 0]
    single = {name: x is None or np.isscalar(x) for name, x in columns.items()}
    streams = {name: repeat(x) if single[name] else iter(x) for name, x in columns.items()}
    for row in rows:
        values = {name: next(stream, _END) for name, stream in streams.items()}
        if short := [name for name, value in values.items() if value is _END]:
            raise SeamlineError(f"There are more rows than values in {short[0]}: give one a row.")
        yield row, *values.values()
    for name, stream in streams.items():
        if not single[name] and next(stream, _END) is not _END:
            raise SeamlineError(f"There are more values in {name} than rows: give one a row.")


def as_row(given: Any) -> Row | Reading:
    if isinstance(given, Row | Reading):
        return given
    if isinstance(given, Document):
        return Row(given.text, document=given)
    if isinstance(given, tuple | list | np.ndarray) and len(given) in (1, 2):
        return Row(_text(given[-1]), _text(given[0]) if len(given) == 2 else None)
    return Row(_text(given))


def row_of(item: Row | Reading) -> Row:
    return item.row if isinstance(item, Reading) else item


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return str(cell).encode(errors="replace").decode()  # tokenizers refuse lone surrogates
    if cell is None or str(cell) in ("nan", "<NA>"):  # how data frames hold an empty cell
        return ""
    raise SeamlineError(f"A row must be a text or a (context, text) pair, not {cell!r:.60}.")


def obstacle(row: Row) -> tuple[Status, str | None] | None:
    """Why the row can have no prediction, if so."""
    if row.document and row.document.status in ("unreadable", "too_long"):
        return row.document.status, row.document.reason
    if max(len(row.text), len(row.context or "")) > MAX_CHARACTERS:
        return "too_long", f"The text has more than {MAX_CHARACTERS:,} characters."
    if not normalise(row.text[:100]) and not normalise(row.text):
        return "empty", "There is no text."
    return None


def fingerprint(row: Row) -> int:
    """A hash that survives changes of case, spacing and typography."""
    parts = ["".join(normalise(x).casefold().split()) for x in (row.context or "", row.text)]
    return int.from_bytes(hashlib.sha256("\n".join(parts).encode()).digest()[:8], signed=True)


def openings(items: Sequence[Row | Reading]) -> Iterator[Document]:
    """The first page of each row in a sample from the whole table."""
    for row in map(row_of, items[:: -(-len(items) // _SAMPLE)]):
        yield parse(f"{row.context or ''} {row.text}"[:2000].strip())


def main_language(items: Sequence[Row | Reading]) -> str:
    """The commonest language."""
    if isinstance(items[0], Reading):
        return items[0].setup.language
    found = Counter(document.language for document in openings(items))
    return next((language for language, _ in found.most_common() if language), "en")


def read(item: Row | Reading, model: Model[Any], cache: Cache) -> Reading:
    """Parse and encode a row, unless that has been done for this kind of model."""
    if isinstance(item, Reading) and item.suits(model):
        return item
    row = row_of(item)
    reading = Reading(row, type(model), model.setup)
    if obstacle(row):
        return reading
    reading = replace(reading, words=count_words(row.text))
    if row.context is not None:
        return replace(reading, features=model.read(row, cache))
    document = row.document or parse(row.text)
    found = document.language
    if found != model.setup.language and not row.document:
        document = parse(row.text, language=model.setup.language)
    return replace(
        reading,
        features=model.read(replace(row, document=document), cache),
        repeated=find_repetition(document.sentences).share,
        language=found,
        prose=document.status != "not_prose" and (document.coverage or 0) >= _LEAST_COVERAGE,
    )
