"""What the training essays were about, so that an essay on something else is flagged."""

import warnings
from dataclasses import dataclass

import numpy as np

from seamline.encoders.protocol import Floats
from seamline.encoders.vectors import unit

_ESSAYS_A_TOPIC, _MOST_TOPICS = 25, 100
_MARGIN = 0.8


@dataclass(frozen=True)
class Prompts:
    """Centres of the essays' meanings, and the least cosine with one that is still usual."""

    centres: Floats
    least: float

    @classmethod
    def fit(cls, meanings: Floats) -> "Prompts":
        from sklearn.cluster import KMeans
        from sklearn.exceptions import ConvergenceWarning

        count = int(np.clip(len(meanings) // _ESSAYS_A_TOPIC, 1, _MOST_TOPICS))
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # copied rows
            centres = KMeans(count, random_state=0).fit(meanings).cluster_centers_
        centres = unit(centres)
        return cls(centres, _MARGIN * float(np.quantile((meanings @ centres.T).max(1), 0.02)))

    def covers(self, meaning: Floats) -> bool:
        return bool((self.centres @ meaning).max() >= self.least)
