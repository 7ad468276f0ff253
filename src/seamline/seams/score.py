"""A text's score: the geometric mean of how surely its seams carry the reader forward.

A geometric mean lets one bad break count for more than several mild ones, as it does for readers,
and weighs every seam alike.
"""

import numpy as np

from seamline.seams.judge import Verdict
from seamline.seams.model import Scale
from seamline.seams.reader import Join

EDITED = 80
MEANING = (
    "The score says how surely each sentence follows from those before it, from 0 to 100. "
    f"Edited prose averages {EDITED}."
)
BANDS = ((70.0, "flows well"), (50.0, "uneven"), (0.0, "hard to follow"))

_PRIOR_SEAMS = 2  # a few seams prove little, so every text starts with two typical ones
_OPENING_WEIGHT = 0.4  # what it costs to open on a sentence that leans on a missing one
_WORST = -3.0
_LONG_TEXT_SHIFT = 0.4
_CONTRAST = 1.5  # stretches the range between edited and shuffled prose


def flow(verdict: Verdict) -> np.ndarray:
    """The log-odds that each seam moves forward, where a skipped sentence is half a fault.

    The judge explains a weak seam away by its neighbours, which suits flags but understates a text
    that is weak throughout, so each reader's own opinion counts equally.
    """
    readers = (verdict.reading.joins, verdict.reading.pair_joins) if verdict.reading else ()
    joins = np.exp([verdict.joins, *(opinion for opinion in readers if opinion is not None)])
    forward = joins[..., Join.NEXT] + joins[..., Join.SKIP] / 2
    odds: np.ndarray = np.log(forward / np.maximum(1 - forward, 1e-6)).mean(0)
    return odds


def credits(odds: np.ndarray, doubt: float = 1) -> np.ndarray:
    """Each seam's log-probability, with a floor, divided by the doubt that its setting brings."""
    logs: np.ndarray = np.maximum(-np.logaddexp(0, -odds) / doubt, _WORST)
    return logs


def levelled(odds: np.ndarray, scale: Scale) -> np.ndarray:
    """A text's credits, without the doubt that comes only from its length."""
    doubt = np.interp(np.log(len(odds) + 1), np.log(scale.lengths), scale.doubts)
    if doubt >= 1:
        return credits(odds, float(doubt))
    # Scaling a long text's credits up instead would let one bad seam outweigh pages of good ones.
    return credits(odds) - float(1 - doubt) * _LONG_TEXT_SHIFT


def leaning(verdict: Verdict) -> float:
    """The probability that the first sentence belongs in the middle of a paragraph."""
    return float(np.exp(verdict.reading.opens[0, 0])) if verdict.reading else 0.0


def score_of(odds: np.ndarray, leaning: float, scale: Scale) -> float:
    """The score for a text's `flow` and `leaning`."""
    total = levelled(odds, scale).sum() + _PRIOR_SEAMS * scale.typical_seam
    total -= _OPENING_WEIGHT * (leaning - scale.typical_leaning)
    doubt = max(-total, 0) / (len(odds) + _PRIOR_SEAMS)
    return float(100 * np.exp(-scale.power * doubt**_CONTRAST))


def band_of(score: float) -> str:
    return next(name for lowest, name in BANDS if round(score) >= lowest)
