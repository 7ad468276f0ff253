"""95% intervals: percentile bootstrap for any measure, Wilson's for a share."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import binomtest

Interval = tuple[float, float]

RESAMPLES = 1000


def resamples(
    n: int, *, seed: int = 0, count: int = RESAMPLES, groups: ArrayLike | None = None
) -> Iterator[NDArray[np.intp]]:
    """Row numbers drawn with replacement. Rows of one group are drawn together."""
    rng = np.random.default_rng(seed)
    if groups is None:
        for _ in range(count):
            yield rng.integers(n, size=n)
        return
    names, group = np.unique(np.asarray(groups), return_inverse=True)
    for _ in range(count):
        times = np.bincount(rng.integers(len(names), size=len(names)), minlength=len(names))
        yield np.repeat(np.arange(n), times[group])


def percentile_interval(draws: ArrayLike) -> Interval | None:
    """The middle 95% of the draws, unless over a tenth of them are undefined (None or NaN)."""
    values = np.asarray(draws, dtype=float)
    defined = values[~np.isnan(values)]
    if not len(defined) or len(defined) < 0.9 * len(values):
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)


def bootstrap(
    measure: Callable[..., float | None], *columns: ArrayLike, seed: int = 0
) -> Interval | None:
    """The interval of `measure(*columns)` over resampled rows."""
    arrays = [np.asarray(column) for column in columns]
    if len(arrays[0]) < 2:
        return None
    rows = resamples(len(arrays[0]), seed=seed)
    draws = [measure(*(array[chosen] for array in arrays)) for chosen in rows]
    return percentile_interval(np.array(draws, dtype=float))


def proportion_interval(count: int, n: int) -> Interval | None:
    """Wilson's interval, which unlike the bootstrap's has some width at 0 and at n."""
    if not n:
        return None
    low, high = binomtest(count, n).proportion_ci(method="wilson")
    return float(low), float(high)
