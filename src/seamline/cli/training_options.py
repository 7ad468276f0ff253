"""How to train: the options that `train` and `compare` share, and their progress display."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from seamline.cli import console
from seamline.errors import SeamlineError

if TYPE_CHECKING:
    from seamline.models.protocol import Progress
    from seamline.models.scorer import Scorer

_SECONDS_A_LINE = 30


def _training(name: str, metavar: str, help: str) -> Any:
    return Option(name, metavar=metavar, help=help, rich_help_panel="Training")


MODELS_HELP = (
    "default, centering, tree-transformer, averaged, liu-lapata, mesgar-strube, dong, seams or "
    "length; for pairs default, galletti, overlap or length."
)
ModelName = Annotated[str, _training("--model", "NAME", MODELS_HELP)]
Levels = Annotated[
    str | None, _training("--levels", "A,B,C", "The labels' order, lowest first: low,medium,high.")
]
ScaleOption = Annotated[
    str | None,
    _training("--scale", "MIN:MAX:STEP", "The labels' range, or 'classes' if they have no order."),
]
Encoder = Annotated[str | None, _training("--encoder", "NAME", "A hub name or a folder.")]
Preset = Annotated[
    str | None, _training("--preset", "NAME", "paper: the published sizes and settings.")
]
Params = Annotated[
    list[str] | None, _training("--param", "KEY=VALUE", "A model's setting. May be repeated.")
]
Seed = Annotated[int, _training("--seed", "N", "The same seed repeats a run.")]


def build_scorer(
    model: str,
    *,
    encoder: str | None = None,
    preset: str | None = None,
    params: list[str] | None = None,
    levels: str | None = None,
    scale: str | None = None,
    language: str | None = None,
    seed: int = 0,
    device: str = "cpu",
) -> "Scorer":
    """A scorer from the options as they were typed."""
    from seamline.models.scorer import Scorer

    if stray := next((param for param in params or () if "=" not in param), None):
        raise SeamlineError(f"--param {stray} has no value: write KEY=VALUE.")
    return Scorer(
        model,
        encoder=encoder,
        preset=preset,
        params=dict(param.split("=", 1) for param in params) if params else None,
        levels=levels,
        scale=scale,
        language=language,
        seed=seed,
        device=device,
    )


@contextmanager
def progress_bars() -> Iterator["Progress"]:
    """Show each stage and its time left: as a bar at a terminal, and now and then in a log."""
    from rich import progress as bars

    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        console=console.err(),
        transient=True,
        redirect_stdout=False,
        disable=not console.err().is_terminal,
    )
    task = display.add_task("Preparing", total=None)
    logged = time.monotonic()

    def report(stage: str, done: int, total: int) -> None:
        nonlocal logged
        stage, shown = console.one_line(stage), display.tasks[0]
        if stage != shown.description or done < shown.completed:
            display.reset(task, description=stage, total=total)
        display.update(task, completed=done, total=total)
        if display.disable and time.monotonic() - logged > _SECONDS_A_LINE:
            logged, left = time.monotonic(), shown.time_remaining
            ending = "" if left is None else f", about {left:.0f} s left"
            console.note(f"{stage}: {done:,} of {total:,}{ending}")

    with display:
        yield report
