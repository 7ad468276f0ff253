"""Ridge regressions on several views of an essay, blended into one vector of weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import starmap

import numpy as np

from seamline.encoders.cache import Arrays
from seamline.encoders.protocol import Floats
from seamline.models.default.features import Features
from seamline.models.default.ngrams import Vocabulary
from seamline.models.default.ridge import Doubles, blend, shards, solve
from seamline.models.protocol import Progress

# How much of each head's kernel comes from language use, meaning, surface counts and n-grams,
# then from the seams' odds, states and wording. Seams have a head of their own, which the blend
# drops where raters do not mark flow.
_HEADS = np.array(
    [[1, 0, 0.5, 0.25, 0, 0, 0], [0.3, 0.2, 1, 0.5, 0, 0, 0], [0, 0, 0, 0, 1, 2.25, 0.04]],
    np.float32,
)
_MOST_DEVIATIONS = 5.0  # an odd text must not throw a prediction far
_WAVES, _WAVE_NUMBER = 256, 0.45


def _dense(essay: Features) -> dict[str, np.ndarray]:
    own = {name: getattr(essay, name) for name in ("language_use", "meaning", "surface")}
    return own | essay.seams


@dataclass(frozen=True)
class Views:
    """Turns an essay's features into vectors of comparable size."""

    arrays: Arrays

    @classmethod
    def fit(cls, essays: Sequence[Features], ngrams: int) -> "Views":
        vocabulary = Vocabulary.fit([essay.ngrams for essay in essays], ngrams)
        arrays: Arrays = {"hashes": vocabulary.hashes, "rarity": vocabulary.rarity}
        for name in _dense(essays[0]):
            rows = np.array([_dense(essay)[name] for essay in essays], np.float32)
            spread = rows.std(0)
            arrays[f"{name}.mean"] = rows.mean(0)
            arrays[f"{name}.factor"] = (spread > 1e-5) / spread.clip(1e-5)
        waves = np.random.default_rng(0).normal(0, _WAVE_NUMBER, (len(essays[0].surface), _WAVES))
        return cls(arrays | {"waves": waves.astype(np.float32)})

    def __call__(self, essay: Features) -> list[Floats]:
        language_use, meaning, surface, *seams = starmap(self._standard, _dense(essay).items())
        # Random Fourier features let the counts act through a smooth curve, as length does.
        angles = surface @ self.arrays["waves"]
        curves = np.concatenate([np.cos(angles), np.sin(angles)])
        ngrams = Vocabulary(self.arrays["hashes"], self.arrays["rarity"]).vector(essay.ngrams)
        return [language_use, meaning, curves, ngrams, *seams]

    def _standard(self, name: str, values: np.ndarray) -> Floats:
        row: Floats = (values - self.arrays[f"{name}.mean"]) * self.arrays[f"{name}.factor"]
        return row.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS) / np.float32(len(row) ** 0.5)


@dataclass(frozen=True)
class Regression:
    views: Views
    weights: Floats  # (feature, output), over all the views in a row
    intercept: Doubles

    @classmethod
    def fit(
        cls, essays: Sequence[Features], targets: Doubles, ngrams: int, progress: Progress
    ) -> tuple["Regression", Doubles]:
        """Also returns each essay's prediction from the other essays alone."""
        views, parts = Views.fit(essays, ngrams), shards(len(essays))
        widths = [len(vector) for vector in views(essays[0])]
        heads = np.array([x for x in _HEADS[:, : len(widths)] if x.any()])
        weights = np.zeros((len(heads), sum(widths), targets.shape[1]))
        intercepts = np.zeros((len(heads), targets.shape[1]))
        left_out = np.zeros((len(heads), *targets.shape))
        for number, rows in enumerate(parts):
            progress("Fitting", number * len(heads), len(parts) * len(heads))
            design = np.empty((len(rows), sum(widths)), np.float32)
            for line, row in zip(design, rows, strict=True):
                line[:] = np.concatenate(views(essays[row]))
            mean, level = design.mean(0), targets[rows].mean(0)
            design -= mean
            kernels = [x @ x.T for x in np.split(design, np.cumsum(widths)[:-1], axis=1)]
            sizes = np.array([kernel.diagonal().mean() for kernel in kernels]).clip(1e-4)
            for head, shares in enumerate(heads / sizes):
                kernel = reduce(np.add, map(np.multiply, shares, kernels))
                duals, predictions = solve(kernel, targets[rows] - level)
                primal = np.repeat(shares, widths)[:, None] * (design.T @ duals.astype(np.float32))
                weights[head] += primal / len(parts)
                intercepts[head] += (level - mean @ primal) / len(parts)
                left_out[head, rows] = predictions + level
                progress("Fitting", number * len(heads) + head + 1, len(parts) * len(heads))
        shares = blend(left_out - targets.mean(0), targets - targets.mean(0))
        blended = np.tensordot(shares, weights, 1).astype(np.float32)
        return cls(views, blended, shares @ intercepts), np.tensordot(shares, left_out, 1)

    def __call__(self, essay: Features) -> Doubles:
        vector = np.concatenate(self.views(essay))
        return self.intercept + (vector[:, None] * self.weights).sum(0, np.float64)
