"""The sections of a scorer's report on fairness and on gaming, and its verdicts."""

from seamline.evaluation.gaming import PROBES
from seamline.evaluation.guidelines import FEWEST_FALLS, Area
from seamline.evaluation.results import Evaluation
from seamline.evaluation.subgroups import LARGEST_DIFFERENCE, SMALLEST_JUDGED, Breakdown, Subgroup
from seamline.reports.evaluation_layout import Cell, Grid, Section, Verdict, figure, p_value, span
from seamline.reports.evaluation_plots import Mark, bar_plot, interval_plot

_EFFECTS = {
    "overall_accuracy": "Overall accuracy",
    "overall_difference": "Overall difference",
    "conditional_difference": "Conditional difference",
    "conditional_accuracy": "Conditional accuracy",
}


def verdicts(evaluation: Evaluation) -> list[Verdict]:
    """Evidence that was not gathered is named too, so that silence is not read as a pass."""

    def verdict(area: Area, title: str, examined: object, why: str) -> Verdict:
        flags = [flag for flag in evaluation.flags if flag.area == area]
        findings = [("" if x.part is None else f"Part {x.part}: ") + x.message for x in flags]
        return Verdict(title, findings, None if examined else why)

    defined = [name for name, x in evaluation.estimates.items() if x.value is not None]
    judged = any(
        group.n >= SMALLEST_JUDGED and group.difference is not None
        for breakdown in evaluation.breakdowns
        for group in breakdown.subgroups
    )
    return [
        verdict(
            "agreement", "Agreement", {"qwk", "kappa"} & set(defined), "the scores do not vary."
        ),
        verdict(
            "raters",
            "Second rater",
            any(name.startswith("degradation_") for name in defined),
            "it needs two raters' scores on the label's scale (--raters).",
        ),
        verdict(
            "fairness",
            "Fairness",
            judged,
            f"it needs subgroups of {SMALLEST_JUDGED} or more (--by).",
        ),
        verdict("gaming", "Gaming", evaluation.probes, "see the notes."),
    ]


def fairness_section(breakdown: Breakdown) -> Section:
    """The subgroups of one column. Those too small to judge are listed but not plotted."""
    groups, classes = breakdown.subgroups, breakdown.measure == "accuracy"
    optional = {"Raters": "human_mean", "Model": "machine_mean", "QWK": "qwk"}
    columns = {"Accuracy": "accuracy"} if classes else optional
    columns = {k: x for k, x in columns.items() if any(getattr(g, x) is not None for g in groups)}

    def row(group: Subgroup) -> list[Cell]:
        difference = figure(group.difference, share=classes, signed=True)
        return [
            Cell(group.name),
            Cell(f"{group.n:,}" + "*" * (group.n < SMALLEST_JUDGED)),
            *(Cell(figure(getattr(group, name), share=classes)) for name in columns.values()),
            Cell(difference, span(group.interval, share=classes), group.flagged),
        ]

    measure = "Difference" if classes else "DSM"
    small = f"* Under {SMALLEST_JUDGED} rows: too few to judge, so never flagged."
    notes = [small] * any(group.n < SMALLEST_JUDGED for group in groups)
    effects = [
        [
            Cell(_EFFECTS[name]),
            Cell(figure(x.adjusted_r2 if x else None)),
            Cell(p_value(x.p if x else None)),
        ]
        for name, x in breakdown.fairness.items()
    ]
    undefined = ["n/a: It needs several subgroups, and errors that vary."]
    marks = {
        f"{x.name} ({x.n:,})": [Mark("warn" if x.flagged else "model", x.difference, x.interval)]
        for x in groups
        if x.difference is not None and x.n >= SMALLEST_JUDGED
    }
    title = f"{measure} by subgroup; the dashed lines are the guideline"
    limits = (-LARGEST_DIFFERENCE, LARGEST_DIFFERENCE)
    return Section(
        f"Fairness by {breakdown.column}",
        (
            "The difference is a subgroup's accuracy minus everyone's. "
            if classes
            else "Raters and Model are mean scores. DSM is how much higher the model places a "
            "subgroup than the raters do, in standard deviations. "
        )
        + "Adjusted R² is the share of the model's errors that the subgroup explains; the "
        "conditional form compares writers whom the raters scored alike.",
        [
            Grid([breakdown.column, "Rows", *columns, measure], list(map(row, groups)), notes),
            Grid(
                ["Subgroup's effect on", "Adjusted R²", "p"],
                effects,
                undefined * (None in breakdown.fairness.values()),
            ),
        ],
        [interval_plot(title, marks, limits=limits, share=classes)] if marks else [],
    )


def gaming_section(evaluation: Evaluation) -> Section:
    """The interval stands beside the share that each probe is judged on."""
    flagged = {flag.subject for flag in evaluation.flags}
    rows = []
    for probe in evaluation.probes:
        shares = [Cell(f"{x:.0%}") for x in (probe.rose, probe.stayed, probe.fell)]
        at, bounds = (
            (2, probe.fell_interval) if probe.name in FEWEST_FALLS else (0, probe.rose_interval)
        )
        detail = f"[{100 * bounds[0]:.0f}, {100 * bounds[1]:.0f}]" if bounds else ""
        shares[at] = Cell(shares[at].text, detail, probe.name in flagged)
        change = Cell(f"{probe.mean_change_sd:+z.2f}")
        rows.append([Cell(PROBES[probe.name]), Cell(f"{probe.n:,}"), *shares, change])
    bars = {
        PROBES[x.name]: {"warn": x.rose, "baseline": x.stayed, "model": x.fell}
        for x in evaluation.probes
    }
    legend = {"warn": "Rose", "baseline": "Stayed", "model": "Fell"}
    return Section(
        "Gaming",
        "Held-out essays were changed in ways that make them no better, and scored again. Their "
        "unrounded scores should not rise, and shuffling should lower them.",
        [
            Grid(
                ["Change", "n", "Rose", "Stayed", "Fell", "Mean"],
                rows,
                ["Mean: the mean change, in the raters' standard deviations."],
            )
        ],
        [bar_plot("What happened to the score", bars, legend=legend)],
    )
