"""`seamline evaluate`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from seamline.cli import options
from seamline.cli.dataset import dataset_of
from seamline.cli.evaluation_output import Outputs, check_outputs, deliver, names_of
from seamline.cli.training_options import progress_bars
from seamline.errors import SeamlineError
from seamline.formats.columns import ColumnError
from seamline.formats.corpora import read_rows

Model = Annotated[Path, Argument(metavar="DIR", help="A model that 'seamline train' saved.")]
Raters = Annotated[
    tuple[str, str] | None,
    Option(
        "--raters",
        metavar="COL COL",
        help="Two raters' own scores, to set the model against their agreement.",
        rich_help_panel="Columns of a table",
    ),
]
Probes = Annotated[
    int,
    Option("--probes", metavar="N", min=0, help="How many essays to game. 0 skips the probes."),
]
Seed = Annotated[int, Option("--seed", metavar="N", min=0, help="For the probes and intervals.")]


def evaluate(
    model: Model,
    tables: options.Tables,
    label: options.Label,
    text: options.Text = None,
    id: options.Id = None,
    context: options.Context = None,
    per: options.Per = None,
    group: options.Group = None,
    raters: Raters = None,
    by: options.By = None,
    probes: Probes = 100,
    seed: Seed = 0,
    device: options.Device = "cpu",
    outputs: Outputs = None,
    as_json: options.Json = False,
) -> None:
    """Measure a trained model's agreement, fairness and resistance to gaming.

    Rows that it was trained on are left out. -o takes an .html report or a .json file.
    """
    from seamline.models.saved import trained_columns

    trained = trained_columns(model)
    check_outputs(outputs, [*tables, *model.rglob("*.json")])
    context, per = context or trained.get("context"), per or trained.get("per")
    if raters and raters[0].casefold() == raters[1].casefold():
        raise SeamlineError("--raters names one column twice: name each rater's own.")
    columns = [label, per, group, *(raters or ()), *(by or ())]
    read = partial(read_rows, tables, id=id, context=context, columns=columns)
    try:
        table = read(text=text or trained.get("text"))
    except ColumnError:  # this table may call its texts something else than the training table did
        table = read(text=text)

    from seamline.evaluation.evaluate import evaluate as measure
    from seamline.models.scorer import Scorer
    from seamline.reports.evaluation import evaluation_report

    dataset = dataset_of(table, label, per, group, raters, by or ())
    scorer = Scorer.load(model, device=device)
    with progress_bars() as progress:
        evaluation = measure(scorer, dataset, probes=probes, seed=seed, progress=progress)
    facts = {
        "Model": f"{model.resolve().name} ({scorer.model})",
        "Data": names_of(tables),
        "Label": label,
        **({"Parts": per} if per else {}),
    }
    if raters:
        facts["Raters"] = ", ".join(raters)
    deliver(evaluation_report(evaluation, facts), evaluation.to_dict(), outputs, as_json=as_json)
