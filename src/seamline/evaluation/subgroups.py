"""How the machine treats each subgroup of writers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seamline.evaluation.dataset import subgroup_numbers, subgroups_of
from seamline.evaluation.estimates import resampling_units
from seamline.evaluation.folds import Rows
from seamline.evaluation.measures import Scored
from seamline.metrics import agreement
from seamline.metrics.agreement import Floats
from seamline.metrics.fairness import fairness, standardised_differences
from seamline.metrics.intervals import Interval, percentile_interval, resamples
from seamline.metrics.linear import Effect, group_effect

SMALLEST_JUDGED = 30
LARGEST_DIFFERENCE = 0.10
MOST_SUBGROUPS = 200


@dataclass(frozen=True, slots=True)
class Subgroup:
    """`difference` is the DSM or, for classes, the subgroup's accuracy minus everyone's.

    The means are None for classes, and where the parts' scales differ.
    """

    name: str
    n: int
    human_mean: float | None
    machine_mean: float | None
    qwk: float | None
    r: float | None
    accuracy: float | None
    difference: float | None
    interval: Interval | None
    flagged: bool
    note: str | None


@dataclass(frozen=True, slots=True)
class Breakdown:
    """One `--by` column. `measure` names the subgroups' difference: `dsm` or `accuracy`."""

    column: str
    measure: str
    subgroups: list[Subgroup]
    fairness: dict[str, Effect | None]


def break_down(
    column: str,
    cells: Sequence[object],
    parts: Sequence[Scored],
    related: Rows,
    *,
    seed: int,
    count: int,
) -> Breakdown:
    """`cells` and `related` follow the parts' rows in order. Each part is standardised apart."""
    members = subgroups_of(cells)
    group = subgroup_numbers(members)
    pooled = _Pooled.of(parts)
    effects: dict[str, Effect | None]
    if pooled.classes:
        wrong = ~pooled.correct
        effects = {
            "overall_accuracy": group_effect(wrong, group),
            "conditional_accuracy": group_effect(wrong, group, given=pooled.human),
        }
    else:
        effects = fairness(pooled.human, pooled.trimmed, group)
    subgroups = [
        pooled.subgroup(name, rows, *pooled.difference(rows, related, seed, count))
        for name, rows in members.items()
    ]
    return Breakdown(column, "accuracy" if pooled.classes else "dsm", subgroups, effects)


@dataclass(frozen=True)
class _Pooled:
    """All the rows on one axis: the shared scale if there is one, else each part's human z."""

    human: Floats
    trimmed: Floats
    rounded: Floats
    correct: np.ndarray
    differences: Floats
    classes: bool
    stepped: bool
    one_scale: bool

    @classmethod
    def of(cls, parts: Sequence[Scored]) -> "_Pooled":
        classes = any(part.scale.categorical for part in parts)
        columns = []
        for part in parts:
            scores = np.array([part.human, part.machine.trimmed, part.machine.rounded])
            if len(parts) > 1 and not classes:
                scores = (scores - part.human.mean()) / (part.human.std() or 1)
            differences = standardised_differences(part.human, part.machine.trimmed)
            undefined = np.full(len(part.human), np.nan)
            columns.append(np.vstack([scores, undefined if differences is None else differences]))
        human, trimmed, rounded, differences = np.hstack(columns)
        stepped = all(part.scale.step for part in parts)
        correct = human == rounded
        return cls(human, trimmed, rounded, correct, differences, classes, stepped, len(parts) == 1)

    def subgroup(
        self, name: str, rows: Rows, difference: float | None, interval: Interval | None
    ) -> Subgroup:
        human, trimmed = self.human[rows], self.trimmed[rows]
        flagged, note = _verdict(len(rows), difference, interval)
        means = self.one_scale and not self.classes
        return Subgroup(
            name=name,
            n=len(rows),
            human_mean=float(human.mean()) if means else None,
            machine_mean=float(trimmed.mean()) if means else None,
            qwk=None if self.classes else agreement.qwk(human, self.rounded[rows]),
            r=None if self.classes else agreement.pearson(human, trimmed),
            accuracy=float(self.correct[rows].mean()) if self.stepped else None,
            difference=difference,
            interval=interval,
            flagged=flagged,
            note=note,
        )

    def difference(
        self, rows: Rows, related: Rows, seed: int, count: int
    ) -> tuple[float | None, Interval | None]:
        differences = self.correct - self.correct.mean() if self.classes else self.differences
        rows = rows[~np.isnan(differences[rows])]
        own = differences[rows]
        if len(own) < 2:
            return (float(own[0]) if len(own) else None), None
        samples = resamples(
            len(own), seed=seed, count=count, groups=resampling_units(related[rows])
        )
        return float(own.mean()), percentile_interval([own[x].mean() for x in samples])


def _verdict(
    n: int, difference: float | None, interval: Interval | None
) -> tuple[bool, str | None]:
    if difference is None:
        return False, "The scores do not vary."
    if n < SMALLEST_JUDGED:
        return False, "Too small to judge."
    if abs(difference) <= LARGEST_DIFFERENCE:
        return False, None
    return True, "May be chance." if interval and interval[0] <= 0 <= interval[1] else None
