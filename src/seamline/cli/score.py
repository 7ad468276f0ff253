"""`seamline score`."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument

from seamline.cli import options
from seamline.cli.run import Run
from seamline.formats.columns import ColumnError
from seamline.formats.items import Selection
from seamline.formats.jobs import ScoreJob
from seamline.formats.streams import suffix_of
from seamline.formats.tables import SUFFIXES, split_sheet

Model = Annotated[Path, Argument(metavar="DIR", help="The folder that `train` wrote.")]


def score(
    model: Model,
    inputs: options.Inputs,
    text: options.Text = None,
    id: options.Id = None,
    context: options.Context = None,
    per: options.Per = None,
    keep: options.Keep = None,
    keep_all: options.KeepAll = False,
    output: options.Output = None,
    as_json: options.Json = False,
    device: options.Device = "cpu",
    ray: options.Ray = None,
) -> None:
    """Predict scores with a trained model, and flag the texts that a person should review.

    --text, --context and --per default to the columns that the model was trained with.
    """
    from seamline.models.saved import trained_columns

    trained = trained_columns(model)
    selection = Selection(
        text=text,
        id=id,
        context=context or trained.get("context"),
        per=per or trained.get("per"),
        keep=tuple(keep or ()),
        keep_all=keep_all,
    )
    start = partial(Run, inputs, output=output, as_json=as_json, ray=ray)
    run = None
    if not text and all(suffix_of(split_sheet(name)[0]) in SUFFIXES for name in inputs):
        with suppress(ColumnError):  # these tables may call their texts something else
            run = start(replace(selection, text=trained.get("text")))
    (run or start(selection)).records(ScoreJob(model, device=device))
