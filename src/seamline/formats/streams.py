"""File names, gzip, zip archives and text encodings."""

import gzip
import re
import unicodedata
import zipfile
from io import BufferedReader
from pathlib import Path, PurePath
from typing import IO, cast

from seamline.formats.faults import TooLong, Unreadable
from seamline.formats.limits import MAX_FILE_BYTES, megabytes

_ENCODINGS = ["utf_16", "utf_8", "cp1252"]  # the first that decodes the bytes is the right one
_OFFICE_97 = b"\xd0\xcf\x11\xe0"  # also the wrapper of every password-protected Office file
_PEEKED_BYTES = 1000
_PACKED = re.compile(rb"PK\x03\x04|\x1f\x8b|\x28\xb5\x2f\xfd|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a")


def is_gzip(name: str | PurePath) -> bool:
    return PurePath(name).suffix.lower() == ".gz"


def suffix_of(name: str | PurePath) -> str:
    """The extension that names the format: `.csv` for `Essays.CSV.gz`."""
    path = PurePath(name)
    return PurePath(path.stem if is_gzip(path) else path).suffix.lower()


def name_order(name: str) -> tuple[str, str]:
    """A key that ignores case and accents, and puts `essay 2` before `essay 10`."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.sub(r"\d+", lambda number: number[0].zfill(20), bare), name


def open_bytes(path: Path) -> IO[bytes]:
    """The file's bytes, unpacked as they are read."""
    return cast("IO[bytes]", gzip.open(path)) if is_gzip(path) else path.open("rb")


def peek(stream: IO[bytes]) -> bytes:
    """The first bytes of a file or pipe, which are left to be read."""
    return cast("BufferedReader", stream).peek(_PEEKED_BYTES)


def encoding_of(data: bytes) -> str:
    """The codec of a text file, chosen so that it drops a byte-order mark."""
    from charset_normalizer import from_bytes

    if _PACKED.match(data):
        raise Unreadable(
            "The file is packed. Unpack it first; or, if it is a Word, Excel or gzip file, give "
            "it a name that ends in .docx, .xlsx or .gz."
        )
    # No threshold: short or unusual texts look like noise to the library, and are not.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=float("inf"))
    usable = [name for name in _ENCODINGS if any(name in m.could_be_from_charset for m in matches)]
    if not usable or (usable[0] != "utf_16" and data.count(0) > 1 + len(data) // 500):
        raise Unreadable(
            "The file is binary, or text in a rare encoding. Save it as UTF-8 text, or with "
            "the extension of its format."
        )
    return "utf_8_sig" if usable[0] == "utf_8" else usable[0]


def check_archive(stream: IO[bytes], *, markup_limit: int = MAX_FILE_BYTES) -> None:
    """Refuse an Office file that is locked, or too large once unpacked, without unpacking it."""
    if stream.read(len(_OFFICE_97)) == _OFFICE_97:
        raise Unreadable(
            "The file is encrypted, or in the format of Office 97. Save it again without a "
            "password, as .docx or .xlsx."
        )
    parts = zipfile.ZipFile(stream).infolist()
    markup = [part for part in parts if part.filename.endswith((".xml", ".rels"))]
    for counted, limit in ((parts, MAX_FILE_BYTES), (markup, markup_limit)):
        if sum(part.file_size for part in counted) > limit:
            raise TooLong(f"The file unpacks to more than {megabytes(limit)}. Split it.")
    stream.seek(0)
