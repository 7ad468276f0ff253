"""`seamline compare`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from seamline.cli import options
from seamline.cli import training_options as training
from seamline.cli.dataset import dataset_of
from seamline.cli.evaluation_output import Outputs, check_outputs, deliver, names_of
from seamline.encoders.hub import cache_folder
from seamline.errors import SeamlineError
from seamline.formats.corpora import read_rows


def _design(name: str, metavar: str, help: str, **limits: Any) -> Any:
    return Option(name, metavar=metavar, help=help, rich_help_panel="Comparison", **limits)


Models = Annotated[
    list[str],
    _design(
        "--model",
        "NAME",
        f"{training.MODELS_HELP} Repeat it. NAME:KEY=VALUE,... gives one model its own settings.",
    ),
]
Folds = Annotated[str, _design("--folds", "N|DIR", "How many folds, or a folder of id lists.")]
Runs = Annotated[int, _design("--runs", "N", "How many seeds to train each fold with.", min=1)]
Measure = Annotated[
    str | None,
    _design("--measure", "NAME", "What to test: qwk, accuracy, r, spearman or macro_f1."),
]
Expect = Annotated[
    list[str] | None,
    _design("--expect", "MODEL=VALUE", "A figure for the one-sample t-test, such as 0.7439."),
]


def compare(
    tables: options.Tables,
    label: options.Label,
    models: Models,
    folds: Folds = "5",
    runs: Runs = 1,
    measure: Measure = None,
    expect: Expect = None,
    text: options.Text = None,
    id: options.Id = None,
    context: options.Context = None,
    per: options.Per = None,
    group: options.Group = None,
    levels: training.Levels = None,
    scale: training.ScaleOption = None,
    encoder: training.Encoder = None,
    preset: training.Preset = None,
    params: training.Params = None,
    seed: training.Seed = 0,
    language: options.Language = None,
    device: options.Device = "cpu",
    outputs: Outputs = None,
    as_json: options.Json = False,
) -> None:
    """Cross-validate several models on the same folds.

    Run it again to resume. -o takes an .html report, a .json file, or a table such as a .csv
    for the out-of-fold predictions.
    """
    lists = None if folds.isdecimal() else Path(folds)
    if lists and not lists.is_dir():
        raise SeamlineError(f"--folds takes a number or a folder, and {folds} is neither.")
    if not 0 <= seed <= 2**31 - runs:
        raise SeamlineError(f"The seed must be from 0 to {2**31 - runs}.")
    check_outputs(outputs, [*tables, *(lists.rglob("*") if lists else ())], rows=True)
    expected = _expected(expect or [])
    columns = [label, per, group]
    table = read_rows(tables, text=text, id=id, context=context, columns=columns, lists=lists)

    from seamline.evaluation.compare import compare as cross_validate
    from seamline.reports.evaluation_comparison import comparison_report

    scorers = {
        given: training.build_scorer(
            name,
            encoder=encoder,
            preset=preset,
            params=settings,
            levels=levels,
            scale=scale,
            language=language,
            device=device,
        )
        for given, (name, settings) in _settings(models, params or [], bool(context)).items()
    }
    dataset = dataset_of(table, label, per, group)
    with training.progress_bars() as progress:
        comparison = cross_validate(
            dataset,
            scorers,
            folds=lists or int(folds),
            runs=runs,
            seed=seed,
            measure=measure,
            expected=expected,
            journal=cache_folder() / "comparisons",
            progress=progress,
        )
    report = comparison_report(comparison, {"Data": names_of(tables), "Label": label})
    deliver(report, comparison.to_dict(), outputs, as_json=as_json, rows=comparison.predictions)


def _settings(
    models: list[str], params: list[str], pairs: bool
) -> dict[str, tuple[str, list[str]]]:
    """Each model's name and settings. A `--param` goes to the models that have it."""
    from seamline.models.registry import model_class

    chosen, used = {}, set()
    for given in models:
        if given in chosen:
            raise SeamlineError(f"--model {given} is given twice: use --runs to repeat it.")
        name, _, own = given.partition(":")
        known = model_class(name, pairs=pairs).defaults
        shared = [x for x in params if x.partition("=")[0].strip().replace("-", "_") in known]
        used.update(shared)
        chosen[given] = name, [*shared, *filter(None, own.split(","))]
    if stray := [param for param in params if param not in used]:
        raise SeamlineError(f"None of these models has the setting in --param {stray[0]}.")
    return chosen


def _expected(figures: list[str]) -> dict[str, float]:
    from seamline.models.labels import parse_number

    expected = {}
    for given in figures:
        model, _, figure = given.rpartition("=")
        value = parse_number(figure)
        if not model or value is None or abs(value) > 1:
            raise SeamlineError(f"--expect {given} needs a share, as in centering=0.7439.")
        expected[model] = value
    return expected
