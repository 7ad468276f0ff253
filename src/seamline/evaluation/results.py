"""What `evaluate` returns."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from seamline.evaluation.estimates import Estimate
from seamline.evaluation.gaming import ProbeResult
from seamline.evaluation.guidelines import Flag
from seamline.evaluation.measures import Scored
from seamline.evaluation.subgroups import Breakdown
from seamline.metrics.agreement import confusion
from seamline.metrics.intervals import Interval, proportion_interval
from seamline.models.labels import Label, tidy

MOST_LEVELS = 101


@dataclass(frozen=True, slots=True)
class Level:
    """The rows that humans gave one label, and the share of them that the machine did too."""

    label: Label
    n: int
    accuracy: float | None
    interval: Interval | None


@dataclass(frozen=True)
class PartEvaluation:
    """The evidence on one scale. `name` is its `--per` value."""

    name: str | None
    scored: Scored
    estimates: dict[str, Estimate]
    gains: dict[str, float]

    @property
    def n(self) -> int:
        return len(self.scored.human)

    def confusion(self) -> tuple[list[Label], list[list[int]]] | None:
        """The labels, and counts with humans in rows. A fine or continuous scale has none."""
        scale = self.scored.scale
        if not 0 < len(scale.points) <= MOST_LEVELS:
            return None
        human = self.scored.human
        # A label that training never saw gets its own row; one between steps joins the nearest.
        human = np.where((human < scale.low) | (human > scale.high), human, scale.round(human))
        points = np.union1d(scale.points, human)
        labels = [scale.label(x) if x in scale.points else tidy(x) for x in points]
        return labels, confusion(human, self.scored.machine.rounded, points).tolist()

    def spreads(self) -> dict[str, dict[str, float | None]] | None:
        """The mean and SD of the humans' and the machine's scores. Classes have neither."""
        if self.scored.scale.categorical:
            return None
        return {
            side: {"mean": float(x.mean()), "sd": float(x.std(ddof=1)) if self.n > 1 else None}
            for side, x in (("human", self.scored.human), ("machine", self.scored.machine.trimmed))
        }

    def levels(self) -> list[Level]:
        """Accuracy for each label."""
        labels, counts = self.confusion() or ([], [])
        levels = []
        for index, (label, row) in enumerate(zip(labels, counts, strict=True)):
            hits, n = row[index], sum(row)
            levels.append(Level(label, n, hits / n if n else None, proportion_interval(hits, n)))
        return levels

    def to_dict(self) -> dict[str, Any]:
        matrix = self.confusion()
        return {
            "name": self.name,
            "n": self.n,
            "scale": str(self.scored.scale),
            **_flat(self.estimates),
            "scores": self.spreads(),
            "confusion": matrix and {"labels": matrix[0], "counts": matrix[1]},
            "levels": [asdict(level) for level in self.levels()],
            "feature_gains": self.gains or None,
        }


@dataclass(frozen=True)
class Evaluation:
    """`estimates` are the means over `parts`. `review` counts the scorer's own flags on rows."""

    model: str
    signature: str
    estimates: dict[str, Estimate]
    parts: list[PartEvaluation]
    breakdowns: list[Breakdown]
    probes: list[ProbeResult]
    flags: list[Flag]
    review: dict[str, int]
    left_out: dict[str, int]
    notes: list[str]
    seed: int
    resamples: int

    @property
    def n(self) -> int:
        return sum(part.n for part in self.parts)

    def to_dict(self) -> dict[str, Any]:
        """The JSON record: each measure is a key of its own."""
        return {
            "n": self.n,
            **_flat(self.estimates),
            "flags": [asdict(flag) for flag in self.flags],
            "subgroups": [asdict(breakdown) for breakdown in self.breakdowns],
            "probes": [asdict(probe) for probe in self.probes],
            "parts": [part.to_dict() for part in self.parts],
            "review": self.review,
            "left_out": self.left_out,
            "notes": self.notes,
            "model": self.model,
            "signature": self.signature,
            "seed": self.seed,
            "resamples": self.resamples,
        }


def _flat(estimates: dict[str, Estimate]) -> dict[str, Any]:
    always = {"qwk": Estimate(None, note="The classes have no order.")} | estimates
    return {
        **{name: x.value for name, x in always.items()},
        "intervals": {name: x.interval for name, x in always.items() if x.interval},
        "reasons": {name: x.note for name, x in always.items() if x.note},
    }
