"""Rows that cannot be measured are dropped here, so that each one is counted and explained."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from seamline.errors import SeamlineError
from seamline.evaluation.dataset import Dataset
from seamline.models.groups import part_name
from seamline.models.labels import is_blank
from seamline.models.reading import each_row, obstacle, row_of

REASONS = {
    "blank_label": "with a blank label",
    "blank_per": "with a blank in the --per column",
    "empty": "with no text",
    "too_long": "with a text over the size limit",
    "trained_on": "that the model was trained on",
    "no_model": "whose --per value has no model",
    "in_no_fold": "that the folds do not list",
}


@dataclass
class Exclusions:
    """How many rows each of the `REASONS` cost."""

    counts: dict[str, int] = field(default_factory=dict)

    def usable(self, dataset: Dataset) -> Dataset:
        """The readable rows that have a label and, if there are parts, a part."""
        dataset = self.drop(dataset, "blank_label", [is_blank(x) for x in dataset.labels])
        if dataset.per is not None:
            dataset = self.drop(dataset, "blank_per", [not part_name(x) for x in dataset.per])
        return self.readable(dataset)

    def readable(self, dataset: Dataset) -> Dataset:
        """The rows that have a text within the size limit."""
        if not len(dataset):
            raise SeamlineError("The table has no rows.")
        obstacles = [obstacle(row_of(row)) for row in each_row(dataset.inputs())]
        statuses = np.array([found[0] if found else "ok" for found in obstacles])
        dataset = self.drop(dataset, "empty", statuses == "empty")
        return self.drop(dataset, "too_long", statuses[statuses != "empty"] == "too_long")

    def drop(self, dataset: Dataset, reason: str, unusable: ArrayLike) -> Dataset:
        """The other rows. It is a mistake if there are none."""
        dropped = np.asarray(unusable, dtype=bool)
        if not dropped.any():
            return dataset
        self.counts[reason] = self.counts.get(reason, 0) + int(dropped.sum())
        if dropped.all():
            fix = "Check the columns that you named."
            if reason == "trained_on":
                fix = "Give it texts that it has not seen, or cross-validate with 'compare'."
            raise SeamlineError(f"{' '.join(self.notes())} That leaves none. {fix}")
        return dataset.select(np.flatnonzero(~dropped))

    def notes(self) -> list[str]:
        """A sentence for each reason."""
        return [
            f"Left out {count:,} {'row' if count == 1 else 'rows'} {REASONS[reason]}."
            for reason, count in self.counts.items()
        ]
