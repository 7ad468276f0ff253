"""JSON Lines, streamed, and JSON files that hold a list or a mapping of records."""

import io
import json
from collections.abc import Iterator
from itertools import chain
from typing import IO, Any

from seamline.formats.columns import is_text_name
from seamline.formats.faults import TooLong, Unreadable
from seamline.formats.limits import MAX_ROW_CHARACTERS
from seamline.formats.rows import Row, Rows
from seamline.formats.streams import peek

_TOO_LONG = f"more than {MAX_ROW_CHARACTERS:,} characters"
_PARTS_OF_A_TEXT = ("paragraphs", "sentences")


def read_json(stream: IO[bytes], *, lines: bool) -> Rows:
    """The file's records. `lines` says that its name promises one a line; many that do not, do."""
    encoding = json.detect_encoding(peek(stream)[:4])
    file = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
    numbered = _numbered_lines(file)
    first = next(numbered, None)
    if first is None:
        raise Unreadable("The table is empty.")
    opening = (first[1] or "").strip()
    if opening.startswith("[") or opening == "{" or not (lines or opening.endswith("}")):
        start = "\n" * (first[0] - 1) + (first[1] or "")
        return Rows([], _whole(start + file.read(MAX_ROW_CHARACTERS), first[1] is None))
    second = next(numbered, None)
    if second is None and not lines:
        return Rows([], _whole(opening, False))
    return Rows([], (_line(*line) for line in chain([first], filter(None, [second]), numbered)))


def _numbered_lines(file: IO[str]) -> Iterator[tuple[int, str | None]]:
    """The lines that are not blank. One past the limit is None, and is never held whole."""
    number = 0
    while line := file.readline(MAX_ROW_CHARACTERS):
        number += 1
        if len(line) == MAX_ROW_CHARACTERS and not line.endswith("\n"):
            while line and not line.endswith("\n"):
                line = file.readline(io.DEFAULT_BUFFER_SIZE * 128)
            yield number, None
        elif not line.isspace():
            yield number, line


def _line(number: int, line: str | None) -> Row:
    place = f"line {number}"
    if line is None:
        return Row(place, {}, TooLong(f"It has {_TOO_LONG}."))
    try:
        return _record(place, _parse(line.rstrip("\n").removeprefix("\ufeff"), by_line=True))
    except Unreadable as fault:
        return Row(place, {}, fault)


def _whole(text: str, cut: bool) -> Iterator[Row]:
    if cut or len(text) > MAX_ROW_CHARACTERS:
        raise TooLong(f"The file is one JSON value of {_TOO_LONG}. Save it as JSON Lines.")
    value = _parse(text, by_line=False)
    if isinstance(value, dict):
        value = _records_within(value)
    records = value if isinstance(value, list) else [value]
    return (_record(f"record {number}", record) for number, record in enumerate(records, 1))


def _records_within(outer: dict[str, Any]) -> list[Any]:
    """The table that one object holds, in any of the shapes that pandas and scripts write."""
    values = list(outer.values())
    if isinstance(outer.get("columns"), list) and isinstance(rows := outer.get("data"), list):
        names = list(map(str, outer["columns"]))
        return [dict(zip(names, x, strict=False)) if isinstance(x, list) else x for x in rows]
    if values and all(isinstance(inner, dict) for inner in values):
        if not _are_columns(outer):
            return [{"id": key} | inner for key, inner in outer.items()]
        keys = dict.fromkeys(chain.from_iterable(values))
        return [{name: column.get(key) for name, column in outer.items()} for key in keys]
    lists = [value for value in values if isinstance(value, list) and value]
    if wrapped := [value for value in lists if isinstance(value[0], dict)]:
        return wrapped[0] if len(wrapped) == 1 and "text" not in outer else [outer]
    parallel = len(lists) == len(values) and len(set(map(len, lists))) == 1
    if parallel and outer.keys().isdisjoint(_PARTS_OF_A_TEXT) and list(outer) != ["text"]:
        return [dict(zip(outer, row, strict=True)) for row in zip(*lists, strict=True)]
    return [outer]


def _are_columns(outer: dict[str, dict[str, Any]]) -> bool:
    """`{"text": {"0": ...}}` is columns by name, and `{"a": {"text": ...}}` is records by id."""
    inner = {key for value in outer.values() for key in value}
    if any(map(is_text_name, inner)):
        return False
    return any(map(is_text_name, outer)) or all(map(str.isdecimal, inner))


def _record(place: str, value: Any) -> Row:
    if isinstance(value, dict):
        return Row(place, value)
    if isinstance(value, str):
        return Row(place, {"text": value})
    return Row(place, {}, Unreadable("It is JSON, but neither an object nor a text."))


def _parse(text: str, *, by_line: bool) -> Any:
    try:
        return json.loads(text.encode(), strict=False, parse_constant=lambda _: None)
    except UnicodeError:
        raise Unreadable("It is not UTF-8, as JSON must be. Save the file as UTF-8.") from None
    except json.JSONDecodeError as error:
        where = f"column {error.colno}" if by_line else f"line {error.lineno}"
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        fix = " Write one record a line, as jq -c does." * (cause == "Extra data")
        raise Unreadable(f"It is not valid JSON at {where}: {cause}.{fix}") from None
    except (RecursionError, ValueError):
        raise Unreadable("Its JSON is nested too deeply, or has an endless number.") from None
