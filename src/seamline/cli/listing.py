"""Predictions as a plain table in the terminal."""

from collections.abc import Iterable, Iterator
from itertools import islice

from rich.cells import cell_len

from seamline.formats.rows import cell_text
from seamline.formats.writers import Record
from seamline.reports.terminal import ROWS_A_PAGE, inert

_HEADER = ("Text", "Prediction", "Value", "For review")
_WIDEST_NAME = 40  # a longer one overflows its own row, rather than widen them all


def pages(rows: Iterable[Record]) -> Iterator[str]:
    """The table a page at a time, so that a run of any length needs little memory."""
    lines = map(_cells, rows)
    while page := list(islice(lines, ROWS_A_PAGE)):
        page.insert(0, _HEADER)
        names = min(max(cell_len(line[0]) for line in page), _WIDEST_NAME)
        labels = max(len(line[1]) for line in page)
        text = ""
        for name, prediction, value, remark in page:
            padding = " " * (names - cell_len(name))
            text += f"{name}{padding}  {prediction:>{labels}}  {value:>6}  {remark}".rstrip() + "\n"
        yield text + "\n"


def _cells(row: Record) -> tuple[str, str, str, str]:
    if row["prediction"] is None:
        return inert(row["id"]), "-", "", inert(row["reason"] or row["status"])
    prediction = inert(cell_text(row["prediction"]))
    return inert(row["id"]), prediction, f"{row['value']:.2f}", inert(row["flags"])
