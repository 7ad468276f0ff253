"""What every table reader yields."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from seamline.formats.faults import Unreadable

SAMPLE_ROWS = 200  # how many rows decide the header and the columns


@dataclass(frozen=True, slots=True)
class Row:
    """One row's cells by column name. `place` is where a person finds it: `line 7`."""

    place: str
    cells: dict[str, Any]
    fault: Unreadable | None = None


@dataclass(frozen=True, slots=True)
class Rows:
    """An open table. `columns` is empty where each row names its own, as in JSON."""

    columns: list[str]
    rows: Iterator[Row]


def cell_text(value: Any) -> str:
    """A cell as text. A list of strings becomes paragraphs."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float():
            return "" if value != value else repr(value).removesuffix(".0")
        case bytes():
            return value.decode(errors="replace")
        case list() if all(isinstance(part, str) for part in value):
            return "\n\n".join(value)
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
