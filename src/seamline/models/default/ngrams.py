"""Character n-grams, hashed so that a saved model holds no text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seamline.encoders.protocol import Floats
from seamline.encoders.vectors import unit

_LONGEST = 5
_BITS = 20
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, slots=True)
class Counts:
    """The hashes that occur in a text, ascending, and how often."""

    hashes: NDArray[np.int32]
    times: NDArray[np.uint8]


def count_ngrams(text: str) -> Counts:
    points = np.frombuffer(f" {text} ".encode("utf-32-le", "replace"), np.uint32).astype(np.uint64)
    rolling, found = np.zeros(len(points), np.uint64), []
    for offset in range(min(_LONGEST, len(points))):
        rolling = (rolling[: len(points) - offset] + points[offset:]) * _MULTIPLIER
        found.append(rolling >> np.uint64(64 - _BITS))
    hashes, times = np.unique(np.concatenate(found), return_counts=True)
    return Counts(hashes.astype(np.int32), np.minimum(times, 255).astype(np.uint8))


@dataclass(frozen=True)
class Vocabulary:
    """The commonest hashes of the training texts, ascending, and their inverse frequencies."""

    hashes: NDArray[np.int32]
    rarity: Floats

    @classmethod
    def fit(cls, texts: Sequence[Counts], size: int) -> "Vocabulary":
        spread = np.zeros(2**_BITS, np.int32)
        for text in texts:
            spread[text.hashes] += 1
        common = np.argsort(-spread, kind="stable")[: min(size, np.count_nonzero(spread))]
        hashes = np.sort(common).astype(np.int32)
        return cls(hashes, np.log((1 + len(texts)) / (1 + spread[hashes])).astype(np.float32) + 1)

    def vector(self, text: Counts) -> Floats:
        """TF-IDF with logarithmic counts, at unit length."""
        slots = np.searchsorted(self.hashes, text.hashes).clip(max=len(self.hashes) - 1)
        known = self.hashes[slots] == text.hashes
        vector = np.zeros(len(self.hashes), np.float32)
        vector[slots[known]] = 1 + np.log(text.times[known], dtype=np.float32)
        vector *= self.rarity
        return unit(vector)
