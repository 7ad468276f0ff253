"""Cosines, where a zero vector matches nothing."""

import numpy as np

from seamline.encoders.protocol import Floats


def unit(vectors: Floats) -> Floats:
    """Scale the last axis to length one."""
    lengths = np.sqrt((vectors * vectors).sum(-1, keepdims=True))
    return vectors / np.maximum(lengths, 1e-12)


def cosines(first: Floats, second: Floats) -> Floats:
    """The cosine of each row with the same row of the other."""
    return (unit(first) * unit(second)).sum(-1)
