"""Excel workbooks in, a row at a time."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from typing import IO, Any

from seamline.formats.faults import damage_reported
from seamline.formats.grid import Line
from seamline.formats.streams import check_archive

_KIND = "an Excel workbook"


def read_sheets(stream: IO[bytes]) -> dict[str, Iterator[Line]]:
    """The visible sheets' cells, by sheet name. A formula gives its last result."""
    from openpyxl import load_workbook

    # These are about styles and data validation, which would be lost if the file were saved.
    warnings.filterwarnings("ignore", module="openpyxl")
    with damage_reported(_KIND):
        check_archive(stream)
        book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        return {s.title: _lines(s) for s in book.worksheets if s.sheet_state == "visible"}


def _lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # some programs state a size that is too small
    with damage_reported(_KIND):
        for number, cells in enumerate(sheet.iter_rows(), 1):
            values = [_shown(cell) for cell in cells]
            while values and values[-1] is None:  # cells that have a format and nothing else
                values.pop()
            yield Line(f"row {number}", values)


def _shown(cell: Any) -> Any:
    """The value as the user sees it in the sheet."""
    from openpyxl.utils.escape import unescape

    match cell.value:
        case str(text):
            return unescape(text)
        case datetime() as moment:
            return str(moment.date() if moment.time() == time() else moment)
        case int(number) if re.fullmatch("00+", cell.number_format):
            return f"{number:0{len(cell.number_format)}}"
    return cell.value
