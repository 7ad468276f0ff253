"""From a regression's raw output to the raters' scale."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Stretch:
    """Gives predictions the raters' mean and spread, the line that maximises QWK.

    Least squares shrinks towards the mean, so without it the ends of the scale go unused.
    """

    slope: float
    intercept: float

    @classmethod
    def fit(cls, raw: ArrayLike, targets: ArrayLike) -> "Stretch":
        """`raw` should come from rows that the regression did not see."""
        raw, targets = np.asarray(raw, np.float64), np.asarray(targets, np.float64)
        slope = float(targets.std() / raw.std()) if raw.std() > 1e-6 * targets.std() else 0.0
        return cls(slope, float(targets.mean() - slope * raw.mean()))

    def __call__(self, raw: ArrayLike) -> NDArray[np.float64]:
        return self.slope * np.asarray(raw, np.float64) + self.intercept


@dataclass(frozen=True)
class Odds:
    """A logistic regression from a few scores to probabilities over a scale's points."""

    weights: NDArray[np.float64]  # (point, score)
    biases: NDArray[np.float64]

    @classmethod
    def fit(cls, scores: NDArray[np.float64], indices: NDArray[np.int64], points: int) -> "Odds":
        """Points that no row has get a probability of zero."""
        from sklearn.linear_model import LogisticRegression

        mean, spread = scores.mean(0), scores.std(0) + 1e-9
        fitted = LogisticRegression(max_iter=1000).fit((scores - mean) / spread, indices)
        seen = fitted.classes_
        weights, biases = np.zeros((points, scores.shape[1])), np.full(points, -1e4)
        biases[seen] = 0
        rows = seen[1:] if len(seen) == 2 else seen  # two classes share one row of weights
        weights[rows] = fitted.coef_ / spread
        biases[rows] = fitted.intercept_ - weights[rows] @ mean
        return cls(weights, biases)

    def __call__(self, scores: NDArray[np.float64]) -> NDArray[np.float64]:
        logits = self.weights @ scores + self.biases
        odds = np.exp(logits - logits.max())
        return odds / odds.sum()
