"""DuckDB, for Parquet and for sniffing CSV dialects."""

import glob
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def connect() -> "DuckDBPyConnection":
    """A connection that fetches no extension, prints nothing and leaves the cores to encoders."""
    import duckdb

    database = duckdb.connect(
        config={
            "threads": 1,
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "enable_external_file_cache": False,
            "temp_directory": "",
        }
    )
    database.execute("SET enable_progress_bar = false")
    return database


def exact_path(path: Path) -> str:
    """DuckDB reads every path as a pattern or an address: this one matches that file alone."""
    return glob.escape(str(path.resolve()))
