"""A text's score: the mean of its seams on a scale fixed by edited prose and its shuffles."""

import numpy as np

from seamline.seams.model import Calibration

MEANING = (
    "The score says how surely each sentence follows from those before it: edited prose averages "
    "80, and the same sentences in random order 35."
)
EDITED, SHUFFLED = 80.0, 35.0
BANDS = ((70.0, "flows well"), (50.0, "uneven"), (0.0, "hard to follow"))


def score_of(odds: np.ndarray, calibration: Calibration) -> float:
    """Each seam counts the same, so the score does not drift with length."""
    return round(100 * float(calibration.score(odds).mean()), 1)


def band_of(score: float) -> str:
    return next(name for lowest, name in BANDS if score >= lowest)
