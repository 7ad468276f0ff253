"""Two-sided t-tests on the results of repeated runs."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from seamline.metrics.agreement import TOLERANCE


def one_sample_p(values: ArrayLike, reference: float) -> float | None:
    """Whether the values' mean differs from a reference. It needs values that vary."""
    x = np.asarray(values, dtype=float)
    if len(x) < 2 or np.ptp(x) < TOLERANCE:
        return None
    return float(stats.ttest_1samp(x, reference).pvalue)


def two_sample_p(first: ArrayLike, second: ArrayLike) -> float | None:
    """Whether two means differ, by Welch's test: models seldom vary equally between seeds."""
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if min(len(a), len(b)) < 2 or max(np.ptp(a), np.ptp(b)) < TOLERANCE:
        return None
    # From summaries, because `ttest_ind` warns of a model whose result is the same for every seed.
    summaries = (figure for x in (a, b) for figure in (x.mean(), x.std(ddof=1), len(x)))
    return float(stats.ttest_ind_from_stats(*summaries, equal_var=False).pvalue)
