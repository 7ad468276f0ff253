"""UMAP kept as arrays: the training points, their coordinates, and a rule to place new points.

A fitted UMAP is a pickle, and its `transform` moves a point according to the rest of its batch.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

from seamline.encoders.protocol import Floats, Ints

Points = Any  # one point a row, dense or CSR
NEIGHBOURS = 15  # UMAP's default
# The paper's 16,000 rows give this many. The cap bounds the search and the saved model's size.
MOST_POINTS = 32_000
_BLOCK = 256


@dataclass(frozen=True)
class Projection:
    """`coordinates` holds the training points' layouts side by side, one for each size."""

    points: Points
    coordinates: Floats

    @classmethod
    def fit(cls, points: Points, sizes: Sequence[int], seed: int) -> "Projection":
        """Lay the points out in each number of dimensions, by cosine distance."""
        from umap import UMAP

        points = points[np.flatnonzero(np.asarray(abs(points).sum(axis=1)))]
        if points.shape[0] > MOST_POINTS:
            points = points[np.random.default_rng(seed).permutation(points.shape[0])[:MOST_POINTS]]
        count = points.shape[0]
        if count < 3:  # too few to have a layout
            return cls(points, np.zeros((count, sum(sizes)), np.float32))
        indices, distances = _nearest(points, _unit(points), min(NEIGHBOURS, count - 1))
        layouts = []
        for size in sizes:
            umap = UMAP(
                n_components=size,
                n_neighbors=indices.shape[1],
                metric="cosine",
                init="spectral" if count > 2 * size else "random",
                precomputed_knn=(indices.copy(), distances.astype(np.float32)),
                random_state=seed,
                n_jobs=1,
            )
            with warnings.catch_warnings(action="ignore"):  # that its own transform is unavailable
                layouts.append(umap.fit_transform(points))
        return cls(points, np.hstack(layouts).astype(np.float32))

    def place(self, points: Points) -> Floats:
        """Each point's mean of its neighbours' coordinates; NaN where it resembles none."""
        if not len(self.coordinates):
            return np.full((points.shape[0], self.coordinates.shape[1]), np.nan, np.float32)
        count = min(NEIGHBOURS, len(self.coordinates))
        indices, distances = _nearest(points, self._directions, count)
        # Like UMAP's memberships: the nearest weighs 1, and the rest fall off at the local scale.
        excess = distances - distances[:, :1]
        weights = np.exp(-2 * excess / (excess.mean(axis=1, keepdims=True) + 1e-6))
        weights[distances == 1] = 0
        with np.errstate(invalid="ignore"):
            weights /= weights.sum(axis=1, keepdims=True)
        return np.einsum("pn,pnd->pd", weights, self.coordinates[indices]).astype(np.float32)

    @cached_property
    def _directions(self) -> Points:
        return _unit(self.points)

    def arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        """Everything that `restore` needs."""
        arrays = {"coordinates": self.coordinates}
        if sparse.issparse(self.points):
            arrays |= {part: getattr(self.points, part) for part in ("data", "indices", "indptr")}
            arrays["shape"] = np.array(self.points.shape)
        else:
            arrays["points"] = self.points
        return {f"{prefix}.{name}": array for name, array in arrays.items()}

    @classmethod
    def restore(cls, arrays: dict[str, NDArray[Any]], prefix: str) -> "Projection":
        points = arrays.get(f"{prefix}.points")
        if points is None:
            parts = tuple(arrays[f"{prefix}.{part}"] for part in ("data", "indices", "indptr"))
            points = sparse.csr_matrix(parts, shape=tuple(arrays[f"{prefix}.shape"]))
        return cls(points, arrays[f"{prefix}.coordinates"])


def _unit(points: Points) -> Points:
    return normalize(points.astype(np.float64))


def _nearest(queries: Points, units: Points, count: int) -> tuple[Ints, NDArray[np.float64]]:
    """Exact cosine neighbours, nearest first."""
    indices, distances = [], []
    for start in range(0, queries.shape[0], _BLOCK):
        block = _unit(queries[start : start + _BLOCK])
        # Rounding drops the last bits, which depend on the block's shape.
        apart = 1 - safe_sparse_dot(units, block.T, dense_output=True).T.astype(np.float32, "C")
        near = np.argpartition(apart, count - 1, axis=1)[:, :count]
        order = np.take_along_axis(apart, near, 1).argsort(axis=1, kind="stable")
        indices.append(np.take_along_axis(near, order, 1))
        distances.append(np.take_along_axis(apart, indices[-1], 1))
    return np.vstack(indices), np.vstack(distances).astype(np.float64).clip(0)
