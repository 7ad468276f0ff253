"""Cosines, where a zero vector matches nothing."""

import numpy as np
from numpy.typing import ArrayLike

from seamline.encoders.protocol import Floats


def unit(vectors: ArrayLike) -> Floats:
    """Scale the last axis to length one."""
    array = np.asarray(vectors)
    scaled: Floats = array / np.maximum(np.linalg.norm(array, axis=-1, keepdims=True), 1e-12)
    return scaled


def cosines(first: Floats, second: Floats) -> Floats:
    """The cosine of each row with the same row of the other."""
    return (unit(first) * unit(second)).sum(-1)
