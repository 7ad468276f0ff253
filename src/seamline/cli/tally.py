"""What a run came to: counts by status, and the verdict of `--fail-under`."""

from collections import Counter
from pathlib import Path

import typer

from seamline.cli.console import note
from seamline.formats.faults import some_of
from seamline.formats.writers import Record

UNREAD = ("unreadable", "too_long")
_NAMED = 5


class Tally:
    """Counts records. Under a `floor`, a low score fails, and so does a text that was not read."""

    def __init__(self, floor: float | None = None) -> None:
        self._floor = floor
        self._statuses: Counter[str] = Counter()
        self._faults: list[str] = []
        self._failures: list[str] = []
        self._failed = 0

    def add(self, record: Record) -> Record:
        """Count the record and hand it back."""
        name, status, score = record["id"], record["status"], record.get("score")
        self._statuses[status] += 1
        if status in UNREAD and len(self._faults) < _NAMED:
            reason = record["reason"] or status
            self._faults.append(reason if name in reason else f"{name}: {reason}")
        low = self._floor is not None and score is not None and score < self._floor
        if low or (self._floor is not None and status in UNREAD):
            self._failed += 1
            if len(self._failures) < _NAMED:
                self._failures.append(f"{name} ({score if low else status})")
        return record

    def report(self, output: Path | None) -> None:
        """The closing counts, on standard error."""
        total = self._statuses.total()
        for fault in self._faults if output else ():
            note(fault)
        if output or total > 1:
            counts = ", ".join(f"{n:,} {status}" for status, n in self._statuses.most_common())
            where = f" Wrote {output}." if output else ""
            note(f"{total:,} text{'s' * (total != 1)}: {counts}.{where}")

    def enforce(self) -> None:
        """Exit with status 1 if any text failed."""
        if self._failed:
            note(f"Failed --fail-under {self._floor:g}: {some_of(self._failures, self._failed)}.")
            raise typer.Exit(1)
