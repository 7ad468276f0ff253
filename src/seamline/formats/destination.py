"""Where results go. No input is overwritten, and a file gets its name only once it is whole."""

import os
import re
import tempfile
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from seamline.errors import SeamlineError
from seamline.formats.streams import is_gzip, open_bytes, suffix_of

TEXT_TABLES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv")
TABLES = (*TEXT_TABLES, ".xlsx", ".parquet")
MAKER = "Seamline"  # workbooks and Parquet files name it in their metadata
_OWN_START = re.compile(
    rb'<meta name="generator" content="Seamline">'
    rb'|\A(\[\n)?\{"id": [^\n]*?, "status": "\w+", "reason": '
    rb"|\A(\xef\xbb\xbf)?id[,\t]status[,\t](score|prediction)[,\t][^\n]*signature"
)


def check_destination(path: Path, inputs: Iterable[str | Path], suffixes: Collection[str]) -> None:
    """Stop now if the file could not be written at the end, or would replace an input."""
    packable = suffix_of(path) in TEXT_TABLES
    if suffix_of(path) not in suffixes or (is_gzip(path) and not packable):
        raise SeamlineError(f"Cannot write {path}: end its name with one of {' '.join(suffixes)}.")
    if path.is_dir():
        raise SeamlineError(f"Cannot write {path}: it is a folder. Give a file's name.")
    if path.exists() and any(Path(given).exists() and path.samefile(given) for given in inputs):
        raise SeamlineError(f"{path} is an input, and is never overwritten. Give -o another name.")
    prepare_folder(path.parent)


def prepare_folder(folder: Path) -> None:
    """Make the folder if need be, and see that it takes files."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except FileExistsError:
        raise SeamlineError(f"Cannot write in {folder}: it is a file, not a folder.") from None
    except OSError as error:
        raise SeamlineError(f"Cannot write in {folder}: {error.strerror}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A hidden file to write, which becomes `path` if the block ends well."""
    path = path.resolve()
    temporary = path.with_name(f".{path.name[:200]}.tmp")
    try:
        yield temporary
        with temporary.open("rb+") as file:
            os.fsync(file.fileno())
        if path.exists():
            temporary.chmod(path.stat().st_mode)  # results that were private stay private
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def is_own_output(path: Path) -> bool:
    """Whether Seamline wrote this report or table of results."""
    suffix = suffix_of(path)
    with suppress(Exception):  # a file that cannot be opened is reported when it is read
        if suffix == ".xlsx":
            with zipfile.ZipFile(path) as book, book.open("docProps/core.xml") as facts:
                return f">{MAKER}</dc:creator>".encode() in facts.read(4096)
        if suffix == ".parquet":
            from seamline.formats.parquet import read_metadata

            return read_metadata(path).get("maker") == MAKER
        if suffix in (".html", ".htm", *TEXT_TABLES):
            with open_bytes(path) as file:
                return bool(_OWN_START.search(file.read(4096)))
    return False
