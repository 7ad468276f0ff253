"""Results go to standard output; notes and progress go to standard error."""

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")


def out() -> "Console":
    """A console for results, which prints users' text as it is."""
    return _console(stderr=False)


def err() -> "Console":
    """The same, on standard error."""
    return _console(stderr=True)


def one_line(message: str) -> str:
    """The message with nothing that a terminal would obey. File names keep their spaces."""
    from seamline.reports.terminal import inert

    return " ".join(map(inert, message.split(" ")))


def note(message: str) -> None:
    """Print one line on standard error."""
    print(one_line(message), file=sys.stderr)


def progress(steps: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Pass the steps on, under a progress bar if someone is watching."""
    if total == 1 or not sys.stderr.isatty():
        yield from steps
        return
    from rich import progress as bars

    with bars.Progress(
        bars.TextColumn(description, markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn() if total else bars.TimeElapsedColumn(),
        console=err(),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(description, total=total)
        for step in steps:
            yield step
            bar.advance(task)


def _console(*, stderr: bool) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)
