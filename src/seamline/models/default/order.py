"""Evidence that an essay's sentences are in a meant order, against a shuffle of themselves.

No labels are involved. Both measures are z-scores, with a mean of 0 over all shuffles, so neither
the topic nor the wording can raise them.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from seamline.encoders.protocol import Floats

_WINDOW = 100  # sentences
_NEARNESS = np.array([0.0, 1.0, 0.5, 0.2, 0.0])  # by distance
_PENALTY = 20.0
_FOLDS = 5

Vectors = NDArray[np.floating]


def continuity(vectors: Vectors) -> float:
    """How much more alike neighbours are than any two sentences."""
    windows = np.array_split(vectors.astype(np.float32), math.ceil(len(vectors) / _WINDOW))
    return sum(map(_window_continuity, windows)) / math.sqrt(len(windows))


def progression(vectors: Vectors, direction: Floats) -> float:
    """How far the sentences run from what opens such essays to what closes them."""
    guessed = vectors.astype(np.float32) @ direction
    if guessed.std() < 1e-6:
        return 0.0
    return float(np.corrcoef(guessed, _places(len(vectors)))[0, 1] * math.sqrt(len(vectors) - 1))


def fit_direction(essays: Sequence[Vectors]) -> tuple[Floats, list[Floats]]:
    """Regress each sentence's place on its vector. Also gives each essay a fit that omits it."""
    width = essays[0].shape[1]
    grams, moments = np.zeros((_FOLDS, width, width)), np.zeros((_FOLDS, width))
    for fold in range(_FOLDS):
        for start in range(fold, len(essays), 100 * _FOLDS):
            batch = [x.astype(np.float32) for x in essays[start : start + 100 * _FOLDS : _FOLDS]]
            centred = np.concatenate([x - x.mean(0) for x in batch])
            grams[fold] += centred.T @ centred
            moments[fold] += np.concatenate([_places(len(x)) for x in batch]) @ centred

    def solve(gram: Vectors, moment: Vectors) -> Floats:
        return np.linalg.solve(gram + _PENALTY * np.eye(width), moment).astype(np.float32)

    gram, moment = grams.sum(0), moments.sum(0)
    without = [solve(gram - grams[fold], moment - moments[fold]) for fold in range(_FOLDS)]
    return solve(gram, moment), [without[index % _FOLDS] for index in range(len(essays))]


def disorder(vectors: Vectors, direction: Floats) -> float:
    """From 0 for a clear order to 1 for none. It flattens out, so sound essays differ little."""
    evidence = (continuity(vectors) + progression(vectors, direction)) / math.sqrt(2)
    return (1 - math.tanh((evidence - 1) / 2)) / 2


def _window_continuity(vectors: Floats) -> float:
    count = len(vectors)
    if count < 4:
        return 0.0
    distances = np.abs(np.subtract.outer(np.arange(count), np.arange(count)))
    likeness = _centre(vectors @ vectors.T)
    nearness = _centre(_NEARNESS[distances.clip(max=len(_NEARNESS) - 1)])
    spread = (
        np.linalg.norm(likeness) * np.linalg.norm(nearness) / math.sqrt(count * (count - 3) / 2)
    )
    return float((likeness * nearness).sum() / spread) if spread > 1e-6 else 0.0


def _centre(pairs: Vectors) -> Vectors:
    """Take out what each sentence has with every other, and the diagonal."""
    count, off_diagonal = len(pairs), 1 - np.eye(len(pairs))
    sums = (pairs * off_diagonal).sum(1) / (count - 2)
    return (pairs - sums[:, None] - sums + sums.sum() / (count - 1)) * off_diagonal


def _places(count: int) -> Floats:
    return ((np.arange(count) + 0.5) / count - 0.5).astype(np.float32)
