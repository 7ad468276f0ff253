"""A file's bytes into a text: plain text, Markdown, Word, HTML or PDF."""

import gzip
import io
import zlib
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import IO

from seamline.formats.faults import TooLong, Unreadable
from seamline.formats.limits import MAX_FILE_BYTES, MAX_MARKUP_BYTES, megabytes
from seamline.formats.streams import encoding_of, is_gzip, open_bytes, suffix_of
from seamline.text.document import BlockKind, Document
from seamline.text.parse import MAX_CHARACTERS, parse, parse_blocks

PLAIN = (".txt", ".text", ".md", ".markdown")
# The module of this package that reads each format, imported on demand, and the largest file.
_READERS = {
    ".docx": ("word", MAX_FILE_BYTES),
    ".pdf": ("pdf", MAX_FILE_BYTES),
    **dict.fromkeys((".html", ".htm", ".xhtml"), ("webpage", MAX_MARKUP_BYTES)),
}
SUFFIXES = (*PLAIN, *_READERS)
OTHER_DOCUMENTS = (".doc", ".docm", ".odt", ".rtf", ".pages", ".wps", ".epub", ".gdoc")
_MAX_PLAIN_BYTES = 4 * MAX_CHARACTERS + 4  # no encoding spends more on a text within the limit
_LONG_CELL_WORDS = 20


def read_document(name: str, data: bytes, *, language: str | None = None) -> Document:
    """The document in a file of that name. A bad file gives a status and a reason, not an error."""
    stream = io.BytesIO(data)
    text = read_stream(name, gzip.GzipFile(fileobj=stream) if is_gzip(name) else stream, language)
    return parse(text, language=language) if isinstance(text, str) else text


def read_file(path: Path, language: str | None) -> str | Document:
    """As `read_stream`, for a file on disk."""
    try:
        with open_bytes(path) as stream:
            return read_stream(path.name, stream, language)
    except OSError as error:
        return Unreadable(f"The file cannot be opened: {error.strerror}.").document()


def read_stream(
    name: str, stream: IO[bytes] | gzip.GzipFile, language: str | None
) -> str | Document:
    """Plain text and Markdown stay strings, to be parsed on a worker thread."""
    try:
        return _read(suffix_of(name), stream, language)
    except Unreadable as fault:
        return fault.document()
    except (gzip.BadGzipFile, zlib.error, EOFError):
        return Unreadable("The gzip file is damaged or cut short. Copy it again.").document()


def _read(suffix: str, stream: IO[bytes] | gzip.GzipFile, language: str | None) -> str | Document:
    if suffix in OTHER_DOCUMENTS:
        raise Unreadable(f"{suffix} files cannot be read. Save it as .docx, PDF or plain text.")
    reader, limit = _READERS.get(suffix, (None, _MAX_PLAIN_BYTES))
    data = stream.read(limit + 1)
    if len(data) > limit:
        size = megabytes(limit) if reader else f"{MAX_CHARACTERS:,} characters"
        raise TooLong(f"The file holds more than {size}. Split it, say by chapter.")
    if reader:
        blocks = _up_to_limit(import_module(f"seamline.formats.{reader}").read_blocks(data))
        return parse_blocks(_without_layout_tables(blocks), language=language)
    if data.startswith((b"{\\rtf", b"%PDF-")):
        kind = "PDF. Give its name the ending .pdf" if data[:1] == b"%" else "RTF. Save it as .docx"
        raise Unreadable(f"The file is not plain text but {kind}.")
    return data.decode(encoding_of(data))


def _up_to_limit(blocks: Iterable[tuple[BlockKind, str]]) -> list[tuple[BlockKind, str]]:
    taken, characters = [], 0
    for kind, text in blocks:
        characters += len(text.strip())
        if characters > MAX_CHARACTERS:
            raise TooLong(f"The text is over {MAX_CHARACTERS:,} characters. Split it by chapter.")
        taken.append((kind, text))
    return taken


def _without_layout_tables(blocks: list[tuple[BlockKind, str]]) -> list[tuple[BlockKind, str]]:
    """Worksheets and emails put prose in a table: long cells then hold most of the words."""
    sizes = [(kind, text.count(" ") + 1) for kind, text in blocks if text]
    boxed = sum(size for kind, size in sizes if kind == "table" and size >= _LONG_CELL_WORDS)
    if 2 * boxed <= sum(size for _, size in sizes):
        return blocks
    return [("paragraph" if kind == "table" else kind, text) for kind, text in blocks]
