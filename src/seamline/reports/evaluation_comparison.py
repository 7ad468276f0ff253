"""The report on several models under the same folds."""

from collections.abc import Iterator, Mapping
from statistics import fmean

from seamline.evaluation.comparison import SPLITS, Comparison, Results
from seamline.evaluation.measures import SHARES
from seamline.evaluation.trials import Split
from seamline.reports.evaluation_layout import Cell, Grid, Report, Section, figure, p_value, span
from seamline.reports.evaluation_plots import SERIES, Mark, column_plot, interval_plot
from seamline.reports.findings import counted

_TITLES = {
    "qwk": "QWK",
    "accuracy": "Accuracy",
    "r": "r",
    "spearman": "Spearman",
    "macro_f1": "Macro F1",
}
_MOST_LISTED_LEVELS = 13


def comparison_report(comparison: Comparison, facts: Mapping[str, str]) -> Report:
    """`facts` name the data."""
    runs, folds = len(comparison.seeds), len(comparison.parts[0].folds)
    design = [counted(folds, "fold"), counted(runs, "run")]
    sections = [_results(comparison)]
    if len(comparison.parts) > 1:
        sections += (_by_part(comparison, split) for split in reversed(SPLITS))
        design.append(counted(len(comparison.parts), "part"))
    sections += [_tests(comparison), *_levels(comparison)]
    return Report(
        title="Comparison of models",
        facts={**facts, "Rows": f"{comparison.n:,}", "Design": ", ".join(design)},
        sections=sections,
        notes=comparison.notes,
        method=[
            "Every model has the same training, validation and test rows. Results are averaged "
            "over folds, then parts, then runs. Runs differ only in the seed of training, from "
            f"{comparison.seeds[0]}. QWK is on rounded predictions.",
            f"Brackets hold 95% intervals from {comparison.resamples:,} bootstrap resamples of the "
            "test rows, the same ones for every model.",
            *(f"Signature of {name}: {x}" for name, x in comparison.signatures.items()),
        ],
    )


def _cell(comparison: Comparison, results: Results, split: Split, measure: str) -> Cell:
    spread, share = results[split][measure], measure in SHARES
    sd = spread.sd_runs if len(comparison.seeds) > 1 else spread.sd_folds
    detail = "" if sd is None else f"({100 * sd:.1f})" if share else f"({sd:.3f})"
    return Cell(figure(spread.mean, share=share), detail)


def _spread_notes(comparison: Comparison) -> list[str]:
    if len(comparison.seeds) > 1:
        return ["In parentheses: the standard deviation between runs."]
    many = len(comparison.parts[0].folds) > 1
    return ["In parentheses: the standard deviation between folds."] * many


def _results(comparison: Comparison) -> Section:
    lead, models = comparison.measure, comparison.models
    measured = next(iter(models.values())).results["test"]
    wanted = ("qwk", "accuracy", "r") if "r" in measured else ("accuracy", "macro_f1")
    others = [name for name in wanted if name != lead and name in measured]
    columns: list[tuple[Split, str]] = [("validation", lead), ("test", lead)]
    columns += [("test", name) for name in others]
    rows = [
        [Cell(name), *(_cell(comparison, model.results, *column) for column in columns)]
        for name, model in models.items()
    ]
    header = ["Model", *(f"{_TITLES[measure]}, {split}" for split, measure in columns)]
    marks = {
        name: [Mark("model", mean, model.interval)]
        for name, model in models.items()
        if (mean := comparison.spread(name).mean) is not None
    }
    title = f"{_TITLES[lead]} on the test rows"
    return Section(
        "Results",
        "Validation rows choose each fit's epoch, so their figures run high. Choose a model by "
        "them, and report its test figure.",
        [Grid(header, rows, _spread_notes(comparison))],
        [interval_plot(title, marks, include=(), share=lead in SHARES)] if marks else [],
    )


def _by_part(comparison: Comparison, split: Split) -> Section:
    models, lead = comparison.models.values(), comparison.measure
    rows = [
        [
            Cell(str(part.name)),
            *(_cell(comparison, x.parts[i].results, split, lead) for x in models),
        ]
        for i, part in enumerate(comparison.parts)
    ]
    rows.append([Cell("Mean"), *(_cell(comparison, x.results, split, lead) for x in models)])
    return Section(
        f"{_TITLES[lead]} by part, on the {split} rows",
        "Each part has its own models and scale.",
        [Grid(["Part", *comparison.models], rows)],
    )


def _tests(comparison: Comparison) -> Section:
    share = comparison.measure in SHARES
    singles = [
        [
            Cell(name),
            Cell(figure(comparison.spread(name).mean, share=share), span(x.interval, share=share)),
            Cell(
                figure(x.reference, share=share),
                "expected" if name in comparison.expected else "guessing",
            ),
            Cell(p_value(x.p)),
        ]
        for name, x in comparison.models.items()
    ]
    pairs = [
        [
            Cell(f"{x.first} vs {x.second}"),
            Cell(figure(x.difference, share=share, signed=True), span(x.interval, share=share)),
            Cell(p_value(x.p)),
        ]
        for x in comparison.differences
    ]
    notes = []
    if len(comparison.seeds) == 1:
        notes = ["n/a: The t-tests compare runs: give --runs 2 or more."]
    elif any(x.p is None for x in comparison.models.values()):
        notes = ["n/a: A t-test needs results that vary with the seed."]
    header = ["Model", _TITLES[comparison.measure], "Against", "One-sample p"]
    grids = [Grid(header, singles, [] if pairs else notes)]
    if pairs:
        grids.append(Grid(["Models", "Difference", "Two-sample p"], pairs, notes))
    return Section(
        "Significance, on the test rows",
        "The t-tests ask whether a difference would survive other seeds. The intervals ask whether "
        "it would survive other texts. Neither is corrected for the number of comparisons.",
        grids,
    )


def _levels(comparison: Comparison) -> Iterator[Section]:
    """A plot for each part, and a table of their mean where they share their labels."""
    names, models = list(comparison.models), list(comparison.models.values())
    plots, grids = [], []
    for index, part in enumerate(comparison.parts):
        labels = list(models[0].parts[index].levels)
        # Past six models the colours run out, and the table remains.
        if labels and len(models) <= len(SERIES):
            accuracies = (list(model.parts[index].levels.values()) for model in models)
            series = dict(zip(SERIES, accuracies, strict=False))
            title = "Accuracy by label" if part.name is None else f"Part {part.name}"
            legend = dict(zip(series, names, strict=True))
            plots.append(column_plot(title, labels, series, legend=legend, top=1))
    label_sets = {tuple(part.levels) for part in models[0].parts}
    if len(label_sets) == 1 and 0 < len(labels) <= _MOST_LISTED_LEVELS:
        means = [
            [fmean(part.levels[x] for part in model.parts) for model in models] for x in labels
        ]
        rows = [
            [Cell(label), *(Cell(figure(x, share=True)) for x in row)]
            for label, row in zip(labels, means, strict=True)
        ]
        grids.append(Grid(["Label", *names], rows))
    if plots or grids:
        guide = "A model can reach a good overall figure by favouring the commonest label."
        yield Section("Accuracy for each of the raters' labels", guide, grids, plots)
