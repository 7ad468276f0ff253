"""Ridge regressions in closed form. Each also gives its leave-one-out predictions, for free."""

import numpy as np
from numpy.typing import NDArray

from seamline.encoders.protocol import Floats

Doubles = NDArray[np.float64]

_PENALTIES = 2.0 ** np.arange(-7, 8)  # as multiples of the kernel's mean eigenvalue
_LARGEST_SHARD = 4000
_EVEN_PULL = 5.0  # in rows


def solve(kernel: Floats, targets: Doubles) -> tuple[Doubles, Doubles]:
    """Dual weights and leave-one-out predictions, at the penalty that predicts best.

    `targets` are centred, with a column for each output.
    """
    from scipy.linalg import eigh

    size = max(float(kernel.diagonal().mean() - kernel.mean()), 1e-6)
    # The constant is an intercept, so that leaving a row out moves the mean too.
    values, vectors = eigh(kernel + np.float32(size), driver="evd", overwrite_a=True)
    inverses = (1 / (values.clip(0)[:, None] + size * _PENALTIES)).astype(np.float32)
    rotated = vectors.T @ targets.astype(np.float32)
    duals = np.stack([vectors @ (rotated * inverse[:, None]) for inverse in inverses.T])
    errors = duals / (np.square(vectors) @ inverses).T[:, :, None]
    best = np.square(errors).sum((1, 2)).argmin()
    return duals[best].astype(np.float64), targets - errors[best]


def shards(count: int) -> list[NDArray[np.int64]]:
    """Rows dealt into sets whose models are averaged, which keeps training time linear."""
    parts = -(-count // _LARGEST_SHARD)
    return [np.arange(start, count, parts) for start in range(parts)]


def blend(predictions: Doubles, targets: Doubles) -> Doubles:
    """Weights for the heads that sum to 1. Few rows leave them near equal."""
    from scipy.optimize import nnls

    heads = len(predictions)
    pull = np.sqrt(_EVEN_PULL * targets.var())
    design = np.vstack([predictions.reshape(heads, -1).T, pull * np.eye(heads)])
    weights = nnls(design, np.append(targets, np.full(heads, pull / heads)))[0] + 1e-6
    return weights / weights.sum()
