"""Any table into items: streamed for `check` and `score`, or held whole for training."""

import gzip
import re
import shutil
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import IO, overload

from seamline.errors import SeamlineError
from seamline.formats.columns import ColumnError, Columns, cell_at, is_plain, words_of
from seamline.formats.delimited import read_delimited
from seamline.formats.faults import Unreadable
from seamline.formats.grid import name_columns
from seamline.formats.items import Item, Selection, encodable
from seamline.formats.json_rows import read_json
from seamline.formats.limits import MEGABYTE
from seamline.formats.parquet import read_parquet
from seamline.formats.rows import SAMPLE_ROWS, Row, Rows, cell_text
from seamline.formats.streams import is_gzip, open_bytes, peek, suffix_of
from seamline.formats.workbook import read_sheets
from seamline.text.parse import MAX_CHARACTERS

_JSON = (".json", ".jsonl", ".ndjson")
WORKBOOKS = (".xlsx", ".xlsm")
SUFFIXES = (".csv", ".tsv", ".tab", *_JSON, ".parquet", *WORKBOOKS)
OTHER_TABLES = (".xls", ".xlsb", ".ods", ".numbers", ".arrow", ".feather")
_JSON_START = re.compile(rb"(\xef\xbb\xbf)?\s*[{\[]")
_NOTES = re.compile(r"read ?me|notes?|instructions?|about|info(rmation)?|rubric|key|cover", re.I)
_SAMPLE_CHARACTERS = 4 * MEGABYTE


class OpenTable:
    """A table whose columns have been found. `items` can be read once."""

    def __init__(self, name: str, table: Rows, selection: Selection) -> None:
        self.name = name
        self.sample = _sample(table.rows)
        self._rows = chain(self.sample, table.rows)
        self._selection = selection
        if not self.sample:
            raise Unreadable("The table has no rows.")
        if all(row.fault for row in self.sample) and not table.columns:
            raise Unreadable(f"No row can be read: {self.sample[0].place}: {self.sample[0].fault}")
        columns = Columns(table.columns, self.sample)
        self._named = {name: columns.named(name) for name in selection.names}
        others = [self._named[n] for n in (selection.id, selection.context, selection.per) if n]
        self.text = self._named[selection.text] if selection.text else columns.text(others)
        self._id = self._named[selection.id] if selection.id else columns.id([self.text])

    def spelling(self, name: str) -> str:
        """A name of the selection as the table spells it."""
        return ".".join(self._named[name])

    def items(self) -> Iterator[Item]:
        with _faults_named(self.name):
            for number, row in enumerate(self._rows, 1):
                yield self._item(number, row)

    def _item(self, number: int, row: Row) -> Item:
        chosen, place, fault = self._selection, f"{self.name}, {row.place}", row.fault
        cell = cell_at(row.cells, self.text)
        if not fault and self.text[0] not in row.cells:
            fault = Unreadable(f"It has no '{'.'.join(self.text)}'.")
        elif not fault and not is_plain(cell):
            fault = Unreadable(
                f"Its '{'.'.join(self.text)}' holds JSON, not a text. Reach into it with dots, "
                "as in --text messages.-1.content."
            )
        kept = dict(row.cells) if chosen.keep_all else {}
        kept |= {self.spelling(n): cell_at(row.cells, self._named[n]) for n in chosen.keep}
        given = cell_text(cell_at(row.cells, self._id)).strip() if self._id else ""

        def text_in(name: str) -> str:
            return _text(cell_at(row.cells, self._named[name]))

        return Item(
            id=encodable(given or f"{self.name}:{number}"),
            text=type(fault)(f"{place}: {fault}").document() if fault else _text(cell),
            context=text_in(chosen.context) if chosen.context else None,
            per=text_in(chosen.per).strip() if chosen.per else None,
            kept=kept,
            place=place,
        )


def split_sheet(name: str | Path) -> tuple[Path, str | None]:
    """`book.xlsx#Autumn` is that workbook's sheet Autumn."""
    book, _, sheet = str(name).rpartition("#")
    if suffix_of(book) in WORKBOOKS and not Path(name).exists():
        return Path(book), sheet
    return Path(name), None


def shown_names(paths: Sequence[str | Path]) -> list[str]:
    """What ids call each table: its file's name, or its whole path where two share a name."""
    uses = Counter(Path(path).name for path in paths)
    return [str(path) if uses[Path(path).name] > 1 else Path(path).name for path in paths]


@contextmanager
def open_table(
    name: str | Path, selection: Selection, shown: str | None = None
) -> Iterator[OpenTable]:
    """Open a table of any format. `shown` is its name in ids, if not the file's own."""
    with ExitStack() as files:
        with _faults_named(encodable(str(name))):
            stream = files.enter_context(open_bytes(split_sheet(name)[0]))
        yield table_in(stream, str(name), selection, shown)


