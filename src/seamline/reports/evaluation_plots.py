"""The kinds of plot that evaluation reports use."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from seamline.metrics.agreement import Floats
from seamline.metrics.intervals import Interval
from seamline.reports.evaluation_svg import WIDTH, Axis, Plot

SERIES = ("model", "raters", "baseline", "fourth", "fifth", "sixth")
_RIGHT = WIDTH - 18
_MOST_LABELS = 14
_MOST_DOTS = 1500
_LONGEST_NAME = 32
_LETTER = 6.3


@dataclass(frozen=True, slots=True)
class Mark:
    """A value with its interval, in the colour of the series `style`."""

    style: str
    value: float
    interval: Interval | None = None


def interval_plot(
    title: str,
    rows: Mapping[str, Sequence[Mark]],
    *,
    legend: dict[str, str] | None = None,
    limits: Sequence[float] = (),
    include: Sequence[float] = (0,),
    share: bool = False,
) -> Plot:
    """A line of dots and intervals for each name. `limits` are drawn as dashed lines."""
    pitch = 10 + 14 * max(map(len, rows.values()))
    bottom = 4 + pitch * len(rows)
    plot = Plot(title, bottom + 22, legend or {})
    reach = [x for marks in rows.values() for m in marks for x in (m.value, *(m.interval or ()))]
    left = _name_rows(plot, list(rows), pitch)
    axis = Axis.covering([*reach, *limits, *include], left, _RIGHT)
    axis.draw_across(plot, 0, bottom, share=share)
    for limit in limits:
        plot.line("limit", axis(limit), 0, axis(limit), bottom)
    for index, marks in enumerate(rows.values()):
        for position, mark in enumerate(marks):
            y = 4 + pitch * (index + 0.5) + 11 * (position - (len(marks) - 1) / 2)
            if mark.interval:
                plot.line(
                    f"{mark.style} span", axis(mark.interval[0]), y, axis(mark.interval[1]), y
                )
            plot.add("circle", mark.style, f"{mark.value:.3f}", cx=axis(mark.value), cy=y, r=3.8)
    return plot


def bar_plot(
    title: str,
    rows: Mapping[str, Mapping[str, float]],
    *,
    legend: dict[str, str] | None = None,
) -> Plot:
    """A bar for each name, stacked from each style's share."""
    pitch = 30 if legend else 15
    bottom = 4 + pitch * len(rows)
    plot = Plot(title, bottom + 22, legend or {})
    left = _name_rows(plot, list(rows), pitch)
    axis = Axis.covering([0, *(sum(x.values()) for x in rows.values())], left, _RIGHT)
    axis.draw_across(plot, 0, bottom, share=True)
    for index, shares in enumerate(rows.values()):
        x, y = left, 4 + pitch * (index + 0.18)
        for style, share in shares.items():
            width = axis(share) - left
            plot.add("rect", style, f"{share:.1%}", x=x, y=y, width=width, height=0.64 * pitch)
            x += width
    return plot


def column_plot(
    title: str,
    labels: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    *,
    legend: dict[str, str] | None = None,
    top: float = 0,
) -> Plot:
    """Shares as columns: a group for each label, with a column for each series' style."""
    plot, left, bottom = Plot(title, 190, legend or {}), 44, 165
    values = [x for shares in series.values() for x in shares if x is not None]
    axis = Axis.covering([0, top, *values], bottom, 8)
    axis.draw_up(plot, left, _RIGHT, share=True)
    slot = (_RIGHT - left) / len(labels)
    width = min(0.76 * slot / len(series), 46)
    for index, label in enumerate(labels):
        centre = left + slot * (index + 0.5)
        _category_label(plot, labels, index, centre, bottom + 13, slot)
        for position, (style, shares) in enumerate(series.items()):
            if (share := shares[index]) is not None:
                x, y = centre + width * (position - len(series) / 2), axis(share)
                place = {"x": x, "y": y, "width": width, "height": bottom - y}
                plot.add("rect", style, f"{label}: {share:.1%}", **place)
    return plot


