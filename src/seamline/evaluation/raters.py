"""Two raters' columns as numbers, and whether they are on the label's scale."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seamline.errors import SeamlineError
from seamline.metrics.agreement import Floats
from seamline.models.labels import is_blank
from seamline.models.scale import Scale

NO_DOUBLE_RATINGS = "Fewer than two rows have a score from both raters."


@dataclass(frozen=True)
class Raters:
    """`ratings` has two columns, with NaN for a blank.

    `mismatch` says why the machine's scores cannot be set against them, if they cannot.
    """

    ratings: Floats
    scale: Scale
    mismatch: str | None


def read_raters(
    columns: tuple[Sequence[object], Sequence[object]], labels: Floats, scale: Scale
) -> Raters | None:
    """The ratings, or None if too few rows have both."""
    try:
        ratings = np.column_stack([scale.numbers(column) for column in columns])
        both = ~np.isnan(ratings).any(axis=1)
        if both.sum() < 2:
            return None
        if scale.names or len(np.unique(ratings[~np.isnan(ratings)])) < 2:
            return Raters(ratings, scale, None if scale.names else _mismatch(ratings, labels))
        own = Scale.infer(x for column in columns for x in column if not is_blank(x))
    except SeamlineError as mistake:
        raise SeamlineError(f"In the --raters columns: {mistake}") from None
    mismatch = _mismatch(ratings[both], labels[both])
    # The raters' steps may be coarser than the label's, as when the label is their mean.
    on_label_steps = mismatch is None and np.array_equal(labels[both], ratings[both, 0])
    return Raters(ratings, scale if on_label_steps else own, mismatch)


def _mismatch(ratings: Floats, labels: Floats) -> str | None:
    total, mean = np.nansum(ratings, axis=1), np.nanmean(ratings)
    lowest, highest = np.fmin(*ratings.T), np.fmax(*ratings.T)
    if np.mean((lowest <= labels) & (labels <= highest)) > 0.9:
        return None  # one rater's score, or their mean, or the higher one
    if np.mean(np.isclose(labels, total)) > 0.5:
        return "The label is the sum of the raters' scores, so they are on different scales."
    narrow, wide = sorted([float(labels.std()), float(np.nanstd(ratings))])
    if abs(labels.mean() - mean) > wide or wide > 1.75 * narrow:
        return (
            f"The label (mean {labels.mean():.3g}) and the raters' scores (mean {mean:.3g}) "
            "are on different scales."
        )
    return None
