"""Least squares with categories: what a group explains, and its mean once covariates are held."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seamline.metrics.agreement import TOLERANCE, Floats

Codes = NDArray[np.intp]


@dataclass(frozen=True, slots=True)
class Effect:
    """The adjusted R² that a factor adds to a linear model, and its F-test's p-value."""

    adjusted_r2: float
    p: float


@dataclass(frozen=True, slots=True)
class _Fit:
    slopes: Floats
    residual: float
    freedom: int


def group_effect(
    values: ArrayLike, groups: ArrayLike, *, given: ArrayLike | None = None
) -> Effect | None:
    """The effect of adding `groups` to a model of `values` that has the categories `given`."""
    y = np.asarray(values, dtype=float)
    if len(y) < 3:
        return None
    strata, group = _codes(np.zeros(len(y)) if given is None else given), _codes(groups)
    indicators = np.eye(group.max() + 1)[group][:, 1:]
    return _effect(y, _fit(y, strata, indicators[:, :0]), _fit(y, strata, indicators))


def adjusted_means(
    values: ArrayLike, groups: ArrayLike, covariates: ArrayLike
) -> tuple[Floats, Effect] | None:
    """An analysis of covariance: each group's mean at everyone's mean covariates.

    The means are in the groups' sorted order. `covariates` has a row for each value.
    """
    y, x, group = (
        np.asarray(values, dtype=float),
        np.asarray(covariates, dtype=float),
        _codes(groups),
    )
    apart, together = _fit(y, group, x), _fit(y, np.zeros_like(group), x)
    effect = _effect(y, together, apart)
    # If the groups fix a covariate, as when each has one length, nothing tells the two apart.
    if effect is None or together.freedom - apart.freedom < group.max():
        return None
    held = y - (x - x.mean(axis=0)) @ apart.slopes
    return np.bincount(group, weights=held) / np.bincount(group), effect


def _codes(categories: ArrayLike) -> Codes:
    return np.unique(np.asarray(categories), return_inverse=True)[1]


def _fit(y: Floats, strata: Codes, x: Floats) -> _Fit:
    """Subtracting each stratum's mean gives the same fit as a column for each stratum."""
    columns = np.column_stack([y, x])
    sums = np.zeros((strata.max() + 1, columns.shape[1]))
    np.add.at(sums, strata, columns)
    columns -= (sums / np.bincount(strata)[:, None])[strata]
    columns[np.abs(columns) < TOLERANCE] = 0
    target, design = columns[:, 0], columns[:, 1:]
    slopes, _, rank, _ = np.linalg.lstsq(design, target, rcond=TOLERANCE)
    residual = float(np.sum((target - design @ slopes) ** 2))
    return _Fit(slopes.astype(np.float64), residual, len(y) - len(sums) - int(rank))


def _effect(y: Floats, before: _Fit, after: _Fit) -> Effect | None:
    from scipy.special import fdtrc

    added = before.freedom - after.freedom
    if added < 1 or after.freedom < 1 or before.residual < TOLERANCE:
        return None
    noise = after.residual / after.freedom
    gain = (before.residual / before.freedom - noise) / y.var(ddof=1)
    ratio = max(before.residual - after.residual, 0) / added / noise if noise else np.inf
    return Effect(float(gain), float(fdtrc(added, after.freedom, ratio)))
