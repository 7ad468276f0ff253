"""From a table to the rated rows that `train`, `evaluate` and `compare` work on."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from seamline.errors import SeamlineError
from seamline.formats.tables import Table

if TYPE_CHECKING:
    from seamline.evaluation.dataset import Dataset


def dataset_of(
    table: Table,
    label: str,
    per: str | None,
    group: str | None,
    raters: tuple[str, str] | None = None,
    by: Sequence[str] = (),
) -> "Dataset":
    """The table's columns, by their roles."""
    if any(table.texts) and table.column(label) == [x.strip() for x in table.texts]:
        raise SeamlineError("--label names the column of texts: name the column of ratings.")
    if any(table.texts) and table.contexts == table.texts:
        raise SeamlineError("--context names the column of texts: name what comes before them.")
    from seamline.evaluation.dataset import Dataset

    return Dataset(
        table.texts,
        table.column(label),
        ids=table.ids,
        contexts=table.contexts,
        per=table.column(per),
        groups=table.column(group),
        raters=raters and (table.column(raters[0]), table.column(raters[1])),
        by={name: table.column(name) for name in by},
    )
