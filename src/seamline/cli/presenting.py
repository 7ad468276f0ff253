"""What `check` makes for people: terminal reports, HTML, Word comments and editors' lines."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from seamline.cli.console import note, one_line, out, progress
from seamline.cli.tally import UNREAD, Tally
from seamline.errors import SeamlineError
from seamline.formats import destination, documents
from seamline.formats.inputs import Inputs
from seamline.formats.items import Item, encodable
from seamline.formats.jobs import CheckJob, each_result
from seamline.formats.streams import suffix_of
from seamline.records import Analysis
from seamline.reports.findings import Finding, counted, findings

_OUTPUTS = (".html", ".htm", ".docx", *destination.TABLES)
_INDEX = "index.html"
_UNSAFE_IN_NAMES = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]+|^(con|prn|aux|nul|com\d|lpt\d)$', re.I)


class Presenter:
    """Checks the inputs and presents them one way. Everything but the summary suggests moves."""

    def __init__(self, inputs: Inputs, job: CheckJob, tally: Tally) -> None:
        self._inputs, self._job, self._tally = inputs, job, tally

    def show(self, form: str) -> None:
        """Print a `report` for each text, a `summary` of them all, or `lines`."""
        from seamline.reports.terminal import Summary, print_report

        if form == "lines":
            self._print_lines()
        elif form == "summary":
            summary = Summary(out())
            for _, analysis in self._analyses(moves=False):
                summary.add(analysis)
            summary.close()
        else:
            for number, (_, analysis) in enumerate(self._analyses(bar=False)):
                print(end="\n" if number else "")
                print_report(analysis, out())

    def write(self, path: Path, *, is_folder: bool) -> None:
        """Write a folder of reports, one HTML file, or a Word file with comments."""
        if is_folder:
            self._write_folder(path)
        else:
            destination.check_destination(path, self._inputs.files, _OUTPUTS)
            (self._write_word if suffix_of(path) == ".docx" else self._write_page)(path)
        self._tally.report(path / _INDEX if is_folder else path)

    def _analyses(self, *, moves: bool = True, bar: bool = True) -> Iterator[tuple[Item, Analysis]]:
        job = replace(self._job, moves=moves)
        results = each_result(job.analysis, self._inputs)
        for item, analysis in progress(results, "Reading", self._inputs.total) if bar else results:
            self._tally.add({x: getattr(analysis, x) for x in ("id", "status", "score", "reason")})
            yield item, analysis

    def _print_lines(self) -> None:
        for source in self._inputs.sources:
            formatted = suffix_of(source.name) in set(documents.SUFFIXES) - set(documents.PLAIN)
            if source.is_table or formatted:
                raise SeamlineError(
                    f"--format lines is for plain text and Markdown, and {source.name} has no "
                    "lines to point at. Leave it out, or use -o report.html."
                )
        for item, analysis in self._analyses():
            if analysis.status in UNREAD:
                print(one_line(f"{item.id}:1:1: {analysis.reason}"))
            elif isinstance(item.text, str):
                starts = [0] + [found.end() for found in re.finditer(r"\r\n?|\n", item.text)]
                for finding in findings(analysis):
                    offset = analysis.sentences[finding.sentence].start
                    line = bisect_right(starts, offset)
                    column = offset - starts[line - 1] + 1
                    print(one_line(f"{item.id}:{line}:{column}: {' '.join(_advice(finding))}"))

    def _write_page(self, path: Path) -> None:
        from seamline.reports.html import render_report, stream_reports

        analyses = (self._renamed(item, analysis) for item, analysis in self._analyses())
        one = self._inputs.total == 1
        with destination.replacing(path) as temporary, temporary.open("wb") as file:
            for piece in map(render_report, analyses) if one else stream_reports(analyses):
                file.write(piece.encode())

    def _write_folder(self, folder: Path) -> None:
        from seamline.reports.html import IndexEntry, render_index, render_report

        destination.prepare_folder(folder)
        if not _is_free(folder / _INDEX):
            raise SeamlineError(f"{folder / _INDEX} is not Seamline's. Give -o another folder.")
        entries, taken = [], {_INDEX: 1}
        for item, found in self._analyses():
            analysis = self._renamed(item, found)
            stem = str(Path(str(analysis.id)).with_suffix("")) if item.path else item.id
            name = _free_name(folder, stem, taken)
            _write_text(folder / name, render_report(analysis))
            entries.append(IndexEntry.of(analysis, name))
        _write_text(folder / _INDEX, render_index(entries))

    def _write_word(self, path: Path) -> None:
        from seamline.formats.word_comments import Comment, write_comments

        source = Path(self._inputs.sources[0].name)
        if self._inputs.total != 1 or source.suffix.lower() != ".docx":
            raise SeamlineError(
                f"{path} is a Word file's copy with comments, so give one .docx file. "
                "For other inputs use -o report.html or -o reports/."
            )
        ((_, analysis),) = self._analyses()
        if analysis.status in UNREAD:
            raise SeamlineError(f"{source}: {analysis.reason}")
        found = findings(analysis)
        spans = (analysis.sentences[finding.sentence] for finding in found)
        comments = [
            Comment(span.start, span.end, "\n".join(_advice(finding)))
            for span, finding in zip(spans, found, strict=True)
        ]
        with destination.replacing(path) as temporary:
            write_comments(source.read_bytes(), comments, temporary)
        note(f"{counted(len(comments), 'comment')}. {analysis.reason or ''}".strip())

    def _renamed(self, item: Item, analysis: Analysis) -> Analysis:
        """A report is handed on, so it names a file without the folders that all inputs share."""
        if not item.path:
            return analysis
        return replace(analysis, id=encodable(os.path.relpath(item.path, self._inputs.root)))


def _advice(finding: Finding) -> list[str]:
    """What is wrong, then each move that mends it."""
    messages = [finding.message, *(move.message for move in finding.moves)]
    first, *rest = filter(None, messages)
    return [f"{finding.label}: {first}", *rest]


def _is_free(path: Path) -> bool:
    return not os.path.lexists(path) or destination.is_own_output(path)


def _free_name(folder: Path, wanted: str, taken: dict[str, int]) -> str:
    """A name that is safe on every system, new in this run, and no file's but an old report's."""
    stem = _UNSAFE_IN_NAMES.sub("-", wanted).encode()[:150].decode(errors="ignore")
    stem = stem.strip(" .-") or "report"
    first = name = f"{stem}.html"
    while name.casefold() in taken or not _is_free(folder / name):
        taken[first.casefold()] = taken.get(first.casefold(), 1) + 1
        name = f"{stem}-{taken[first.casefold()]}.html"
    taken[name.casefold()] = 1
    return name


def _write_text(path: Path, text: str) -> None:
    with destination.replacing(path) as temporary:
        temporary.write_bytes(text.encode())
