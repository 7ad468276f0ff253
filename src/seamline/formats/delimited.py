"""CSV and TSV. Libraries' sniffers name the dialect; the rows stream through `csv`."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

from seamline.formats.columns import is_id_name
from seamline.formats.database import connect
from seamline.formats.faults import TooLong, Unreadable
from seamline.formats.grid import Line, name_columns, names_a_column
from seamline.formats.limits import MAX_ROW_CHARACTERS, MEGABYTE
from seamline.formats.rows import Rows
from seamline.formats.streams import encoding_of

_SAMPLE_BYTES = 8 * MEGABYTE
_SEPARATORS = ",;\t|"
_TITLE_LINES = 20
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True, slots=True)
class _Dialect:
    separator: str
    quoted: bool  # quotes follow the standard, so a cell may hold separators and line breaks
    escaped: bool  # with a backslash before a quote inside a cell, as Spark writes it
    wrapped: bool  # quotes are not standard, and yet many rows have a cell in quotes
    padded: bool  # a space follows each separator


def read_delimited(stream: IO[bytes], wanted: Collection[str]) -> Rows:
    """The rows of a CSV or TSV file, in whatever dialect. The stream must be able to seek."""
    sample = _sample(stream)
    encoding = encoding_of(sample)
    text = re.sub(r"\r\n?", "\n", sample.decode(encoding))
    if not text.strip():
        raise Unreadable("The table is empty.")
    if len(sample) >= _SAMPLE_BYTES:
        text = _whole_rows(text)
    dialect = _sniff(text, _header_separator(text, wanted))
    file = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")
    table = name_columns(_lines(file, dialect), wanted, dialect.separator)
    if len(table.columns) == 1 and re.search(r"\S[,;]\S|\t", table.columns[0]):
        raise Unreadable(
            "The header's columns could not be told apart. Look for a double quote that is "
            "never closed, or save the table again from a spreadsheet."
        )
    return table


def _sample(stream: IO[bytes]) -> bytes:
    sample = bytearray(stream.read(_SAMPLE_BYTES))
    while sample and sample[-1] >= 0x80 and len(sample) < 2 * _SAMPLE_BYTES:
        if not (more := stream.read(2)):  # up to the end of a character, in UTF-16 too
            break
        sample += more
    stream.seek(0)
    return bytes(sample)


def _whole_rows(text: str) -> str:
    """The text up to its last line break that no quotes enclose."""
    end = position = quotes = 0
    for line in text.split("\n")[:-1]:
        position += len(line) + 1
        quotes += line.count('"')
        end = end if quotes % 2 else position
    return text[:end] or text


def _header_separator(text: str, wanted: Collection[str]) -> str | None:
    """Prose is full of commas and semicolons, so the sniffer does best on the header alone."""
    for line in text.split("\n", _TITLE_LINES)[:_TITLE_LINES]:
        cells = [cell.strip('"') for cell in re.split(f"[{_SEPARATORS}]", line[:10_000])]
        named = names_a_column(cells, wanted) or any(map(is_id_name, cells))
        if named and cells[1:] and not any(cell.startswith(" ") for cell in cells):
            with suppress(csv.Error):
                return csv.Sniffer().sniff(line[:10_000], _SEPARATORS).delimiter
    return None


def _sniff(text: str, separator: str | None) -> _Dialect:
    import duckdb
    from fsspec.implementations.memory import MemoryFileSystem

    memory, path = MemoryFileSystem(), f"memory://sample-{id(text)}.csv"
    # Left in, apostrophes and hashes in the prose could be taken for quotes and comments.
    memory.pipe(path, re.sub("['#]", "_", text).encode(errors="replace"))
    known = {"delim": separator} if separator else {}
    try:
        with connect() as database:
            database.register_filesystem(memory)
            ((found, quote, escape),) = database.execute(
                "SELECT Delimiter, Quote, Escape FROM sniff_csv($path, header = true,"
                " all_varchar = true, sample_size = -1, null_padding = true,"
                f" max_line_size = {4 * _SAMPLE_BYTES}{', delim = $delim' * len(known)})",
                {"path": path} | known,
            ).fetchall()
    except duckdb.Error as error:
        raise Unreadable(
            "No separator and quoting fit all the rows. Look for a double quote that is never "
            "closed, or save the table again from a spreadsheet."
        ) from error
    finally:
        memory.rm(path)
    quoted = quote == '"' or '"' not in text
    escaped = quoted and escape == "\\" and '\\"' in text
    closings = text.count(f'"{found}') + text.count('"\n')
    wrapped = not quoted and 3 * closings > text.count("\n")
    padded = not separator and f"{found} " in text.lstrip().partition("\n")[0]
    return _Dialect(found, quoted, escaped, wrapped, padded)


def _lines(file: IO[str], dialect: _Dialect) -> Iterator[Line]:
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    reader = csv.reader(
        _physical_lines(file),
        delimiter=dialect.separator,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
        escapechar="\\" if dialect.escaped else None,
        skipinitialspace=dialect.padded,
        strict=True,
    )
    while True:
        place = f"line {reader.line_num + 1}"
        try:
            values = next(reader, None)
        except csv.Error as error:
            # Where this row ends is unknown, so the rows after it cannot be trusted.
            raise Unreadable(
                f"The row at {place} has a misplaced double quote or a cell of more than "
                f"{MAX_ROW_CHARACTERS:,} characters. Write a quote inside a cell twice."
            ) from error
        if values is None:
            return
        fault = None
        if any(not value.isascii() and _UNDECODED.search(value) for value in values):
            fault = Unreadable("Its encoding differs from the rest. Save the table as UTF-8.")
        yield Line(place, list(map(_unwrapped, values)) if dialect.wrapped else values, fault)


def _physical_lines(file: IO[str]) -> Iterator[str]:
    while line := file.readline(MAX_ROW_CHARACTERS):
        if len(line) == MAX_ROW_CHARACTERS:
            raise TooLong(f"A row has more than {MAX_ROW_CHARACTERS:,} characters. Remove it.")
        yield line


def _unwrapped(value: str) -> str:
    enclosed = len(value) > 1 and value[0] == value[-1] == '"'
    return value[1:-1].replace('""', '"') if enclosed else value
