"""How well the machine predicts the score that many raters would give on average."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from seamline.metrics.agreement import TOLERANCE


@dataclass(frozen=True, slots=True)
class TrueScore:
    """`prmse` is None when the raters' errors leave no true variance to account for."""

    error_variance: float
    true_variance: float
    mse: float
    prmse: float | None


def true_score(ratings: ArrayLike, machine: ArrayLike) -> TrueScore | None:
    """PRMSE and its parts, from a row of ratings for each text, with NaN for a missing one.

    It needs two rated texts, and two ratings of at least one.
    """
    table = np.asarray(ratings, dtype=float)
    counts = np.sum(~np.isnan(table), axis=1)
    rated = counts > 0
    table, counts, scores = table[rated], counts[rated], np.asarray(machine, dtype=float)[rated]
    n, total = len(counts), int(counts.sum())
    if n < 2 or total == n:
        return None
    means = np.nansum(table, axis=1) / counts
    error = np.nansum((table - means[:, None]) ** 2) / (total - n)
    between = counts @ (means - counts @ means / total) ** 2
    variance = (between - (n - 1) * error) / (total - counts @ counts / total)
    mse = (counts @ (means - scores) ** 2 - n * error) / total
    prmse = float(1 - mse / variance) if variance > TOLERANCE else None
    return TrueScore(float(error), float(variance), float(mse), prmse)
