"""Parquet in, a few rows at a time."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from seamline.formats.database import connect, exact_path
from seamline.formats.faults import damage_reported
from seamline.formats.rows import Row, Rows

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_KIND = "a Parquet file"


def read_parquet(path: Path) -> Rows:
    """The rows in the file's order."""
    database = connect()
    with damage_reported(_KIND):
        table = database.read_parquet(exact_path(path), hive_partitioning=False)
        # Python objects for times with a zone need pytz; their text needs nothing.
        selected = ", ".join(
            f"#{position}::VARCHAR" if "TIME ZONE" in str(kind) else f"#{position}"
            for position, kind in enumerate(table.types, 1)
        )
        database.execute(
            f"SELECT {selected} FROM read_parquet(?, hive_partitioning = false)", [exact_path(path)]
        )
    return Rows(table.columns, _rows(database, table.columns))


def _rows(database: "DuckDBPyConnection", columns: list[str]) -> Iterator[Row]:
    with database, damage_reported(_KIND):
        for number, values in zip(count(1), iter(database.fetchone, None)):
            yield Row(f"row {number}", dict(zip(columns, values, strict=True)))


def read_metadata(path: Path) -> dict[str, str]:
    """The file's own keys and values."""
    with connect() as database:
        query = "SELECT key::VARCHAR, value::VARCHAR FROM parquet_kv_metadata(?)"
        return dict(database.execute(query, [exact_path(path)]).fetchall())
