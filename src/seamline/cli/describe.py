"""`seamline describe`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from seamline.cli import options
from seamline.cli import training_options as training
from seamline.cli.evaluation_output import Outputs, check_outputs, deliver, names_of
from seamline.formats.corpora import read_rows

Only = Annotated[
    list[str] | None,
    Option("--only", metavar="VALUE", help="Just this value of a --by column. May be repeated."),
]
Top = Annotated[int, Option("--top", metavar="N", min=1, help="How many centres to list.")]
Outline = Annotated[
    Literal["stack", "topics"],
    Option("--outline", help="The paper's focus segments, or the topics that 'check' shows."),
]
Lists = Annotated[
    Path | None,
    Option("--folds", metavar="DIR", help="For the NYT corpus: the lists that label its articles."),
]
Encoder = Annotated[str | None, Option("--encoder", metavar="NAME", help="A hub name or a folder.")]
Preset = Annotated[
    str | None,
    Option("--preset", metavar="NAME", help="paper: XLNet, word pieces and the published parser."),
]


def describe(
    tables: options.Tables,
    by: options.By = None,
    only: Only = None,
    top: Top = 10,
    outline: Outline = "stack",
    text: options.Text = None,
    id: options.Id = None,
    lists: Lists = None,
    encoder: Encoder = None,
    preset: Preset = None,
    language: options.Language = None,
    device: options.Device = "cpu",
    outputs: Outputs = None,
    as_json: options.Json = False,
) -> None:
    """Summarise the topic trees and centres of a corpus.

    Use --by with a score to compare trees, controlled for length, and with a prompt to list its
    centres. -o takes an .html report or a .json file.
    """
    check_outputs(outputs, tables)
    table = read_rows(tables, text=text, id=id, columns=by or (), lists=lists)

    from seamline.evaluation.describe import describe as summarise
    from seamline.reports.evaluation_description import description_report

    with training.progress_bars() as progress:
        description = summarise(
            table.texts,
            by={name: table.column(name) for name in by or ()},
            only=only or (),
            top=top,
            outline=outline,
            encoder=encoder,
            preset=preset,
            language=language,
            device=device,
            progress=progress,
        )
    report = description_report(description, {"Data": names_of(tables)})
    deliver(report, description.to_dict(), outputs, as_json=as_json)
