"""Shapes and axes for inline SVG. Colours come from the page's styles, by class."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

WIDTH = 480


@dataclass(frozen=True, slots=True)
class Shape:
    """`text` is a text element's content, and any other element's tooltip."""

    tag: str
    attributes: dict[str, str | float]
    text: str = ""


@dataclass
class Plot:
    """`legend` maps a series' class to its name."""

    title: str
    height: float
    legend: dict[str, str] = field(default_factory=dict)
    shapes: list[Shape] = field(default_factory=list)
    width: int = WIDTH

    def add(self, tag: str, style: str, text: str = "", /, **place: float | str) -> None:
        numbers = {k: x if isinstance(x, str) else round(float(x), 2) for k, x in place.items()}
        self.shapes.append(Shape(tag, {"class": style, **numbers}, text))

    def line(self, style: str, x1: float, y1: float, x2: float, y2: float) -> None:
        self.add("line", style, x1=x1, y1=y1, x2=x2, y2=y2)

    def label(self, text: str, x: float, y: float, anchor: str = "middle", style: str = "") -> None:
        self.add("text", f"{anchor} {style}".strip(), text, x=x, y=y)

    def upright_label(self, text: str, x: float, y: float) -> None:
        self.add("text", "middle quiet", text, transform=f"translate({x} {y:.0f}) rotate(-90)")


@dataclass(frozen=True)
class Axis:
    """Maps values to the positions from `start` to `end`."""

    ticks: Sequence[float]
    start: float
    end: float

    @classmethod
    def covering(cls, values: Iterable[float], start: float, end: float) -> "Axis":
        """An axis between round numbers, with about five steps."""
        known = list(values)
        low, high = min(known), max(known)
        rough = (high - low or abs(high) or 1) / 6
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * x for x in (1, 2, 5, 10) if unit * x >= rough)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        return cls([step * x for x in range(first, max(last, first + 1) + 1)], start, end)

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self.start + share * (self.end - self.start)

    def draw_across(self, plot: Plot, top: float, bottom: float, *, share: bool = False) -> None:
        for tick in self.ticks:
            plot.line("rule", self(tick), top, self(tick), bottom)
            plot.label(_tick(tick, share), self(tick), bottom + 12, style="quiet")

    def draw_up(self, plot: Plot, left: float, right: float, *, share: bool = False) -> None:
        for tick in self.ticks:
            plot.line("rule", left, self(tick), right, self(tick))
            plot.label(_tick(tick, share), left - 6, self(tick), "end", "quiet")


def _tick(value: float, share: bool) -> str:
    return f"{100 * value:z.6g}%" if share else f"{value:z,.6g}"
