"""Which essays are so unlike the training essays that a person should look at them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seamline.models.reading import Reading


@dataclass(frozen=True)
class Limits:
    """What was usual in training. Every model raises these flags, and may add its own."""

    fewest_words: float
    most_words: float
    most_repeated: float

    @classmethod
    def fit(cls, readings: Sequence[Reading]) -> "Limits":
        shortest, longest = np.quantile([x.words for x in readings], [0.01, 0.99])
        repeated = np.quantile([x.repeated for x in readings], 0.99)
        return cls(0.8 * float(shortest), 1.5 * float(longest), float(np.clip(repeated, 0.1, 0.3)))

    def flags(self, reading: Reading) -> list[str]:
        if reading.row.context is not None:
            return []
        reasons = {
            "too_short": reading.words < self.fewest_words,
            "unusually_long": reading.words > self.most_words,
            "repeated": reading.repeated > self.most_repeated,
            "other_language": reading.language not in (None, reading.setup.language),
            "not_prose": not reading.prose,
        }
        return [reason for reason, applies in reasons.items() if applies]
