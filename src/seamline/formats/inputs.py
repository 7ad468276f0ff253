"""From the INPUT arguments to a stream of items. Mistakes surface before the first is read."""

import io
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import cast

from seamline.errors import SeamlineError
from seamline.formats import documents, tables
from seamline.formats.columns import is_id_name, is_text_name
from seamline.formats.destination import is_own_output
from seamline.formats.faults import Unreadable
from seamline.formats.items import Item, Selection, encodable
from seamline.formats.limits import MEGABYTE
from seamline.formats.streams import is_gzip, suffix_of

STANDARD_INPUT = "-"
EXAMPLE = Path(__file__).parents[1] / "examples" / "essay.txt"
_PIPED_NAME = "stdin"
_TABLES = (*tables.SUFFIXES, *tables.OTHER_SPREADSHEETS)
_KNOWN = (*_TABLES, *documents.SUFFIXES, *documents.OTHER_DOCUMENTS)
_COUNTED_BYTES = 20 * MEGABYTE  # tables up to this size are counted, for the progress bar
_JSON_RECORD = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


@dataclass(frozen=True, slots=True)
class Source:
    """A file, as the user wrote it or as a folder held it. `fault` makes it one failed item."""

    name: str
    is_table: bool
    in_folder: bool = False
    fault: Unreadable | None = None


class Inputs:
    """Documents, tables, folders and standard input, in the order given.

    `total` is the number of items, if that is cheap to know. `skipped` are the files in folders
    that are of no known kind, and `files` those that will be read.
    """

    def __init__(
        self, arguments: Sequence[str], selection: Selection, language: str | None = None
    ) -> None:
        self._selection, self._language = selection, language
        self._piped: tables.OpenTable | None = None
        self._counted_bytes = 0
        self.skipped: list[str] = []
        self.total: int | None = 0
        if arguments.count(STANDARD_INPUT) > 1:
            raise SeamlineError("Standard input can be read only once: give - once.")
        found = [source for argument in arguments for source in self._expand(argument)]
        if selection.text and not any(source.is_table for source in found):
            found = [Source(s.name, _may_be_table(s), s.in_folder) for s in found]
        if not found:
            raise SeamlineError(
                f"There is nothing to read in {', '.join(arguments)}. Seamline reads "
                f"{' '.join((*documents.SUFFIXES, *tables.SUFFIXES))}, and any text file by name."
            )
        self.files = [tables.split_sheet(s.name)[0] for s in found if s.name != STANDARD_INPUT]
        if len(self.files) == len(found) and not any(map(os.path.lexists, self.files)):
            raise SeamlineError(f"There is no file or folder {self.files[0]}.")
        if STANDARD_INPUT in arguments:
            self.files.append(Path("/dev/stdin"))  # it may be a file, redirected
        self.sources = [self._checked(source, alone=len(found) == 1) for source in found]

    @cached_property
    def root(self) -> Path:
        """The deepest folder that holds every file."""
        named = (Path(source.name) for source in self.sources)
        return Path(os.path.commonpath([path.absolute().parent for path in named]))

    def __iter__(self) -> Iterator[Item]:
        for source in self.sources:
            name = EXAMPLE.name if source.name == str(EXAMPLE) else encodable(source.name)
            if source.fault:
                yield Item(name, source.fault.document())
            elif source.name == STANDARD_INPUT:
                yield from self._piped_items()
            elif source.is_table:
                yield from self._table_items(source.name)
            else:
                path = Path(source.name)
                yield Item(name, documents.read_file(path, self._language), path=path)

    def _table_items(self, name: str) -> Iterator[Item]:
        """One of many shards may be cut short. Its unread rest is then one failed item."""
        try:
            with tables.open_table(name, self._selection) as table:
                yield from table.items()
        except Unreadable as fault:
            if len(self.sources) == 1:
                raise
            rest = Unreadable(f"{fault} The rest of the table was not read.")
            yield Item(encodable(name), rest.document())

    def _piped_items(self) -> Iterator[Item]:
        if self._piped:
            yield from self._piped.items()
        else:
            yield Item(_PIPED_NAME, documents.read_stream("", _pipe(), self._language))

    def _expand(self, argument: str) -> Iterator[Source]:
        if argument == STANDARD_INPUT:
            start = _pipe().peek()
            is_table = self._selection.names or _JSON_RECORD.match(start) or _is_header(start)
            yield Source(argument, bool(is_table))
        elif argument and Path(argument).is_dir():
            yield from self._walk(Path(argument))
        else:
            yield Source(argument, _is_table(tables.split_sheet(argument)[0]))

    def _walk(self, folder: Path) -> Iterator[Source]:
        try:
            entries = sorted(folder.iterdir(), key=_name_order)
        except OSError as error:
            fault = Unreadable(f"The folder cannot be opened: {error.strerror}.")
            yield Source(str(folder), False, True, fault)
            return
        for path in entries:
            if _is_clutter(path.name):
                continue
            if path.is_dir() and not path.is_symlink() and suffix_of(path) not in _KNOWN:
                yield from self._walk(path)
            elif suffix_of(path) not in _KNOWN or path.is_fifo():
                self.skipped.append(str(path))
            elif not is_own_output(path):
                yield Source(str(path), _is_table(path), in_folder=True)

    def _checked(self, source: Source, *, alone: bool) -> Source:
        """Open a table now, so that a wrong column stops the run before any work."""
        if not source.is_table:
            self._count(1)
        elif source.name == STANDARD_INPUT:
            self._piped = tables.open_piped_table(_PIPED_NAME, _pipe(), self._selection)
            self._count(None)
        else:
            try:
                with tables.open_table(source.name, self._selection) as table:
                    path = tables.split_sheet(source.name)[0]
                    packed = is_gzip(path) or suffix_of(path) in (".parquet", *tables.WORKBOOKS)
                    self._counted_bytes += path.stat().st_size * (20 if packed else 1)
                    small = self._counted_bytes <= _COUNTED_BYTES
                    self._count(sum(1 for _ in table.items()) if small else None)
            except SeamlineError as mistake:
                # A class's folder may hold its mark sheet, which has no texts.
                stray = source.in_folder and not self._selection.names
                if alone or not (stray or isinstance(mistake, Unreadable)):
                    raise
                self._count(1)
                fault = mistake if isinstance(mistake, Unreadable) else Unreadable(str(mistake))
                return Source(source.name, False, source.in_folder, fault)
        return source

    def _count(self, items: int | None) -> None:
        self.total = None if items is None or self.total is None else self.total + items