def table_in(
    stream: IO[bytes], name: str, selection: Selection, shown: str | None = None
) -> OpenTable:
    """The table in an open file or pipe. With no known extension, it is JSON or CSV."""
    path, sheet = split_sheet(name)
    suffix, shown = suffix_of(path), encodable(shown or Path(name).name)
    with _faults_named(encodable(name)):
        if suffix in OTHER_TABLES:
            raise Unreadable(f"{suffix} files cannot be read. Save it as .xlsx, .csv or Parquet.")
        if suffix in WORKBOOKS:
            return _only_sheet(shown, stream, sheet, selection)
        if suffix == ".parquet":
            if is_gzip(path):
                raise Unreadable("Parquet is packed already and is read in place. Unzip it.")
            return OpenTable(shown, read_parquet(path), selection)
        if suffix in _JSON or (suffix not in SUFFIXES and _JSON_START.match(peek(stream))):
            return OpenTable(shown, read_json(stream, lines=suffix != ".json"), selection)
        return OpenTable(shown, _delimited(stream, selection), selection)


def _delimited(stream: IO[bytes], selection: Selection) -> Rows:
    if not stream.seekable():
        pipe, stream = stream, tempfile.TemporaryFile()  # noqa: SIM115  the rows outlive this call
        shutil.copyfileobj(pipe, stream)
        stream.seek(0)
    return read_delimited(stream, selection.names)


def _only_sheet(name: str, stream: IO[bytes], chosen: str | None, wanted: Selection) -> OpenTable:
    sheets = read_sheets(stream)
    titles = [title for title in sheets if chosen is None or words_of(title) == words_of(chosen)]
    if not titles:
        raise ColumnError(f"There is no sheet '{chosen}'. The sheets are {', '.join(sheets)}.")
    usable, mistakes = {}, []
    for title in titles:
        try:
            usable[title] = OpenTable(name, name_columns(sheets[title], wanted.names), wanted)
        except SeamlineError as mistake:
            mistakes.append(mistake)
    usable = {title: x for title, x in usable.items() if not _NOTES.fullmatch(title)} or usable
    if len(usable) > 1:
        raise ColumnError(
            f"Several sheets hold texts: {', '.join(usable)}. "
            f"Name each one that you want, as in '{name}#{next(iter(usable))}'."
        )
    if not usable:
        raise max(mistakes, key=lambda mistake: len(str(mistake)))  # the one that lists columns
    return next(iter(usable.values()))


def _text(cell: object) -> str:
    """One character past the limit is enough to make a text `too_long`, so no more is held."""
    return encodable(cell_text(cell)[: MAX_CHARACTERS + 1])


def _sample(rows: Iterator[Row]) -> list[Row]:
    sample, size = [], 0
    for row in rows:
        sample.append(row)
        size += sum(len(value) for value in row.cells.values() if isinstance(value, str))
        if len(sample) == SAMPLE_ROWS or size > _SAMPLE_CHARACTERS:
            break
    return sample


@contextmanager
def _faults_named(name: str) -> Iterator[None]:
    try:
        yield
    except SeamlineError as mistake:
        raise type(mistake)(f"{name}: {mistake}") from None
    except (gzip.BadGzipFile, zlib.error, EOFError, UnicodeError):
        raise Unreadable(f"{name}: The file is damaged or cut short. Copy it again.") from None
    except OSError as error:
        raise Unreadable(f"{name}: {error.strerror}.") from None


@dataclass(frozen=True, slots=True)
class Table:
    """The rows of one or more tables, in memory."""

    ids: list[str]
    texts: list[str]
    contexts: list[str] | None
    places: list[str]
    text_column: str
    columns: dict[str, list[str]]

    @overload
    def column(self, name: str) -> list[str]: ...
    @overload
    def column(self, name: None) -> None: ...
    def column(self, name: str | None) -> list[str] | None:
        """A column that `read_table` was asked for, as trimmed text. A blank is ''."""
        return None if name is None else self.columns[name]


def read_table(
    paths: Sequence[str | Path],
    *,
    text: str | None = None,
    id: str | None = None,
    context: str | None = None,
    columns: Iterable[str | None] = (),
) -> Table:
    """Read tables whole. A missing column or a row that cannot be read is an error."""
    names = tuple(dict.fromkeys(name for name in columns if name))
    selection = Selection(text=text, id=id, context=context, keep=names)
    table = Table([], [], [] if context else None, [], "", {name: [] for name in names})
    for path, shown in zip(paths, shown_names(paths), strict=True):
        with open_table(path, selection, shown) as opened:
            table = replace(table, text_column=table.text_column or ".".join(opened.text))
            for item in opened.items():
                if not isinstance(item.text, str):
                    raise SeamlineError(str(item.text.reason))
                table.ids.append(item.id)
                table.texts.append(item.text)
                table.places.append(str(item.place))
                if table.contexts is not None:
                    table.contexts.append(item.context or "")
                for name, values in table.columns.items():
                    values.append(encodable(cell_text(item.kept[opened.spelling(name)])).strip())
    return table