def confusion_plot(labels: Sequence[str], counts: Sequence[Sequence[int]]) -> Plot:
    """Raters' labels down the side and the model's along the foot. Darker is more rows."""
    left = 36 + _LETTER * max(len(_cut(label, 14)) for label in labels)
    width, height = (_RIGHT - left) / len(labels), min(400 / len(labels), 140)
    bottom = height * len(labels)
    plot = Plot("Confusion matrix", bottom + 42)
    most, every = max(map(max, counts)), math.ceil(len(labels) / _MOST_LABELS)
    for row, label in enumerate(labels):
        y = row * height
        if not row % every:
            plot.label(_cut(label, 14), left - 7, y + height / 2, "end")
        _category_label(plot, labels, row, left + width * (row + 0.5), bottom + 13, width)
        for column, count in enumerate(counts[row]):
            place = {"x": left + column * width, "y": y, "width": width, "height": height}
            depth = 0.08 + 0.47 * math.sqrt(count / most)
            if count:
                tooltip = f"Raters {label}, model {labels[column]}: {count:,}"
                plot.add("rect", "model", tooltip, opacity=depth * min(every, 1.8), **place)
                if every == 1:
                    plot.label(f"{count:,}", place["x"] + width / 2, y + height / 2)
            if row == column:
                plot.add("rect", "diagonal", **place)
    plot.add("rect", "frame", x=left, y=0, width=_RIGHT - left, height=bottom)
    plot.label("Model", (left + _RIGHT) / 2, bottom + 32, style="quiet")
    plot.upright_label("Raters", 10, bottom / 2)
    return plot


def scatter_plot(human: Floats, machine: Floats) -> Plot:
    """For scales too fine for a matrix. Many rows are thinned evenly, and the title says so."""
    every = math.ceil(len(human) / _MOST_DOTS)
    title = "The model's scores against the raters'" + (f", one row in {every}" * (every > 1))
    plot, ends = Plot(title, 300), [human.min(), human.max(), machine.min(), machine.max()]
    across, up = _frame(plot, ends, ends, "Raters", "Model")
    plot.line("limit", across.start, up.start, across.end, up.end)
    for h, m in zip(human[::every], machine[::every], strict=True):
        plot.add("circle", "model", cx=across(h), cy=up(m), r=2.4, opacity=0.45)
    return plot


def length_plot(words: Floats, human: Floats, machine: Floats) -> Plot:
    """Mean scores in up to ten equal bands of length."""
    bands = np.array_split(np.argsort(words), min(max(len(words) // 20, 2), 10))
    x, *ys = ([float(column[rows].mean()) for rows in bands] for column in (words, human, machine))
    plot = Plot("Mean score by length", 235, {"raters": "Raters", "model": "Model"})
    across, up = _frame(plot, x, [*ys[0], *ys[1]], "Words", "Mean score")
    for style, means in zip(plot.legend, ys, strict=True):
        points = [(across(a), up(b)) for a, b in zip(x, means, strict=True)]
        plot.add(
            "polyline", f"{style} span", points=" ".join(f"{a:.1f},{b:.1f}" for a, b in points)
        )
        for cx, cy in points:
            plot.add("circle", style, cx=cx, cy=cy, r=3.2)
    return plot


def _frame(
    plot: Plot, xs: Sequence[float], ys: Sequence[float], x_title: str, y_title: str
) -> tuple[Axis, Axis]:
    left, bottom = 58, plot.height - 42
    across, up = Axis.covering(xs, left, _RIGHT), Axis.covering(ys, bottom, 8)
    across.draw_across(plot, 8, bottom)
    up.draw_up(plot, left, _RIGHT)
    plot.label(x_title, (left + _RIGHT) / 2, bottom + 32, style="quiet")
    plot.upright_label(y_title, 10, bottom / 2)
    return across, up


def _name_rows(plot: Plot, names: Sequence[str], pitch: float) -> float:
    """Write the rows' names, and return where the plot proper starts."""
    shown = [_cut(name, _LONGEST_NAME) for name in names]
    left = 20 + _LETTER * max(map(len, shown))
    for index, name in enumerate(shown):
        plot.label(name, left - 10, 4 + pitch * (index + 0.5), "end")
    return left


def _category_label(
    plot: Plot, labels: Sequence[str], index: int, x: float, y: float, slot: float
) -> None:
    every = math.ceil(len(labels) / _MOST_LABELS)
    if not index % every:
        plot.label(_cut(labels[index], max(int(slot * every / _LETTER), 4)), x, y)


def _cut(name: str, letters: int) -> str:
    """The end stays: it may hold a count, or be all that tells two names apart."""
    tail = letters // 3
    return name if len(name) <= letters else f"{name[: letters - tail - 1]}…{name[-tail:]}"
