"""CSV and TSV. DuckDB's sniffer names the dialect; the rows stream through `csv`."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import IO

from seamline.formats.database import connect
from seamline.formats.faults import TooLong, Unreadable
from seamline.formats.grid import Line, name_columns
from seamline.formats.limits import MAX_ROW_CHARACTERS, MEGABYTE
from seamline.formats.rows import Rows
from seamline.formats.streams import encoding_of

_SAMPLE_BYTES = 8 * MEGABYTE
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True, slots=True)
class _Dialect:
    separator: str
    quoted: bool  # quotes follow the standard, so a cell may hold separators and line breaks
    wrapped: bool  # they do not, and yet most rows have a cell in quotes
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
    dialect = _sniff(text)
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


def _sniff(text: str) -> _Dialect:
    import duckdb
    from fsspec.implementations.memory import MemoryFileSystem

    memory, path = MemoryFileSystem(), f"memory://sample-{id(text)}.csv"
    memory.pipe(path, text.encode(errors="replace"))
    try:
        with connect() as database:
            database.register_filesystem(memory)
            ((separator, quote),) = database.execute(
                "SELECT Delimiter, Quote FROM sniff_csv(?, header = true, all_varchar = true,"
                " sample_size = -1, null_padding = true, max_line_size = ?)",
                [path, 4 * _SAMPLE_BYTES],
            ).fetchall()
    except duckdb.Error as error:
        raise Unreadable(
            "No separator and quoting fit all the rows. Look for a double quote that is never "
            "closed, or save the table again from a spreadsheet."
        ) from error
    finally:
        memory.rm(path)
    quoted = quote == '"' or '"' not in text
    closings = text.count(f'"{separator}') + text.count('"\n')
    wrapped = not quoted and 2 * closings > text.count("\n")
    return _Dialect(separator, quoted, wrapped, f"{separator} " in text.lstrip().partition("\n")[0])


def _lines(file: IO[str], dialect: _Dialect) -> Iterator[Line]:
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    reader = csv.reader(
        _physical_lines(file),
        delimiter=dialect.separator,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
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
