"""From the INPUT arguments to a stream of items. Mistakes surface before the first is read."""

import glob
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import IO

from seamline.errors import SeamlineError
from seamline.formats import documents, tables
from seamline.formats.columns import is_id_name, is_text_name
from seamline.formats.destination import is_own_output
from seamline.formats.faults import Unreadable
from seamline.formats.items import Item, Selection, encodable
from seamline.formats.limits import MEGABYTE
from seamline.formats.streams import is_gzip, name_order, open_bytes, peek, suffix_of

STANDARD_INPUT = "-"
EXAMPLE = Path(__file__).parents[1] / "examples" / "essay.txt"
_TABLES = (*tables.SUFFIXES, *tables.OTHER_TABLES)
_KNOWN = (*_TABLES, *documents.SUFFIXES, *documents.OTHER_DOCUMENTS)
_BUNDLES = (".pages", ".numbers")  # folders that a Mac shows as files
_COUNTED_BYTES = 20 * MEGABYTE  # tables up to this size are counted, for the progress bar
_JSON_RECORD = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


@dataclass(frozen=True, slots=True)
class Source:
    """A file, as the user wrote it or as a folder held it. `fault` makes it one failed item.

    A pipe can be read only once, so it stays open as `pipe`, and its rows as `opened`.
    """

    name: str
    is_table: bool
    in_folder: bool = False
    fault: Unreadable | None = None
    pipe: IO[bytes] | None = None
    opened: tables.OpenTable | None = None

    @property
    def label(self) -> str:
        """What results call it."""
        if self.name == STANDARD_INPUT:
            return "stdin"
        return EXAMPLE.name if self.name == str(EXAMPLE) else encodable(self.name)


class Inputs:
    """Documents, tables, folders and standard input, in the order given.

    `total` is the number of items, if that is cheap to know. `skipped` are the files in folders
    that are of no known kind, and `files` those that will be read.
    """

    def __init__(
        self, arguments: Sequence[str], selection: Selection, language: str | None = None
    ) -> None:
        self._selection, self._language = selection, language
        self._counted_bytes = 0
        self.skipped: list[str] = []
        self.total: int | None = 0
        if arguments.count(STANDARD_INPUT) > 1:
            raise SeamlineError("Standard input can be read only once: give - once.")
        found = [source for argument in arguments for source in self._expand(argument)]
        if selection.text and not any(source.is_table for source in found):
            found = [replace(x, is_table=not x.in_folder and _is_ambiguous(x.name)) for x in found]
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
        shown = tables.shown_names([source.name for source in self.sources])
        for source, short in zip(self.sources, shown, strict=True):
            if source.fault:
                yield Item(source.label, source.fault.document())
            elif source.opened:
                yield from source.opened.items()
            elif source.is_table:
                yield from self._table_items(source, short)
            elif source.pipe:
                text = documents.read_stream(source.name, source.pipe, self._language)
                yield Item(source.label, text)
            else:
                path = Path(source.name)
                yield Item(source.label, documents.read_file(path, self._language), path=path)

    def _table_items(self, source: Source, shown: str) -> Iterator[Item]:
        """One of many shards may be cut short. Its unread rest is then one failed item."""
        try:
            with tables.open_table(source.name, self._selection, shown) as table:
                yield from table.items()
        except Unreadable as fault:
            if len(self.sources) == 1:
                raise
            rest = Unreadable(f"{fault} The rest of the table was not read.")
            yield Item(source.label, rest.document())

    def _expand(self, argument: str) -> Iterator[Source]:
        path = tables.split_sheet(argument)[0]
        if argument == STANDARD_INPUT or path.is_fifo():
            pipe = sys.stdin.buffer if argument == STANDARD_INPUT else open_bytes(path)
            named = self._selection.names or suffix_of(path) in _TABLES
            yield Source(argument, bool(named) or _starts_a_table(peek(pipe)), pipe=pipe)
        elif argument and path.is_dir():
            yield from self._walk(path)
        elif matches := _matches(argument):
            yield from self._among(matches)
        else:
            yield Source(argument, _is_table(path))

    def _walk(self, folder: Path) -> Iterator[Source]:
        try:
            entries = list(folder.iterdir())
        except OSError as error:
            fault = Unreadable(f"The folder cannot be opened: {error.strerror}.")
            yield Source(str(folder), False, True, fault)
        else:
            yield from self._among(entries)

    def _among(self, entries: Iterable[Path]) -> Iterator[Source]:
        for path in sorted(entries, key=lambda path: name_order(str(path))):
            if _is_clutter(path.name):
                continue
            if path.is_dir() and not path.is_symlink() and suffix_of(path) not in _BUNDLES:
                yield from self._walk(path)
            elif suffix_of(path) not in _KNOWN or path.is_fifo():
                self.skipped.append(str(path))
            elif not is_own_output(path):
                yield Source(str(path), _is_table(path), in_folder=True)

    def _checked(self, source: Source, *, alone: bool) -> Source:
        """Open a table now, so that a wrong column stops the run before any work."""
        if not source.is_table:
            self._count(1)
        elif source.pipe:
            self._count(None)
            opened = tables.table_in(source.pipe, source.label, self._selection)
            return replace(source, opened=opened)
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


def _matches(pattern: str) -> list[Path]:
    """The shells of Windows leave `*.docx` to the program."""
    if "*" not in pattern or os.path.lexists(pattern):
        return []
    return list(map(Path, glob.glob(pattern)))  # noqa: PTH207  Path.glob takes no absolute pattern


def _is_table(path: Path) -> bool:
    if _is_ambiguous(path) and path.is_file():
        with suppress(OSError, EOFError, zlib.error), open_bytes(path) as file:
            return _starts_a_table(peek(file))
    return suffix_of(path) in _TABLES


def _is_ambiguous(name: str | Path) -> bool:
    """Excel saves "Unicode text" as .txt, and a corpus's shards may have no extension."""
    return suffix_of(name) == ".txt" or suffix_of(name) not in _KNOWN


def _starts_a_table(start: bytes) -> bool:
    """Whether it is a JSON record, or a line of bare names with one for ids and one for texts."""
    if _JSON_RECORD.match(start):
        return True
    line = re.split(rb"[\r\n]", start, maxsplit=1)[0].decode("ascii", "ignore").replace("\0", "")
    names = [name.strip('"') for name in re.split(r"[,;\t|]", line)]
    bare = all(name == name.strip() for name in names)
    return bare and any(map(is_id_name, names)) and any(map(is_text_name, names))


def _is_clutter(name: str) -> bool:
    """Hidden files, Office's locks, and what archivers, pipelines and an unfinished run leave."""
    system = name in ("__MACOSX", "Thumbs.db", "desktop.ini", "_SUCCESS", "node_modules")
    return system or name.startswith((".", "~$")) or name.endswith(".partial")
