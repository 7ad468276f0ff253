"""How closely two sets of scores agree. `human` is the reference."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

# Steps such as 0.1 are not exact in binary, so equal distances can differ in their last bits.
TOLERANCE = 1e-9


def qwk(human: ArrayLike, machine: ArrayLike) -> float | None:
    """Quadratic weighted kappa, in the covariance form that also takes unrounded scores.

    Distances are between the values themselves, so a step that nobody used still counts.
    """
    h, m = _floats(human, machine)
    if not len(h) or (_constant(h) and _constant(m) and abs(h[0] - m[0]) < TOLERANCE):
        return None
    covariance = np.mean((h - h.mean()) * (m - m.mean()))
    return float(2 * covariance / (h.var() + m.var() + (h.mean() - m.mean()) ** 2))


def accuracy(human: ArrayLike, machine: ArrayLike) -> float | None:
    """The share of exact agreement, from 0 to 1."""
    same = np.asarray(human) == np.asarray(machine)
    return float(same.mean()) if same.size else None


def adjacent(human: ArrayLike, machine: ArrayLike, step: float) -> float | None:
    """The share within one step of the scale, exact agreement included."""
    h, m = _floats(human, machine)
    return float(np.mean(np.abs(h - m) <= step + TOLERANCE)) if len(h) else None


def kappa(human: ArrayLike, machine: ArrayLike) -> float | None:
    """Cohen's unweighted kappa."""
    agreed, by_human, by_machine = _level_counts(human, machine)
    n = int(by_human.sum())
    chance = int(by_human @ by_machine)
    return float((n * agreed.sum() - chance) / (n * n - chance)) if chance < n * n else None


def macro_f1(human: ArrayLike, machine: ArrayLike) -> float | None:
    """The mean F1 of the levels that either side used."""
    agreed, by_human, by_machine = _level_counts(human, machine)
    return float(np.mean(2 * agreed / (by_human + by_machine))) if len(agreed) else None


def confusion(human: ArrayLike, machine: ArrayLike, levels: ArrayLike) -> NDArray[np.int64]:
    """Counts with a row for each human level and a column for each machine level."""
    position = {level: index for index, level in enumerate(np.asarray(levels).tolist())}
    counts = np.zeros((len(position), len(position)), dtype=np.int64)
    for h, m in zip(np.asarray(human).tolist(), np.asarray(machine).tolist(), strict=True):
        counts[position[h], position[m]] += 1
    return counts


def pearson(human: ArrayLike, machine: ArrayLike) -> float | None:
    """Pearson's r."""
    h, m = _floats(human, machine)
    if _constant(h) or _constant(m):
        return None
    h, m = h - h.mean(), m - m.mean()
    return float(np.clip(h @ m / np.sqrt((h @ h) * (m @ m)), -1, 1))


def spearman(human: ArrayLike, machine: ArrayLike) -> float | None:
    """Spearman's rank correlation, with ties given their mean rank."""
    return pearson(*map(_ranks, _floats(human, machine)))


def auc(is_positive: ArrayLike, values: ArrayLike) -> float | None:
    """How often a positive row has a higher value than a negative one; ties count as half."""
    positive = np.asarray(is_positive, dtype=bool)
    positives, negatives = int(positive.sum()), int((~positive).sum())
    if not positives or not negatives:
        return None
    rank_sum = _ranks(np.asarray(values, dtype=float))[positive].sum()
    return float((rank_sum - positives * (positives + 1) / 2) / (positives * negatives))


def smd(human: ArrayLike, machine: ArrayLike) -> float | None:
    """The machine's mean minus the humans', in the humans' standard deviations."""
    h, m = _floats(human, machine)
    return None if _constant(h) else float((m.mean() - h.mean()) / h.std(ddof=1))


def pooled_smd(first: ArrayLike, second: ArrayLike) -> float | None:
    """The second mean minus the first, in pooled standard deviations (Williamson's form)."""
    a, b = _floats(first, second)
    if _constant(a) and _constant(b):
        return None
    return float((b.mean() - a.mean()) / np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2))


def mse(human: ArrayLike, machine: ArrayLike) -> float | None:
    """The mean squared error."""
    h, m = _floats(human, machine)
    return float(np.mean((h - m) ** 2)) if len(h) else None


def r2(human: ArrayLike, machine: ArrayLike) -> float | None:
    """The share of the humans' variance that the machine's scores account for."""
    h, m = _floats(human, machine)
    return None if _constant(h) else float(1 - np.mean((h - m) ** 2) / h.var())


def z_scores(values: ArrayLike) -> Floats | None:
    """The values in sample standard deviations from their mean."""
    x = np.asarray(values, dtype=float)
    return None if _constant(x) else (x - x.mean()) / x.std(ddof=1)


def _floats(first: ArrayLike, second: ArrayLike) -> tuple[Floats, Floats]:
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if a.shape != b.shape:
        raise ValueError(f"Cannot compare {a.size} scores with {b.size}.")
    return a, b


def _constant(values: Floats) -> bool:
    return len(values) < 2 or bool(np.ptp(values) < TOLERANCE)


def _ranks(values: Floats) -> Floats:
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[level]


def _level_counts(human: ArrayLike, machine: ArrayLike) -> tuple[NDArray, NDArray, NDArray]:
    """For each level: the rows where both gave it, where the human did, where the machine did."""
    levels, codes = np.unique(
        np.stack([np.asarray(human), np.asarray(machine)]), return_inverse=True
    )
    h, m = codes.reshape(2, -1)
    agreed, by_human, by_machine = (
        np.bincount(x, minlength=len(levels)) for x in (h[h == m], h, m)
    )
    return agreed, by_human, by_machine
