"""Two-sided t-tests on the results of repeated runs."""

import numpy as np
from numpy.typing import ArrayLike

from seamline.metrics.agreement import TOLERANCE


def one_sample_p(values: ArrayLike, reference: float) -> float | None:
    """Whether the values' mean differs from a reference. It needs values that vary."""
    x = np.asarray(values, dtype=float)
    if len(x) < 2 or np.ptp(x) < TOLERANCE:
        return None
    return _p_value((x.mean() - reference) / np.sqrt(x.var(ddof=1) / len(x)), len(x) - 1)


def two_sample_p(first: ArrayLike, second: ArrayLike) -> float | None:
    """Whether two means differ, by Welch's test: models seldom vary equally between seeds."""
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if min(len(a), len(b)) < 2 or max(np.ptp(a), np.ptp(b)) < TOLERANCE:
        return None
    u, v = a.var(ddof=1) / len(a), b.var(ddof=1) / len(b)
    freedom = (u + v) ** 2 / (u**2 / (len(a) - 1) + v**2 / (len(b) - 1))
    return _p_value((a.mean() - b.mean()) / np.sqrt(u + v), freedom)


def _p_value(t: float, freedom: float) -> float:
    from scipy.special import stdtr

    return float(2 * stdtr(freedom, -abs(t)))
