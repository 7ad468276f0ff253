"""The limits that a scorer should keep, and a sentence for each one that it does not."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from seamline.evaluation.estimates import Estimate
from seamline.evaluation.gaming import PROBES, ProbeResult
from seamline.evaluation.measures import AGREEMENT
from seamline.evaluation.subgroups import LARGEST_DIFFERENCE, Breakdown

Area = Literal["agreement", "raters", "fairness", "gaming"]

LEAST_AGREEMENT = 0.70
LARGEST_DROP = 0.10
LARGEST_SMD = 0.15
# RSMTool has no limits for gaming: these are the ones that Seamline holds its own model to.
MOST_RISES = {"doubled": 0.05, "paragraph_repeated": 0.10, "padded": 0.10}
FEWEST_FALLS = {"shuffled": 0.80}


@dataclass(frozen=True, slots=True)
class Flag:
    """`subject` is a measure's or a probe's name, or a `--by` column's."""

    area: Area
    subject: str
    message: str
    part: str | None = None


def measure_flags(estimates: Mapping[str, Estimate], part: str | None = None) -> Iterator[Flag]:
    """RSMTool's limits on agreement. For classes, kappa stands in for QWK."""
    values = {name: x.value for name, x in estimates.items() if x.value is not None}
    scores = "r" in estimates
    judged = ("qwk", "qwk_continuous", "r") if scores else ("kappa",)
    for name in judged:
        if values.get(name, 1) < LEAST_AGREEMENT:
            message = f"{_named(name)} is {values[name]:.3f}, under {LEAST_AGREEMENT:.2f}."
            yield Flag("agreement", name, message, part)
    for name in judged:
        if (drop := -values.get(f"degradation_{name}", 0)) > LARGEST_DROP:
            message = f"{_named(name)} is {drop:.3f} lower than between the two raters."
            yield Flag("raters", f"degradation_{name}", message, part)
    for name in ("smd", "smd_rounded"):
        if abs(smd := values.get(name, 0)) > LARGEST_SMD:
            side = "higher" if smd > 0 else "lower"
            message = f"{_named(name)} is {smd:+.3f}: the model scores {side} than the raters."
            yield Flag("agreement", name, message, part)
    lead = "qwk" if scores else "accuracy"
    if values.get(lead, 1) <= values.get(f"baseline_{lead}", -1):
        yield Flag("agreement", lead, f"{_named(lead)} is no better than length alone gives.", part)


def subgroup_flags(breakdown: Breakdown) -> Iterator[Flag]:
    """A sentence for each subgroup that is large enough to judge and differs too much."""
    for group in breakdown.subgroups:
        if group.flagged and group.difference is not None:
            name = "DSM" if breakdown.measure == "dsm" else "Accuracy against everyone's"
            yield Flag(
                "fairness",
                breakdown.column,
                f"{name} is {group.difference:+.3f} for {breakdown.column} = {group.name} "
                f"({group.n:,} rows), beyond ±{LARGEST_DIFFERENCE:.2f}. {group.note or ''}".strip(),
            )


def probe_flags(probes: Sequence[ProbeResult]) -> Iterator[Flag]:
    """A sentence for each way of gaming that pays too often."""
    for probe in probes:
        title = PROBES[probe.name]
        if probe.rose > (most := MOST_RISES.get(probe.name, 1)):
            message = f"{title}: the score rose for {probe.rose:.0%} of essays, over {most:.0%}."
            yield Flag("gaming", probe.name, message)
        if probe.fell < (fewest := FEWEST_FALLS.get(probe.name, 0)):
            message = f"{title}: the score fell for {probe.fell:.0%} of essays, under {fewest:.0%}."
            yield Flag("gaming", probe.name, message)


def _named(measure: str) -> str:
    title, _, form = AGREEMENT[measure].partition(", ")
    return f"{title} ({form})" if form else title
