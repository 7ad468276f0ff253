"""Batch functions: columns in, and an Arrow table of the same columns and the results out.

Ray Data's `map_batches` and the `datasets` library's `map(batched=True)` call them as they are.
"""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from seamline.errors import SeamlineError
from seamline.formats.items import Item
from seamline.formats.jobs import CheckJob, Job, ScoreJob
from seamline.formats.rows import cell_text

_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64()}


def check_batch(
    batch: pa.Table | Mapping[str, Any],
    *,
    text: str = "text",
    prefix: str = "seamline_",
    language: str | None = None,
    fast: bool = False,
    device: str = "cpu",
) -> pa.Table:
    """Add the columns that `seamline check -o results.parquet` writes, each under `prefix`."""
    table, job = _table(batch), CheckJob(language, fast, device=device)
    items = [Item("", value) for value in _texts(table, text)]
    return _with_results(table, job, items, prefix, job.columns)


def score_batch(
    batch: pa.Table | Mapping[str, Any],
    *,
    model: str | Path,
    text: str = "text",
    context: str | None = None,
    per: str | None = None,
    prefix: str = "seamline_",
    device: str = "cpu",
) -> pa.Table:
    """The same for `seamline score`. Every worker must be able to read the folder `model`."""
    table, job = _table(batch), ScoreJob(model, device)
    contexts, parts = (_texts(table, x) if x else [None] * len(table) for x in (context, per))
    items = [Item("", *row) for row in zip(_texts(table, text), contexts, parts, strict=True)]
    numeric = all(part.scale.kind == "numbers" for part in job.scorer().parts.values())
    columns = job.columns | {"prediction": float if numeric else str}
    return _with_results(table, job, items, prefix, columns)


def use_assigned_cores() -> None:
    """In a Ray worker, keep to the cores that Ray set aside: other workers have the rest."""
    ray = sys.modules.get("ray")
    if ray and ray.is_initialized() and ray.get_runtime_context().worker.mode == ray.WORKER_MODE:
        cores = ray.get_runtime_context().get_assigned_resources().get("CPU", 1)
        os.environ["SEAMLINE_THREADS"] = str(max(1, int(cores)))


def _table(batch: pa.Table | Mapping[str, Any]) -> pa.Table:
    return batch if isinstance(batch, pa.Table) else pa.table(dict(batch))


def _texts(table: pa.Table, column: str) -> list[str]:
    if column not in table.column_names:
        names = ", ".join(table.column_names)
        raise SeamlineError(f"There is no column '{column}'. The columns are {names}.")
    return [cell_text(value) for value in table[column].to_pylist()]


def _with_results(
    table: pa.Table, job: Job, items: list[Item], prefix: str, columns: dict[str, type]
) -> pa.Table:
    """Types are stated, since a batch with no score at all must still match the others."""
    added = {name: kind for name, kind in columns.items() if name != "id"}
    if taken := [prefix + name for name in added if prefix + name in table.column_names]:
        raise SeamlineError(f"There is a column '{taken[0]}' already: give another prefix.")
    use_assigned_cores()
    rows = [job.row(record) for _, record in job.results(items)]
    for name, kind in added.items():
        values = [None if row[name] is None else kind(row[name]) for row in rows]
        table = table.append_column(prefix + name, pa.array(values, _TYPES[kind]))
    return table
