"""Two raters' columns as numbers, and whether they are on the label's scale."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from seamline.errors import SeamlineError
from seamline.metrics.agreement import Floats
from seamline.models.labels import identity, is_blank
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
    cells = [cell for column in columns for cell in column if not is_blank(cell)]
    both = np.array([not any(map(is_blank, pair)) for pair in zip(*columns, strict=True)])
    if both.sum() < 2:
        return None
    names = set(map(identity, scale.names))
    named = any(identity(cell) in names for cell in cells)
    try:
        own = scale if named or len(set(map(identity, cells))) < 2 else Scale.infer(cells)
        ratings = np.column_stack([own.numbers(column) for column in columns])
    except SeamlineError as mistake:
        raise SeamlineError(f"In the --raters columns: {mistake}") from None
    if own.names != scale.names:
        return Raters(ratings, own, "The label and the raters' scores are on different scales.")
    if named or np.array_equal(labels[both], ratings[both, 0]):
        return Raters(ratings, scale, None)
    # The raters' steps may be coarser than the label's, as when the label is their mean.
    return Raters(ratings, own, _mismatch(ratings[both], labels[both]))


def _mismatch(ratings: Floats, labels: Floats) -> str | None:
    total, mean = ratings.sum(axis=1), ratings.mean()
    lowest, highest = ratings.min(axis=1), ratings.max(axis=1)
    if np.mean((lowest <= labels) & (labels <= highest)) > 0.9:
        return None  # one rater's score, or their mean, or the higher one
    if np.mean(np.isclose(labels, total)) > 0.5:
        return "The label is the sum of the raters' scores, so they are on different scales."
    narrow, wide = sorted([float(labels.std()), float(ratings.std())])
    if abs(labels.mean() - mean) > wide or wide > 1.75 * narrow:
        return (
            f"The label (mean {labels.mean():.3g}) and the raters' scores (mean {mean:.3g}) "
            "are on different scales."
        )
    return None
