"""A report of tables and plots, written once and shown in a terminal or as HTML."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rich.box import SIMPLE_HEAD
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from seamline.metrics.intervals import Interval
from seamline.reports.evaluation_svg import Plot
from seamline.reports.terminal import WIDEST, inert

UNDEFINED = "n/a"
_WIDEST_CELL = 34
_GAP = 2


@dataclass(frozen=True, slots=True)
class Cell:
    """`detail` is a quieter figure after the text, such as its interval."""

    text: str
    detail: str = ""
    flagged: bool = False


@dataclass(frozen=True)
class Grid:
    """The first column names the rows. `plotted` ones are left out where their plot shows."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()
    words: bool = False
    plotted: bool = False


@dataclass(frozen=True)
class Section:
    """`guide` says how to read it, for those who get the HTML file without the manual."""

    title: str
    guide: str
    grids: Sequence[Grid] = ()
    plots: Sequence[Plot] = ()


@dataclass(frozen=True)
class Verdict:
    """What one kind of evidence showed. `unexamined` says why there is none, if so."""

    area: str
    findings: Sequence[str]
    unexamined: str | None = None

    @property
    def lines(self) -> Sequence[str]:
        if self.unexamined:
            return [f"Not examined: {self.unexamined}"]
        return self.findings or ["Nothing flagged."]


@dataclass(frozen=True)
class Report:
    """`headlines` and `method` appear in HTML only."""

    title: str
    facts: dict[str, str]
    sections: Sequence[Section]
    notes: Sequence[str]
    headlines: dict[str, Cell] = field(default_factory=dict)
    verdicts: Sequence[Verdict] = ()
    method: Sequence[str] = ()


def figure(value: float | None, *, share: bool = False, signed: bool = False) -> str:
    """Three decimals, or a percentage with one."""
    if value is None:
        return UNDEFINED
    sign = "+" if signed else ""
    return f"{value:{sign}z.1%}" if share else f"{value:{sign}z.3f}"


def span(interval: Interval | None, *, share: bool = False) -> str:
    if interval is None:
        return ""
    low, high = (f"{100 * x:z.1f}" if share else f"{x:z.2f}" for x in interval)
    return f"[{low}, {high}]"


def p_value(p: float | None) -> str:
    return "< 0.001" if p is not None and p < 0.001 else figure(p)


def to_html(report: Report) -> str:
    """One file that needs no network and runs no script."""
    from seamline.reports.html import render

    return render("evaluation.html", report=report)


def print_tables(report: Report, console: Console) -> None:
    """The tables, then the notes and findings, which are thus what stays on the screen."""

    def say(line: str, style: str = "") -> None:
        console.print(Text(inert(line), style), width=min(console.width, WIDEST))

    say(report.title, "bold")
    for name, fact in report.facts.items():
        say(f"{name}: {fact}")
    for section in report.sections:
        if section.grids:
            console.print()
            say(section.title, "bold")
        for number, grid in enumerate(section.grids):
            for piece, columns in enumerate(_fitting_columns(grid, console.width)):
                console.line(bool(number or piece))
                console.print(_table(grid, columns))
            for note in grid.notes:
                say(note, "dim")
    lists = [
        ("Notes", report.notes),
        *((f"Findings: {x.area.lower()}", x.lines) for x in report.verdicts),
    ]
    for title, lines in lists:
        if lines:
            console.print()
            say(title, "bold")
            bullets = Table.grid(padding=(0, 1))
            bullets.add_column()
            bullets.add_column(overflow="fold")
            for line in lines:
                bullets.add_row("-", Text(inert(line)))
            console.print(bullets, width=min(console.width, WIDEST))


def _text(cell: Cell) -> Text:
    main = Text(f"! {inert(cell.text)}", "bold red") if cell.flagged else Text(inert(cell.text))
    return Text.assemble(main, (f" {cell.detail}" if cell.detail else "", "dim"))


def _fitting_columns(grid: Grid, width: int) -> Iterator[list[int]]:
    """A table that is too wide goes on below, since a figure cut short would mislead."""
    widths = [
        min(max([cell_len(name), *(_text(row[index]).cell_len for row in grid.rows)]), _WIDEST_CELL)
        + _GAP
        for index, name in enumerate(grid.header)
    ]
    columns = [0]
    for index in range(1, len(widths)):
        if len(columns) > 1 and sum(widths[x] for x in (*columns, index)) - _GAP > width:
            yield columns
            columns = [0]
        columns.append(index)
    yield columns


def _table(grid: Grid, columns: list[int]) -> Table:
    table = Table(
        box=SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1), header_style=""
    )
    for index in columns:
        name = Text(inert(grid.header[index]))
        table.add_column(
            name, justify="left" if grid.words or not index else "right", overflow="fold"
        )
    for row in grid.rows:
        table.add_row(*(_text(row[index]) for index in columns))
    return table
