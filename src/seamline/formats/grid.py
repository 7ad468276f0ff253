"""Named rows from a grid of cells, as CSV files and sheets hold them: find the header."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from statistics import median_high
from typing import Any

from seamline.formats.columns import ColumnError, is_id_name, is_prose, is_text_name, words_of
from seamline.formats.faults import Unreadable
from seamline.formats.rows import SAMPLE_ROWS, Row, Rows, cell_text

_FORM_NAMES = re.compile(r"timestamp|e ?mail( address)?|start time|date|class|score|grade")

_TOTAL = re.compile(r"(grand )?totale?|summe|sum|average|mean|media|moyenne|gesamt", re.I)
_UNIT = re.compile(r"[(\[].{1,20}[)\]]|[%-]|units?|points?|pts|marks?|words?", re.I)


@dataclass(frozen=True, slots=True)
class Line:
    """One row of the grid, before the columns have names."""

    place: str
    values: list[Any]
    fault: Unreadable | None = None

    @property
    def filled(self) -> list[str]:
        return [text for value in self.values if (text := cell_text(value).strip())]


def name_columns(lines: Iterator[Line], wanted: Collection[str], separator: str = "") -> Rows:
    """Skip any title, read the header, and leave out blank rows.

    `wanted` are the names that the user gave. `separator` is the one that split the cells, if any.
    """
    head = list(islice(lines, SAMPLE_ROWS))
    if not any(line.filled for line in head):
        raise Unreadable("The table is empty.")
    top = _header_index(head, wanted)
    header, below = head[top], head[top + 1 :]
    names = _distinct([" ".join(cell_text(value).split()) for value in header.values])
    if len(names) > 1 and below and _is_units(below[0]):
        below = below[1:]
    body = (line for line in chain(below, lines) if not _is_summing_up(line))
    if len(names) == 1:
        return Rows(names, _one_column(names[0], body, separator))
    widths = Counter(len(line.values) for line in below if line.filled) or Counter([0])
    room = max(len(names), widths.most_common(1)[0][0])
    rows = (_row(names, line, room, separator) for line in body if line.filled or line.fault)
    return Rows(names, rows)


def names_a_column(cells: list[str], wanted: Collection[str]) -> bool:
    """Whether a cell is a name that the user gave, or a usual name for texts."""
    given = set(map(words_of, wanted))
    return any(words_of(cell) in given or is_text_name(cell) for cell in cells)


def _header_index(head: list[Line], wanted: Collection[str]) -> int:
    """The first row that names the texts or, failing that, the first as wide as the data."""
    filled = {index: line.filled for index, line in enumerate(head) if line.filled}
    usual = median_high(map(len, filled.values()))
    wide = [index for index, cells in filled.items() if len(cells) >= min(usual, 2)]
    data = next((i for i in wide[1:] if any(map(is_prose, filled[i]))), len(head))

    named = [i for i in filled if i < data and names_a_column(filled[i], wanted)]
    named = [i for i in named if i == named[0] or not any(map(_is_number, filled[i]))]
    if candidates := [index for index in named if index in wide]:
        # A title or a group's name may say "Essay" too, but fills fewer cells.
        return max(candidates, key=lambda i: (len(filled[i]), any(map(is_id_name, filled[i]))))
    if named and (not wide or any(map(_is_sentence, filled[wide[0]]))):
        return named[0]  # one column, whose texts hold the separator
    above = [index for index in wide if index < data]
    index = max(above or filled, key=lambda i: len(filled[i]))
    cells = filled[index]
    if any(map(_is_sentence, cells)) and not any(map(_is_form_name, cells)):
        raise ColumnError(
            f"{head[index].place.capitalize()} reads like a text, not like column names. "
            "Add a header row that calls the column of texts 'text'."
        )
    return index


def _is_units(line: Line) -> bool:
    """Nothing under the first column's name, and only such things as `(0-5)` under the others."""
    return bool(line.filled) and not line.values[0] and all(map(_UNIT.fullmatch, line.filled))


def _is_summing_up(line: Line) -> bool:
    """A row of totals under the data, or the end of the code block that it was copied from."""
    first, *figures = line.filled or [""]
    total = _TOTAL.fullmatch(first) and figures and all(map(_is_number, figures))
    return bool(total) or (first == "```" and not figures)


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[\d.,+-]+", cell))


def _is_sentence(cell: str) -> bool:
    return is_prose(cell) or (" " in cell and cell.endswith((".", "!")) and len(cell) > 15)


def _is_form_name(cell: str) -> bool:
    """Online forms head a column with the whole question, beside names like these."""
    return is_id_name(cell) or bool(_FORM_NAMES.fullmatch(words_of(cell)))


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for position, name in enumerate(names, 1):
        seen[name] += 1
        repeat = f" ({seen[name]})" if seen[name] > 1 else ""
        distinct.append(name + repeat if name else f"column {position}")
    return distinct


def _row(names: list[str], line: Line, room: int, separator: str) -> Row:
    fault = line.fault
    overflow = any(cell_text(value).strip() for value in line.values[len(names) :])
    if separator and not fault and (overflow or len(line.values) > room):
        fault = Unreadable(
            f"It has {len(line.values)} cells and the header has {len(names)}. "
            f"Put double quotes around any cell that holds {separator!r}."
        )
    return Row(line.place, dict(zip_longest(names, line.values[: len(names)])), fault)


def _one_column(name: str, lines: Iterator[Line], separator: str) -> Iterator[Row]:
    """With one column a separator is part of the text, and a blank line is an empty text."""
    blanks: list[str] = []
    for line in lines:
        if line.values or line.fault:
            yield from (Row(place, {name: ""}) for place in blanks)
            blanks.clear()
            cell = separator.join(line.values) if separator else line.values[0]
            yield Row(line.place, {name: cell}, line.fault)
        else:
            blanks.append(line.place)