def _pipe() -> io.BufferedReader:
    return cast("io.BufferedReader", sys.stdin.buffer)


def _is_table(path: Path) -> bool:
    if path.suffix.lower() == ".txt" and path.is_file():  # as Excel saves "Unicode text"
        with suppress(OSError), path.open("rb") as file:
            return _is_header(file.read(1000))
    return suffix_of(path) in _TABLES


def _is_header(start: bytes) -> bool:
    """Whether the first line is bare names, with one for ids and one for texts among them."""
    line = re.split(rb"[\r\n]", start, maxsplit=1)[0].decode("ascii", "ignore").replace("\0", "")
    names = [name.strip('"') for name in re.split(r"[,;\t|]", line)]
    bare = all(name == name.strip() for name in names)
    return bare and any(map(is_id_name, names)) and any(map(is_text_name, names))


def _may_be_table(source: Source) -> bool:
    suffix = suffix_of(source.name)
    return not source.in_folder and (suffix == ".txt" or suffix not in _KNOWN)


def _is_clutter(name: str) -> bool:
    """Hidden files, Office's locks, and what archivers, pipelines and an unfinished run leave."""
    system = name in ("__MACOSX", "Thumbs.db", "desktop.ini", "_SUCCESS", "node_modules")
    return system or name.startswith((".", "~$")) or name.endswith(".partial")


def _name_order(path: Path) -> tuple[str, str]:
    """Puts `essay 2` before `essay 10`, on every system."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path.name.casefold()), path.name
