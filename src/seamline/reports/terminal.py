"""One text's report and the summary of many, for a terminal.

Users' strings only ever enter a `Text` through `inert`, so neither rich's markup nor the
terminal's own escape codes can act.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator

from rich.cells import cell_len, set_cell_size
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from seamline.records import Analysis
from seamline.reports.findings import (
    NOT_A_GRADE,
    STATUS_LABELS,
    Finding,
    Topic,
    counted,
    extent,
    findings,
    headline,
    outline,
    shorten,
    tally,
)

WIDEST = 96  # longer lines of prose are hard to read
MOST_TOPICS = 30
ROWS_A_PAGE = 200
_BARS = "▁▂▃▄▅▆▇█"
_IN_ASCII = str.maketrans(_BARS + "‖→├└│─·–…", "__--==##|>+`|---~")
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """`text` on one line, without the characters that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", " ".join(text.split()))


def print_report(analysis: Analysis, console: Console) -> None:
    """Print the score, the weak seams with their reasons and moves, and the outline."""
    width = min(console.width, WIDEST)
    with console.capture() as capture:
        for part in _report(analysis, width):
            console.print(part, width=width)
    _write(console, capture.get())


def _report(analysis: Analysis, width: int) -> Iterator[RenderableType]:
    if analysis.id is not None:
        yield Text(inert(analysis.id), "bold")
    if analysis.score is None:
        yield Text(f"No score: {STATUS_LABELS[analysis.status].lower()}", "bold yellow")
        yield Text(inert(analysis.reason or ""))
        return
    yield Text.assemble(
        (f"Coherence {analysis.score:.0f}", "bold"),
        " of 100",
        (f", {analysis.band}" if analysis.band else "", "bold"),
        (f" · {extent(analysis)}", "dim"),
    )
    found = findings(analysis)
    yield ""
    yield from _strip(analysis, found, width)
    yield ""
    yield Text(headline(found), "bold" if found else "bold green")
    for finding in found:
        yield ""
        yield _finding(finding, len(str(len(found))))
    yield ""
    yield Text("Outline", "bold")
    branches = list(_branches(outline(analysis), width))
    yield from branches[:MOST_TOPICS]
    if len(branches) > MOST_TOPICS:
        rest = counted(len(branches) - MOST_TOPICS, "more topic")
        yield Text(f"and {rest}; add -o report.html to see them all", "dim")
    yield ""
    for note in analysis.notes:
        yield Text(inert(note), "yellow")
    yield Text(NOT_A_GRADE, "dim")


def _strip(analysis: Analysis, found: list[Finding], width: int) -> Iterator[Text]:
    """A bar a seam, over the findings' numbers. In a long text a bar is the weakest of several."""
    label = "Seams  "
    room = max(width - len(label), 1)
    share = math.ceil(len(analysis.seams) / room) or 1
    cell = 2 if 2 * len(analysis.seams) <= room else 1
    numbers = {finding.seam: str(finding.number) for finding in found}
    bars, under = Text(label, "dim"), ""
    for first in range(0, len(analysis.seams), share):
        seams = analysis.seams[first : first + share]
        flagged = [seam for seam in seams if seam.flag]
        if flagged and len(under) <= len(bars):
            number = numbers[flagged[0].sentence]
            if len(bars) + len(number) <= width:
                under = f"{under.ljust(len(bars))}{number} "
        height = min(int(min(seam.strength for seam in seams) * len(_BARS)), len(_BARS) - 1)
        bars.append(_BARS[height].ljust(cell), "not dim red" if flagged else "not dim cyan")
    yield bars
    if under:
        yield Text(under.rstrip(), "bold red")


def _finding(finding: Finding, digits: int) -> Table:
    style = "bold red" if finding.weak else "bold cyan"
    grid = Table.grid(padding=(0, 1))
    grid.add_column(justify="right", width=max(digits, 2))
    grid.add_column(overflow="fold")
    grid.add_row(
        Text(str(finding.number), style),
        Text.assemble((finding.label, style), (f" · {finding.place}", "dim")),
    )
    grid.add_row(
        "",
        Text.assemble(
            (inert(shorten(finding.before, 70, keep_end=True)), "dim italic"),
            (" ‖ " if finding.before else "", style),
            (inert(shorten(finding.after, 160)), "italic"),
        ),
    )
    if finding.message:
        grid.add_row("", Text(inert(finding.message)))
    for move in finding.moves:
        grid.add_row(Text("→", "green"), Text(inert(move.message), "green"))
    return grid


