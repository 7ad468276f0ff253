"""The arguments and options that commands share. Each command gives the default."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option


def _column(*names: str, help: str) -> Any:
    return Option(*names, metavar="COL", help=help, rich_help_panel="Columns of a table")


INPUTS_HELP = "Documents, tables, folders, or - for standard input."
Inputs = Annotated[list[str], Argument(metavar="INPUT", help=INPUTS_HELP)]
Tables = Annotated[
    list[Path],
    Argument(metavar="TABLE", help="CSV, TSV, Excel, JSON Lines or Parquet files."),
]

Text = Annotated[
    str | None,
    _column("--text", help="The texts, if that is not obvious. a.b reaches into JSON."),
]
Id = Annotated[str | None, _column("--id", help="What to call each row.")]
Label = Annotated[str, _column("--label", help="The raters' scores or classes.")]
Context = Annotated[
    str | None,
    _column("--context", help="Makes it a pair task: does the text follow this context?"),
]
Per = Annotated[
    str | None,
    _column("--per", help="A separate model and scale for each value, such as each prompt."),
]
Group = Annotated[str | None, _column("--group", help="Rows with the same value stay in one fold.")]
By = Annotated[list[str] | None, _column("--by", help="Report each value apart. May be repeated.")]
Keep = Annotated[
    list[str] | None, _column("--keep", help="Copy this column to the output. May be repeated.")
]
KeepAll = Annotated[
    bool,
    Option(
        "--keep-all", help="Copy every column to the output.", rich_help_panel="Columns of a table"
    ),
]

Language = Annotated[
    str | None,
    Option("--language", metavar="XX", help="en, it, de, es or fr. Detected if left out."),
]
Fast = Annotated[
    bool, Option("--fast", help="Judge topic alone: several times faster, but blind to order.")
]
Output = Annotated[
    Path | None,
    Option("-o", "--output", metavar="PATH", help="Write here. The format follows the extension."),
]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line, and nothing else.")]
Device = Annotated[
    Literal["cpu", "cuda", "torch"],
    Option(
        "--device",
        help="cpu: ONNX Runtime. cuda: torch on a GPU. torch: torch on the CPU.",
        rich_help_panel="Hardware",
    ),
]
Ray = Annotated[
    str | None,
    Option(
        "--ray",
        metavar="ADDRESS",
        help="Run on a Ray cluster: its address, 'auto', or 'local' to start one here.",
        rich_help_panel="Hardware",
    ),
]
