"""Labelled rows, and the columns that divide them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from seamline.errors import SeamlineError
from seamline.evaluation.folds import Rows
from seamline.models.groups import group_numbers, part_name, part_names
from seamline.models.labels import identity, known_order

BLANK = "(blank)"


@dataclass(frozen=True)
class Dataset:
    """Columns of equal length, with cells as they were typed.

    `per` divides the rows into parts with a scale each, such as prompts. Rows that share a value
    of `groups` are related. `by` holds the subgroup columns by name.
    """

    texts: Sequence[str]
    labels: Sequence[object]
    ids: Sequence[str] | None = None
    contexts: Sequence[str] | None = None
    per: Sequence[object] | None = None
    groups: Sequence[object] | None = None
    raters: tuple[Sequence[object], Sequence[object]] | None = None
    by: Mapping[str, Sequence[object]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        others = [self.labels, self.ids, self.contexts, self.per, self.groups]
        for column in (*others, *(self.raters or ()), *self.by.values()):
            if column is not None and len(column) != len(self):
                raise SeamlineError(f"There are {len(self)} texts but a column of {len(column)}.")

    def __len__(self) -> int:
        return len(self.texts)

    def row_ids(self) -> list[str]:
        """The ids, or the rows' numbers from 1."""
        return [str(x) for x in (range(1, len(self) + 1) if self.ids is None else self.ids)]

    def inputs(self) -> list[str] | list[tuple[str, str]]:
        """The rows as a scorer takes them."""
        if self.contexts is None:
            return list(self.texts)
        return list(zip(self.contexts, self.texts, strict=True))

    def select(self, rows: Rows) -> "Dataset":
        """These rows alone, under the ids that they had."""

        def pick(column: Sequence) -> list:
            cells = list(column)  # a pandas column would look rows up by its own index
            return [cells[row] for row in rows]

        optional = {name: getattr(self, name) for name in ("contexts", "per", "groups")}
        return replace(
            self,
            texts=pick(self.texts),
            labels=pick(self.labels),
            ids=pick(self.row_ids()),
            raters=self.raters and (pick(self.raters[0]), pick(self.raters[1])),
            by={name: pick(column) for name, column in self.by.items()},
            **{name: pick(column) for name, column in optional.items() if column is not None},
        )

    def parts(self) -> dict[str | None, Rows]:
        """The rows of each value of `per`, or all of them under None."""
        if self.per is None:
            return {None: np.arange(len(self))}
        return dict(subgroups_of(part_names(self.per)).items())

    def group_numbers(self) -> NDArray[np.intp]:
        """A number for each row that its group shares. A row with no group has its own."""
        return group_numbers([None] * len(self) if self.groups is None else self.groups)


def subgroups_of(column: Sequence[object]) -> dict[str, Rows]:
    """The rows of each value, in a natural order. Case and spacing do not divide a subgroup."""
    cells = [str(cell).strip() if part_name(cell) else BLANK for cell in column]
    names: dict[str | float, str] = {}
    for spelling, _ in Counter(cells).most_common():
        names.setdefault(identity(spelling), spelling)
    rows: dict[str, list[int]] = {name: [] for name in _in_order(list(names.values()))}
    for row, cell in enumerate(cells):
        rows[names[identity(cell)]].append(row)
    return {name: np.array(members) for name, members in rows.items()}


def subgroup_numbers(members: Mapping[str, Rows]) -> Rows:
    """For each row, the position of its subgroup."""
    numbers = np.empty(sum(map(len, members.values())), dtype=np.intp)
    for number, rows in enumerate(members.values()):
        numbers[rows] = number
    return numbers


def _in_order(names: list[str]) -> list[str]:
    """Known levels from low to high; otherwise numbers by value, then words, with P2 before P10."""
    given = [name for name in names if name != BLANK]

    def key(name: str) -> tuple:
        value = identity(name)
        if isinstance(value, str):
            return 1, re.sub(r"\d+", lambda digits: digits[0].zfill(12), value)
        return 0, value

    given.sort(key=key)
    ordered = known_order(list(given)) or given
    return [*map(str, ordered), *(name for name in names if name == BLANK)]
