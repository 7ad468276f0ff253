"""The report on one trained scorer."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from seamline.evaluation import guidelines
from seamline.evaluation.estimates import Estimate
from seamline.evaluation.measures import AGAINST_RATERS, AGREEMENT, SHARES, TRUE_SCORE
from seamline.evaluation.results import Evaluation, PartEvaluation
from seamline.reports import evaluation_plots as plots
from seamline.reports.evaluation_layout import Cell, Grid, Report, Section, figure, span
from seamline.reports.evaluation_plots import Mark
from seamline.reports.evaluation_svg import Plot
from seamline.reports.evaluation_validity import fairness_section, gaming_section, verdicts

_MOST_PRINTED_LEVELS = 13
_PLOTTED = ("qwk", "qwk_continuous", "r", "accuracy", "adjacent", "kappa")
_CLASS_HEADLINES = ("accuracy", "kappa", "macro_f1", "auc")
_SERIES = {"": "model", "human_": "raters", "baseline_": "baseline"}
_NAMES = {"model": "Model", "raters": "Between raters", "baseline": "Length only"}


def evaluation_report(evaluation: Evaluation, facts: Mapping[str, str]) -> Report:
    """`facts` name what was evaluated on what."""
    overall = _Figures.of(evaluation, None)
    parts = evaluation.parts
    sections = [_agreement(overall)]
    if len(parts) > 1:
        sections.append(_by_part(evaluation))
    sections += map(_scores, parts)
    if any(name.startswith("human_") for name in overall.estimates):
        sections.append(_raters(overall))
    if "length_r_human" in overall.estimates:
        sections.append(_length(overall, parts))
    sections += map(fairness_section, evaluation.breakdowns)
    if evaluation.probes:
        sections.append(gaming_section(evaluation))
    scale = f"{len(parts)} parts, averaged" if len(parts) > 1 else _scale(parts[0])
    review = ", ".join(
        f"{flag.replace('_', ' ')} ({count:,})" for flag, count in evaluation.review.items()
    )
    lead = ("qwk", "r", "accuracy", "smd") if "r" in overall.estimates else _CLASS_HEADLINES
    return Report(
        title="Evaluation of a scorer",
        facts={**facts, "Rows": f"{evaluation.n:,}", "Scale": scale},
        headlines={AGREEMENT[x]: overall.cell(x) for x in lead if x in overall.estimates},
        verdicts=verdicts(evaluation),
        notes=evaluation.notes
        + [f"Rows that the model flags for review: {review}."] * bool(review),
        sections=sections,
        method=[
            "Rows that the model was trained on are left out. Continuous scores are trimmed to the "
            "scale's ends, widened by just under half a step; rounded scores are on its steps.",
            f"Brackets hold 95% intervals: the percentiles of {evaluation.resamples:,} bootstrap "
            f"resamples (seed {evaluation.seed}), or Wilson's interval for the probes.",
            f"The guidelines are RSMTool's: QWK and r (for classes, kappa) at least "
            f"{guidelines.LEAST_AGREEMENT:.2f}, and at most {guidelines.LARGEST_DROP:.2f} below "
            f"the raters' own; SMD within ±{guidelines.LARGEST_SMD:.2f}; a subgroup's "
            f"difference within ±{guidelines.LARGEST_DIFFERENCE:.2f}. The limits on gaming are "
            "Seamline's. Agreement shows that the model predicts these raters, not that they "
            "measure the right thing.",
            f"Signature: {evaluation.signature}",
        ],
    )


@dataclass(frozen=True)
class _Figures:
    """One set of estimates, as table cells and plot marks."""

    estimates: Mapping[str, Estimate]
    flagged: set[str]

    @classmethod
    def of(cls, evaluation: Evaluation, part: PartEvaluation | None) -> "_Figures":
        flagged = {x.subject for x in evaluation.flags if x.part == (part and part.name)}
        return cls((part or evaluation).estimates, flagged)

    def cell(self, measure: str, prefix: str = "", *, interval: bool = True) -> Cell:
        estimate = self.estimates.get(prefix + measure, Estimate(None))
        share, signed = measure in SHARES, prefix == "degradation_" or measure.startswith("smd")
        detail = span(estimate.interval, share=share) if interval else ""
        text = figure(estimate.value, share=share, signed=signed)
        if estimate.value is not None and estimate.note:
            text += "*"
        return Cell(text, detail, prefix + measure in self.flagged)

    def marks(self, measure: str) -> list[Mark]:
        found = {style: self.estimates.get(prefix + measure) for prefix, style in _SERIES.items()}
        return [Mark(k, x.value, x.interval) for k, x in found.items() if x and x.value is not None]

    def reasons(self, names: Iterable[str]) -> list[str]:
        found = (self.estimates[name] for name in names if name in self.estimates)
        notes = (f"{'n/a:' if x.value is None else '*'} {x.note}" for x in found if x.note)
        return list(dict.fromkeys(notes))


def _agreement(figures: _Figures) -> Section:
    names = [name for name in AGREEMENT if name in figures.estimates]
    rows = [[Cell(AGREEMENT[x]), figures.cell(x), figures.cell(x, "baseline_")] for x in names]
    plotted = _PLOTTED if "r" in names else _CLASS_HEADLINES
    marks = {AGREEMENT[x].partition(" (")[0]: figures.marks(x) for x in plotted}
    return Section(
        "Agreement with the raters",
        "Kappa and QWK are 1 for perfect agreement and 0 for chance. A model should clearly beat "
        "the one that sees only each text's length."
        + " SMD is the model's mean minus the raters', in their standard deviations."
        * ("r" in names),
        [Grid(["Measure", "Model", "Length only"], rows, figures.reasons(names))],
        _interval_plots("The model beside its yardsticks", marks),
    )


def _interval_plots(title: str, marks: Mapping[str, list[Mark]]) -> list[Plot]:
    rows = {name: found for name, found in marks.items() if found}
    legend = {x.style: _NAMES[x.style] for found in rows.values() for x in found}
    return [plots.interval_plot(title, rows, legend=legend, include=(0, 1))] if rows else []


def _by_part(evaluation: Evaluation) -> Section:
    lead = "qwk" if "r" in evaluation.estimates else "accuracy"
    others = ("r", "smd") if lead == "qwk" else ("kappa",)
    yardsticks = {"Length only": "baseline_", "Raters": "human_"}
    yardsticks = {k: x for k, x in yardsticks.items() if x + lead in evaluation.estimates}
    rows, marks = [], {}
    for part in evaluation.parts:
        figures = _Figures.of(evaluation, part)
        marks[str(part.name)] = figures.marks(lead)
        rows.append(
            [
                Cell(str(part.name)),
                Cell(f"{part.n:,}"),
                figures.cell(lead),
                *(figures.cell(lead, prefix, interval=False) for prefix in yardsticks.values()),
                *(figures.cell(name, interval=False) for name in others),
            ]
        )
    titles = {"qwk": "QWK", "accuracy": "Accuracy", "r": "r", "smd": "SMD", "kappa": "Kappa"}
    return Section(
        "Each part",
        "Every part is measured on its own scale and counts the same in the averages. Pooling them "
        "would reward a model for merely telling the parts apart.",
        [Grid(["Part", "Rows", titles[lead], *yardsticks, *(titles[x] for x in others)], rows)],
        _interval_plots(f"{titles[lead]} by part", marks),
    )


def _scores(part: PartEvaluation) -> Section:
    guide = "Which classes the model confuses, and whether it favours one."
    if spreads := part.spreads():
        raters, model = (f"{figure(x['mean'])} (SD {figure(x['sd'])})" for x in spreads.values())
        guide = (
            f"On the scale {_scale(part)}, the raters' mean is {raters} and the model's {model}. "
            "A model that avoids the ends of the scale fails the weakest and strongest writers."
        )
    return Section(
        "Where the scores fall" + ("" if part.name is None else f": part {part.name}"),
        guide,
        [] if part.name else list(_confusion_grid(part)),
        list(_score_plots(part)),
    )


def _confusion_grid(part: PartEvaluation) -> Iterator[Grid]:
    labels, counts = part.confusion() or ([], [])
    if 0 < len(labels) <= _MOST_PRINTED_LEVELS:
        rows = [
            [
                Cell(str(x.label)),
                *(Cell(str(n or ".")) for n in row),
                Cell(figure(x.accuracy, share=True)),
            ]
            for x, row in zip(part.levels(), counts, strict=True)
        ]
        yield Grid(["Raters \\ model", *map(str, labels), "Accuracy"], rows, plotted=True)


def _score_plots(part: PartEvaluation) -> Iterator[Plot]:
    matrix = part.confusion()
    if matrix is None:
        yield plots.scatter_plot(part.scored.human, part.scored.machine.trimmed)
    else:
        labels, counts = list(map(str, matrix[0])), matrix[1]
        yield plots.confusion_plot(labels, counts)
    if total := sum(part.gains.values()):
        ranked = sorted(part.gains.items(), key=lambda item: -item[1])
        shares = {name: {"model": gain / total} for name, gain in ranked}
        yield plots.bar_plot("Each feature's share of the gain in training", shares)
    if matrix is not None:
        given = {
            "raters": [sum(row) / part.n for row in counts],
            "model": [sum(column) / part.n for column in zip(*counts, strict=True)],
        }
        legend = {"raters": "Raters", "model": "Model"}
        yield plots.column_plot("How often each label is given", labels, given, legend=legend)
        accuracy = {"model": [level.accuracy for level in part.levels()]}
        yield plots.column_plot("Accuracy for each of the raters' labels", labels, accuracy, top=1)


def _raters(figures: _Figures) -> Section:
    names = [name for name in AGAINST_RATERS if f"human_{name}" in figures.estimates]
    rows = [
        [Cell(AGREEMENT[x]), figures.cell(x, "human_"), figures.cell(x, "degradation_")]
        for x in names
    ]
    true = [x for x in TRUE_SCORE if x in figures.estimates]
    reasons = figures.reasons([p + x for p in ("human_", "degradation_") for x in names])
    grids = [Grid(["Measure", "Between raters", "Degradation"], rows, reasons)]
    if true:
        rows = [[Cell(TRUE_SCORE[x]), figures.cell(x)] for x in true]
        grids.append(Grid(["True-score measure", "Value"], rows, figures.reasons(true)))
    return Section(
        "The second rater",
        "Degradation is the model's agreement with the first rater minus the second rater's, so a "
        "negative value favours the second rater. "
        + "PRMSE is the share of the variance in true scores that the model accounts for, once "
        "the raters' own error is set aside." * bool(true),
        grids,
    )


def _length(figures: _Figures, parts: list[PartEvaluation]) -> Section:
    names = {"Model": "length_r_machine", "Raters": "length_r_human"}
    rows = [[Cell(title), figures.cell(name)] for title, name in names.items()]
    only = parts[0].scored
    return Section(
        "Length",
        "Raters tend to give longer texts higher scores. A model that does so more than they do "
        "invites padding.",
        [Grid(["Scores", "r with the word count"], rows, figures.reasons(names.values()))],
        [plots.length_plot(only.words, only.human, only.machine.trimmed)]
        if len(parts) == 1 and parts[0].n > 1
        else [],
    )


def _scale(part: PartEvaluation) -> str:
    scale = part.scored.scale
    if scale.names:
        return str(scale)
    if scale.categorical:
        return f"{scale.low:g} or {scale.high:g}"
    steps = "" if scale.step is None else f" in steps of {scale.step:g}"
    return f"{scale.low:g} to {scale.high:g}{steps}"
