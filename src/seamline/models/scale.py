"""The raters' scale: how labels become numbers, and numbers become labels again."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seamline.errors import SeamlineError
from seamline.models.labels import Label, identity, is_blank, known_order, parse_number, tidy

MAX_FRACTIONAL_STEPS = 100  # labels finer than this, such as means of ratings, are continuous
MAX_STEPS = 10_000
MAX_CLASSES = 50
_DIGITS = 6


@dataclass(frozen=True)
class Scale:
    """Numbers keep their values. Levels and classes count from 0 in the order of `names`."""

    kind: Literal["numbers", "levels", "classes"]
    low: float
    high: float
    step: float | None
    names: tuple[Label, ...] = ()

    @classmethod
    def infer(
        cls,
        labels: Iterable[object],
        *,
        levels: Sequence[object] | None = None,
        scale: "str | Scale | None" = None,
    ) -> "Scale":
        """Read the scale from the labels, or check them against the one that is given."""
        given = [label for label in labels if not is_blank(label)]
        if levels is not None and scale is not None:
            raise SeamlineError("Give --levels or --scale, not both.")
        if len(set(map(identity, given))) < 2:
            found = f"Every label is {tidy(given[0])!r}" if given else "Every label is blank"
            raise SeamlineError(f"{found}: training needs at least two different labels.")
        if levels is not None:
            chosen = _stated_levels(levels)
        elif scale == "classes":
            chosen = _named("classes", _distinct(given))
        elif scale is not None:
            chosen = scale if isinstance(scale, Scale) else _stated_range(scale)
        elif 2 * sum(parse_number(label) is not None for label in given) >= len(given):
            chosen = _observed_range(given)
        else:
            chosen = _observed_names(_distinct(given))
        for label in given:
            if not chosen.low <= round(chosen.number(label), _DIGITS) <= chosen.high:
                raise SeamlineError(
                    f"The label {tidy(label)!r} is outside the scale {chosen}: "
                    "correct or blank it, or widen --scale."
                )
        return chosen

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Scale":
        return replace(cls(**saved), names=tuple(saved["names"]))

    @property
    def points(self) -> NDArray[np.float64]:
        """Every step of the scale, used or not. A continuous scale has none."""
        if self.step is None:
            return np.empty(0)
        count = round((self.high - self.low) / self.step) + 1
        return np.round(self.low + self.step * np.arange(count, dtype=np.float64), _DIGITS)

    @property
    def ordered(self) -> bool:
        return self.kind != "classes"

    @property
    def categorical(self) -> bool:
        """Whether models give probabilities: for classes, and for any two-point scale."""
        return not self.ordered or len(self.points) == 2

    def number(self, label: object) -> float:
        """A label's place on the number axis. A number beyond the ends stays as it is."""
        if self.names:
            try:
                return float([identity(name) for name in self.names].index(identity(label)))
            except ValueError:
                raise SeamlineError(
                    f"The label {tidy(label)!r} is not one of {self}: correct or blank it."
                ) from None
        number = parse_number(label)
        if number is None:
            raise SeamlineError(
                f"The label {tidy(label)!r} is not a number like the others: correct or blank it."
            )
        return number

    def numbers(self, labels: Iterable[object]) -> NDArray[np.float64]:
        """The labels on the number axis, with NaN for blanks."""
        return np.array([np.nan if is_blank(x) else self.number(x) for x in labels], np.float64)

    def round(self, numbers: ArrayLike) -> NDArray[np.float64]:
        """The nearest steps; halves go up."""
        inside = np.clip(np.asarray(numbers, np.float64), self.low, self.high)
        if self.step is not None:
            inside = self.low + self.step * np.floor((inside - self.low) / self.step + 0.5)
        return np.round(inside, _DIGITS)

    def trim(self, number: float) -> float:
        """Clip to the ends widened by just under half a step, as RSMTool does."""
        margin = 0.4998 * (self.step or 0)
        return min(max(number, self.low - margin), self.high + margin)

    def indices(self, numbers: ArrayLike) -> NDArray[np.int64]:
        """Each number's nearest step, as an index into `points`."""
        return np.searchsorted(self.points, self.round(numbers)).astype(np.int64)

    def label(self, number: float) -> Label:
        """The nearest label, as the user writes it."""
        nearest = float(self.round(number))
        if self.names:
            return self.names[int(nearest)]
        whole = self.step is not None and self.step % 1 == self.low % 1 == 0
        return int(nearest) if whole else nearest

    def __str__(self) -> str:
        if self.names:
            return (" < " if self.ordered else ", ").join(map(str, self.names))
        ends = (self.low, self.high) if self.step is None else (self.low, self.high, self.step)
        return ":".join(f"{x:.10g}" for x in ends)


