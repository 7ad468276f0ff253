"""Rows out, as JSON Lines, JSON, CSV, TSV, Excel or Parquet. Memory does not grow with them."""

import csv
import gzip
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from seamline.errors import SeamlineError
from seamline.formats.columns import words_of
from seamline.formats.database import connect, exact_path
from seamline.formats.destination import MAKER, replacing
from seamline.formats.limits import MAX_ROW_CHARACTERS
from seamline.formats.rows import cell_text
from seamline.formats.streams import is_gzip, suffix_of

Record = dict[str, Any]
NESTED = (".jsonl", ".ndjson", ".json")  # the formats that hold whole records
SHEET_ROWS = 1_048_575
_CELL_CHARACTERS = 32_767
_CUT = " [cut here: a workbook's cell holds no more]"
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def json_line(record: Record) -> str:
    """ASCII, so that no reader's encoding or idea of a line break can spoil it."""
    return json.dumps(record, allow_nan=False) + "\n"


def with_kept(result: Record, kept: Record) -> Record:
    """The result, then the input's columns. One whose name is taken gets `input_` before it."""
    merged = dict(result)
    taken = {*map(words_of, result), *map(words_of, ("text", "moves") if "seams" in result else ())}
    for name, value in kept.items():
        if words_of(name) == "id" and str(value).strip() == result["id"]:
            continue
        while words_of(name) in taken:
            name = f"input_{name}"
        taken.add(words_of(name))
        merged[name] = value
    return merged


def jsonable(kept: dict[str, Any]) -> Record:
    """Dates and the like become text, and numbers that JSON lacks become null."""
    return json.loads(json.dumps(kept, default=str, skipkeys=True), parse_constant=lambda _: None)


def write_rows(path: Path, rows: Iterable[Record], declared: dict[str, type] | None = None) -> None:
    """Write the rows in the format that the name gives.

    Tables read `rows` twice. `declared` names leading columns, with types for when all are null.
    """
    if isinstance(rows, Iterator):
        rows = list(rows)
    suffix = suffix_of(path)
    with replacing(path) as temporary:
        if suffix in NESTED:
            with _text_file(temporary, is_gzip(path)) as file:
                file.writelines(_json_list(rows) if suffix == ".json" else map(json_line, rows))
            return
        columns, plain = _survey(rows, declared or {})
        if suffix == ".xlsx":
            _write_workbook(temporary, rows, list(columns))
        elif suffix == ".parquet":
            _write_parquet(temporary, rows, columns)
        else:
            with _text_file(temporary, is_gzip(path)) as file:
                file.write("" if plain else "\ufeff")  # without this mark Excel garbles accents
                writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
                writer.writerow(map(_inert, columns))
                writer.writerows([_inert(row.get(name)) for name in columns] for row in rows)


@contextmanager
def _text_file(path: Path, packed: bool) -> Iterator[IO[str]]:
    with ExitStack() as files:
        file: Any = files.enter_context(path.open("wb"))
        if packed:  # with no name or time in it, so that the bytes depend on the rows alone
            file = files.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
        yield files.enter_context(io.TextIOWrapper(file, "utf-8", "replace", newline=""))


def _json_list(rows: Iterable[Record]) -> Iterator[str]:
    yield "["
    for index, row in enumerate(rows):
        yield ("," if index else "") + "\n" + json_line(row).rstrip("\n")
    yield "\n]\n"


def _survey(rows: Iterable[Record], declared: dict[str, type]) -> tuple[dict[str, type], bool]:
    """Every column with a type that holds all its values, and whether everything is ASCII."""
    seen: dict[str, set[type]] = {name: set() for name in declared}
    plain = True
    for row in rows:
        for name, value in row.items():
            kinds = seen.setdefault(name, set())
            if value is not None:
                kinds.add(str if isinstance(value, int) and abs(value) >= 2**63 else type(value))
                plain = plain and cell_text(value).isascii()
    columns: dict[str, type] = {}
    for name, kinds in seen.items():
        kinds = kinds or {declared.get(name, str)}
        fitting = (kind for kind, held in _HOLDS.items() if kinds <= held)
        columns[name] = next(fitting, str)
    return columns, plain and all(map(str.isascii, columns))


_HOLDS: dict[type, set[type]] = {bool: {bool}, int: {int}, float: {int, float}}


def _inert(value: Any) -> str:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text."""
    text = cell_text(value)
    risky = not isinstance(value, int | float) and _FORMULA.match(text)
    return f"'{text}" if risky and not _NUMBER.fullmatch(text) else text


def _write_workbook(path: Path, rows: Iterable[Record], columns: list[str]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    book.properties.creator = MAKER
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "B2"
    for position, name in enumerate(columns, 1):
        wide = name in ("id", "flags", "reason")
        sheet.column_dimensions[get_column_letter(position)].width = 32 if wide else 13

    def cell(value: Any) -> Any:
        # A sheet's numbers have 15 digits, so a longer id must be text to survive.
        if value is None or (isinstance(value, int | float) and abs(value) < 1e15):
            return value
        text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", cell_text(value))
        if len(text) > _CELL_CHARACTERS:
            text = text[: _CELL_CHARACTERS - len(_CUT)] + _CUT
        made = WriteOnlyCell(sheet, text.encode(errors="replace").decode())
        made.data_type = "s"  # never a formula
        return made

    header = [cell(name) for name in columns]
    for title in header:
        title.font = Font(bold=True)
    sheet.append(header)
    for number, row in enumerate(rows, 1):
        if number > SHEET_ROWS:
            raise SeamlineError(f"A sheet holds {SHEET_ROWS:,} rows. Write .csv or .parquet.")
        sheet.append([cell(row.get(name)) for name in columns])
    book.save(path)


def _write_parquet(path: Path, rows: Iterable[Record], columns: dict[str, type]) -> None:
    import duckdb

    types = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", str: "VARCHAR"}
    keys = {f"c{position}": name for position, name in enumerate(columns)}
    staged = path.with_suffix(".rows")
    names = ", ".join(
        f'{key} AS "{name.replace(chr(34), chr(34) * 2)}"' for key, name in keys.items()
    )

    def typed(value: Any, kind: type) -> Any:
        return cell_text(value) if kind is str and value is not None else value

    try:
        with _text_file(staged, packed=False) as file:
            for row in rows:
                cells = {key: typed(row.get(name), columns[name]) for key, name in keys.items()}
                file.write(json.dumps(cells, ensure_ascii=False) + "\n")
        with connect() as database:
            database.execute(
                f"COPY (SELECT {names} FROM read_json($rows, format = 'newline_delimited',"
                " columns = $types, maximum_object_size = $longest, hive_partitioning = false))"
                " TO $path (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 10240,"
                f" KV_METADATA {{maker: '{MAKER}'}})",
                {
                    "rows": exact_path(staged),
                    "types": {key: types[columns[name]] for key, name in keys.items()},
                    "longest": min(staged.stat().st_size + 1024, 2 * MAX_ROW_CHARACTERS),
                    "path": str(path),
                },
            )
    except duckdb.IOException as error:
        raise OSError(str(error)) from error
    finally:
        staged.unlink(missing_ok=True)
