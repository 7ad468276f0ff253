"""`seamline check`."""

import os
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from seamline.cli import options
from seamline.cli.run import Run, open_inputs
from seamline.cli.tally import Tally
from seamline.errors import SeamlineError
from seamline.formats.destination import TABLES
from seamline.formats.inputs import EXAMPLE
from seamline.formats.items import Selection
from seamline.formats.jobs import CheckJob
from seamline.formats.streams import suffix_of

Inputs = Annotated[list[str] | None, Argument(metavar="INPUT", help=options.INPUTS_HELP)]
Example = Annotated[bool, Option("--example", help="Check the essay that comes with Seamline.")]
Moves = Annotated[
    bool, Option("--moves", help="Add suggested moves to JSON and tables. Reports have them.")
]
FailUnder = Annotated[
    float | None,
    Option(
        "--fail-under",
        metavar="N",
        min=0,
        max=100,
        help="Exit with status 1 if any text scores below N, or cannot be read.",
    ),
]
Format = Annotated[
    Literal["report", "summary", "lines"] | None,
    Option(
        "--format",
        help="What to print: a report for each text (the default for one), a summary table "
        "(for many), or file:line:column: message.",
    ),
]
Output = Annotated[
    str | None,
    Option(
        "-o",
        "--output",
        metavar="PATH",
        help="report.html, a folder/ of reports, notes.docx (comments on a Word file), or a "
        "table: .jsonl .json .csv .tsv .xlsx .parquet.",
    ),
]


def check(
    inputs: Inputs = None,
    example: Example = False,
    language: options.Language = None,
    fast: options.Fast = False,
    moves: Moves = False,
    fail_under: FailUnder = None,
    format: Format = None,
    output: Output = None,
    as_json: options.Json = False,
    text: options.Text = None,
    id: options.Id = None,
    keep: options.Keep = None,
    keep_all: options.KeepAll = False,
    device: options.Device = "cpu",
    ray: options.Ray = None,
) -> None:
    """Score texts for coherence, and show their weak seams and their outline of topics.

    Reads plain text, Markdown, Word, HTML and PDF, and tables in CSV, TSV, Excel, JSON Lines and
    Parquet.
    """
    arguments = [str(EXAMPLE)] * example + (inputs or [])
    if not arguments:
        raise SeamlineError("Give a file, a folder, or - for standard input. Or try --example.")
    if format and (as_json or output):
        raise SeamlineError("--format chooses what is printed. Leave out --json and -o, or it.")
    if output == "-":
        raise SeamlineError("-o names a file or folder. To print records, use --json instead.")
    selection = Selection(text=text, id=id, keep=tuple(keep or ()), keep_all=keep_all)
    target = Path(output) if output else None
    is_folder = bool(output and (output.endswith(("/", os.sep)) or Path(output).is_dir()))
    job = CheckJob(language, fast, moves, device)
    tally = Tally(fail_under)
    if (suffix_of(target) in TABLES and not is_folder) if target else as_json:
        run = Run(arguments, selection, output=target, as_json=as_json, ray=ray, language=language)
        run.records(job, tally)
    elif ray or selection.keeps or as_json:
        asked = "--ray" if ray else "--keep" if selection.keeps else "--json"
        raise SeamlineError(f"{asked} makes records, not reports: use --json, or -o results.csv.")
    else:
        from seamline.cli.presenting import Presenter

        opened = open_inputs(arguments, selection, language)
        presenter = Presenter(opened, job, tally)
        if target:
            presenter.write(target, is_folder=is_folder or not target.suffix)
        else:
            presenter.show(format or ("report" if opened.total == 1 or moves else "summary"))
    tally.enforce()
