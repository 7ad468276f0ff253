"""The results so far, kept beside the output so that a stopped run can carry on.

Each line is a checksum and a record. The checksum covers the job, the input item and the record,
so the first line that a crash has torn, or that another input or model wrote, ends what is reused.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from types import TracebackType

from filelock import FileLock, Timeout

from seamline.errors import SeamlineError
from seamline.formats.items import Item
from seamline.formats.writers import Record, json_line, jsonable


class Journal:
    """Use it in a `with` block: `skip_done`, then `add` each result, read it, and `discard` it."""

    def __init__(self, output: Path, job_key: str) -> None:
        self.path = output.with_name(f"{output.name}.partial")
        self.reused = 0
        self.outdated = False
        self._job_key = job_key
        self._lock = FileLock(output.with_name(f".{output.name}.lock"), blocking=False)

    def __enter__(self) -> "Journal":
        try:
            self._lock.acquire()
        except Timeout:
            raise SeamlineError(
                f"Another run is writing {self.path.with_suffix('')}. Wait for it to end."
            ) from None
        # Only its owner may read it: with kept columns it holds the texts.
        descriptor = os.open(self.path, os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600)
        self._file = os.fdopen(descriptor, "rb+")
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        with suppress(OSError):  # a full disk has been reported once already
            self._file.close()
        with suppress(OSError):
            if not self.path.stat().st_size:
                self.path.unlink()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()
        self._lock.release()

    def skip_done(self, items: Iterator[Item]) -> Iterator[Item]:
        """Pass over the items whose results are here, and return the rest."""
        end, pending = 0, []
        for item in items:
            line = self._file.readline()
            if line != self._line(item, line.partition(b" ")[2]) or not line.endswith(b"\n"):
                self.outdated = line.endswith(b"\n")
                pending.append(item)
                break
            end += len(line)
            self.reused += 1
        self._file.seek(end)
        self._file.truncate()
        return chain(pending, items)

    def add(self, item: Item, record: Record) -> None:
        entry = json_line({"record": record, "kept": jsonable(item.kept)})
        self._file.write(self._line(item, entry.encode()))
        self._file.flush()

    def __iter__(self) -> Iterator[tuple[Record, Record]]:
        """Each record, with the input's columns that go with it."""
        with self.path.open("rb") as file:
            for line in file:
                entry = json.loads(line.partition(b" ")[2])
                yield entry["record"], entry["kept"]

    def discard(self) -> None:
        self._file.close()
        self.path.unlink()

    def _line(self, item: Item, record: bytes) -> bytes:
        text = item.text
        shape = text if isinstance(text, str) else (text.text, text.blocks, text.reason)
        given = ascii((self._job_key, item.id, shape, item.context, item.per, item.kept))
        checksum = hashlib.blake2b(given.encode() + record, digest_size=8).hexdigest()
        return checksum.encode() + b" " + record
