"""Where `evaluate`, `compare` and `describe` send their results."""

import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from seamline.cli import console
from seamline.errors import SeamlineError
from seamline.formats.destination import TABLES, check_destination, replacing
from seamline.formats.streams import is_gzip, suffix_of
from seamline.formats.tables import split_sheet

if TYPE_CHECKING:
    from seamline.reports.evaluation_layout import Report

Outputs = Annotated[
    list[Path] | None,
    Option(
        "-o",
        "--output",
        metavar="PATH",
        help="Write here too. The format follows the extension. May be repeated.",
    ),
]
Record = dict[str, Any]

_REPORTS = (".html", ".json")
_MOST_NAMES = 3


def check_outputs(
    outputs: list[Path] | None, inputs: Sequence[Path], *, rows: bool = False
) -> None:
    """Stop before the long work if a file could not be written. `rows` allows tables too."""
    suffixes = dict.fromkeys((*_REPORTS, *TABLES) if rows else _REPORTS)
    for path in outputs or ():
        if is_gzip(path) and suffix_of(path) in _REPORTS:
            raise SeamlineError(f"Cannot write {path}: a report is not packed. Leave out .gz.")
        check_destination(path, [split_sheet(given)[0] for given in inputs], suffixes)


def deliver(
    report: "Report",
    record: Record,
    outputs: list[Path] | None,
    *,
    as_json: bool,
    rows: Callable[[], Iterable[Record]] = list,
) -> None:
    """Files come first, so that a closed pipe does not lose a long run's results."""
    from seamline.formats.writers import json_line, write_rows
    from seamline.reports.evaluation_layout import print_tables, to_html

    for path in outputs or ():
        if suffix_of(path) not in _REPORTS:
            write_rows(path, rows())
            continue
        with replacing(path) as temporary:
            is_html = suffix_of(path) == ".html"
            content = to_html(report) if is_html else json.dumps(record, indent=1, allow_nan=False)
            temporary.write_text(content + "\n", encoding="utf-8", errors="replace")
    if as_json:
        print(json_line(record), end="")
        for note in report.notes:
            console.note(note)
    else:
        print_tables(report, console.out())
    for path in outputs or ():
        console.note(f"Wrote {path}.")


def names_of(tables: Sequence[Path]) -> str:
    """The files' names without their folders, which a report's readers need not see."""
    names = [table.resolve().name for table in tables]
    more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more
