"""Whether the machine's errors depend on the writer's group (Loukina, Madnani and Zechner 2019)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seamline.metrics.agreement import TOLERANCE, Floats, z_scores


@dataclass(frozen=True, slots=True)
class Effect:
    """The adjusted R² that a factor adds to a linear model, and its F-test's p-value."""

    adjusted_r2: float
    p: float


def standardised_differences(human: ArrayLike, machine: ArrayLike) -> Floats | None:
    """z(machine) - z(human) for each row. Its mean over a subgroup is that subgroup's DSM."""
    h, m = z_scores(human), z_scores(machine)
    return None if h is None or m is None else m - h


def fairness(human: ArrayLike, machine: ArrayLike, groups: ArrayLike) -> dict[str, Effect | None]:
    """What the group explains of the squared error, the error, and the error at one human score."""
    error = np.asarray(machine, dtype=float) - np.asarray(human, dtype=float)
    return {
        "overall_accuracy": group_effect(error**2, groups),
        "overall_difference": group_effect(error, groups),
        "conditional_difference": group_effect(error, groups, given=human),
    }


def group_effect(
    values: ArrayLike, groups: ArrayLike, *, given: ArrayLike | None = None
) -> Effect | None:
    """The effect of adding `groups` to a model of `values` that has the categories `given`."""
    from scipy.special import fdtrc

    y = np.asarray(values, dtype=float)
    n = len(y)
    if n < 3:
        return None
    strata = _codes(np.zeros(n) if given is None else given)
    group = _codes(groups)
    # Subtracting each stratum's mean gives the same fit as a column for each stratum.
    columns = _within(np.column_stack([y, np.eye(group.max() + 1)[group][:, 1:]]), strata)
    target, design = columns[:, 0], columns[:, 1:]
    weights, _, added, _ = np.linalg.lstsq(design, target, rcond=TOLERANCE)
    before, after = target @ target, np.sum((target - design @ weights) ** 2)
    free_before = n - (strata.max() + 1)
    free_after = free_before - added
    if not added or free_after < 1 or before < TOLERANCE:
        return None
    gain = (before / free_before - after / free_after) / y.var(ddof=1)
    ratio = max(before - after, 0) / added / (after / free_after) if after else np.inf
    return Effect(float(gain), float(fdtrc(added, free_after, ratio)))


def _codes(categories: ArrayLike) -> NDArray[np.intp]:
    return np.unique(np.asarray(categories), return_inverse=True)[1]


def _within(columns: Floats, strata: NDArray[np.intp]) -> Floats:
    sums = np.zeros((strata.max() + 1, columns.shape[1]))
    np.add.at(sums, strata, columns)
    return columns - (sums / np.bincount(strata)[:, None])[strata]