def _branches(topics: list[Topic], width: int, stem: str = "") -> Iterator[Text]:
    for topic in topics:
        last = topic is topics[-1]
        line = Text.assemble(
            (stem + ("└─ " if last else "├─ "), "dim"),
            (f"{inert(topic.title)} " if topic.title else "", "cyan"),
            (f"({topic.sentences}) ", "dim"),
        )
        if (room := width - line.cell_len) >= 16:
            line.append(inert(shorten(topic.opening, room)), "dim italic")
        line.truncate(width, overflow="ellipsis")
        yield line
        yield from _branches(topic.children, width, stem + ("   " if last else "│  "))


class Summary:
    """A row a text, printed a page at a time so that a run of any length needs little memory."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._rows: list[tuple[str, str, str, str, Text]] = []
        self._statuses: Counter[str] = Counter()
        self._total_score = 0.0
        self._flagged = 0

    def add(self, analysis: Analysis) -> None:
        """Take the next text's result."""
        self._statuses[analysis.status] += 1
        name = inert(str(self._statuses.total()) if analysis.id is None else analysis.id)
        if analysis.score is None:
            why = analysis.reason or STATUS_LABELS[analysis.status]
            self._rows.append((name, "–", "", "", Text(inert(why), "yellow")))
        else:
            self._total_score += analysis.score
            self._flagged += bool(analysis.flagged)
            weak = Text(tally(analysis) or "none", "red" if analysis.flagged else "dim")
            size = f"{len(analysis.sentences):,}"
            self._rows.append((name, f"{analysis.score:.0f}", analysis.band or "", size, weak))
        if len(self._rows) == ROWS_A_PAGE:
            self._print_page()

    def close(self) -> None:
        """Print the remaining rows and the closing counts."""
        self._print_page()
        closing = Text(counted(self._statuses.total(), "text"), "bold")
        if scored := self._statuses["ok"]:
            closing.append(
                f": {scored:,} scored, mean {self._total_score / scored:.0f}, "
                f"{self._flagged:,} with weak seams",
                "not bold",
            )
        for status, label in STATUS_LABELS.items():
            if status != "ok" and self._statuses[status]:
                closing.append(f"; {self._statuses[status]:,} {label.lower()}", "not bold yellow")
        with self._console.capture() as capture:
            self._console.print(closing)
            if scored:
                self._console.print(Text(NOT_A_GRADE, "dim"), width=WIDEST)
        _write(self._console, capture.get())

    def _print_page(self) -> None:
        if not self._rows:
            return
        rows = [("Text", "Score", "Band", "Sentences", Text("Weak seams")), *self._rows]
        # One long name overflows its own row, rather than push every row off the screen.
        names = min(max(cell_len(row[0]) for row in rows), 40)
        bands = max(len(row[2]) for row in rows)
        lines = [
            Text.assemble(
                set_cell_size(name, max(names, cell_len(name))),
                (f"  {score:>5}", "bold"),
                f"  {band:<{bands}}  {size:>9}  ",
                remark,
            )
            for name, score, band, size, remark in rows
        ]
        lines[0].stylize("bold")
        with self._console.capture() as capture:
            self._console.print(Text("\n").join(lines), soft_wrap=True, end="\n\n")
        _write(self._console, capture.get())
        self._rows.clear()


def _write(console: Console, output: str) -> None:
    """Write drawn output without padding, in characters that the stream can encode."""
    if console.options.ascii_only:
        output = output.translate(_IN_ASCII)
    output = re.sub(r"(?m)(?<! ) +$", "", output)
    console.file.write(output.encode(console.encoding, "replace").decode(console.encoding))
    console.file.flush()