def _distinct(labels: list[object]) -> list[Label]:
    """Each label once, in its commonest spelling."""
    spellings: dict[str | float, Label] = {}
    for spelling, _ in Counter(map(tidy, labels)).most_common():
        spellings.setdefault(identity(spelling), spelling)
    if len(spellings) > MAX_CLASSES:
        raise SeamlineError(
            f"The labels have {len(spellings)} different values, and the limit for classes is "
            f"{MAX_CLASSES}: check that --label names the column of ratings."
        )
    return sorted(spellings.values(), key=lambda name: (isinstance(name, str), identity(name)))


def _named(kind: Literal["levels", "classes"], names: Sequence[Label]) -> Scale:
    return Scale(kind, 0.0, len(names) - 1.0, 1.0, tuple(names))


def _stated_levels(levels: Sequence[object]) -> Scale:
    names = levels
    if isinstance(levels, str):  # a name that holds a comma is quoted
        names = next(csv.reader([" ".join(levels.split())], skipinitialspace=True))
    if any(map(is_blank, names)) or not 2 <= len(set(map(identity, names))) == len(names):
        raise SeamlineError("--levels takes two or more different names, as in low,medium,high.")
    return _named("levels", [tidy(name) for name in names])


def _stated_range(text: str) -> Scale:
    parts = [parse_number(part) for part in str(text).split(":")]
    match parts:
        case [float(low), float(high)] if low < high:
            return Scale("numbers", low, high, None)
        case [float(low), float(high), float(step)] if 0 < step <= high - low <= MAX_STEPS * step:
            if math.isclose((high - low) / step, round((high - low) / step)):
                return Scale("numbers", low, high, step)
    raise SeamlineError(
        f"--scale {text} is not a scale: write MIN:MAX:STEP with a step that reaches MAX, "
        "as in 1:5:0.5, or MIN:MAX for no rounding, or classes."
    )


def _observed_names(names: list[Label]) -> Scale:
    if order := known_order(names):
        return _named("levels", order)
    if len(names) == 2:  # two classes train the same in either order
        return _named("classes", names)
    raise SeamlineError(
        f"The order of the labels {', '.join(map(repr, names))} is not known: give it, lowest "
        "first, with --levels, or use --scale classes if they have none."
    )


def _observed_range(labels: list[object]) -> Scale:
    values = np.unique(Scale("numbers", 0, 0, None).numbers(labels).round(_DIGITS))
    for label in labels:
        if values[-1] >= 100 and re.fullmatch(r"\s*[1-9]\d?,\d{3}\s*", str(label)):
            raise SeamlineError(
                f"The label {label!r} could be a decimal or thousands: write it without a comma."
            )
    for rest, stray in (values[:-1], values[-1]), (values[1:], values[0]):
        if len(rest) > 1 and np.abs(rest - stray).min() > 3 * np.ptp(rest) + 3:
            raise SeamlineError(
                f"The label {stray:g} lies far from the others ({rest[0]:g} to {rest[-1]:g}): "
                "blank it if it means 'not rated', or state the range with --scale MIN:MAX:STEP."
            )
    low, high = float(values[0]), float(values[-1])
    step = math.gcd(*(round(gap * 10**_DIGITS) for gap in np.diff(values))) / 10**_DIGITS
    limit = MAX_STEPS if step >= 1 else MAX_FRACTIONAL_STEPS
    return Scale("numbers", low, high, step if step and high - low <= limit * step else None)
