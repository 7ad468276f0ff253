"""Measures with their intervals, for each part and averaged over the parts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seamline.evaluation.measures import Scored
from seamline.metrics.agreement import Floats
from seamline.metrics.intervals import Interval, percentile_interval, resamples

FEWEST_GROUPS = 10  # fewer say too little about how groups vary, so rows are resampled instead


@dataclass(frozen=True, slots=True)
class Estimate:
    """`note` says why `value` is None, or which parts its mean lacks."""

    value: float | None
    interval: Interval | None = None
    note: str | None = None


@dataclass(frozen=True)
class Resampled:
    """One part's estimates, and each measure's value on every resample."""

    estimates: dict[str, Estimate]
    draws: dict[str, Floats]


def resample(scored: Scored, groups: NDArray[np.intp], *, seed: int, count: int) -> Resampled:
    """Measure the part, and bootstrap every measure over the same resamples."""
    n = len(scored.human)
    values = scored.values(np.arange(n))
    samples = resamples(n, seed=seed, count=count if n > 1 else 0, groups=resampling_units(groups))
    table = np.array([list(scored.values(rows).values()) for rows in samples], dtype=float)
    draws = dict(zip(values, table.reshape(-1, len(values)).T, strict=True))
    estimates = {
        name: Estimate(value, percentile_interval(draws[name]))
        if value is not None
        else Estimate(None, note=scored.reason_undefined(name))
        for name, value in values.items()
    }
    return Resampled(estimates, draws)


def resampling_units(groups: NDArray[np.intp]) -> NDArray[np.intp] | None:
    """The groups, if they join any rows and there are enough of them."""
    return groups if FEWEST_GROUPS <= len(np.unique(groups)) < len(groups) else None


def average(parts: Sequence[Resampled]) -> dict[str, Estimate]:
    """Each measure's mean over the parts where it is defined. Every part counts the same."""
    averaged = {}
    for name in dict.fromkeys(name for part in parts for name in part.estimates):
        having = [part for part in parts if name in part.estimates]
        defined = [part for part in having if part.estimates[name].value is not None]
        if not defined:
            averaged[name] = having[0].estimates[name]
            continue
        value = np.mean(np.array([part.estimates[name].value for part in defined]))
        interval = note = None
        if all(part.estimates[name].interval for part in defined):
            interval = percentile_interval(np.mean([x.draws[name] for x in defined], axis=0))
        if len(defined) < len(parts):
            note = (
                f"It covers {len(defined)} of the {len(parts)} parts, and is undefined in the rest."
            )
        averaged[name] = Estimate(float(value), interval, note)
    return averaged
