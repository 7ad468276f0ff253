"""The path that `check` and `score` share: read, compute here or on Ray, resume, write, count."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from seamline.cli.console import note, progress
from seamline.cli.tally import Tally
from seamline.errors import SeamlineError, require_extra
from seamline.formats.destination import TABLES, check_destination
from seamline.formats.faults import some_of
from seamline.formats.inputs import Inputs
from seamline.formats.items import Item, Selection
from seamline.formats.jobs import Job
from seamline.formats.streams import suffix_of
from seamline.formats.writers import NESTED, Record, json_line, jsonable, with_kept, write_rows

_NAMED_SKIPS = 3


def open_inputs(arguments: Sequence[str], selection: Selection, language: str | None) -> Inputs:
    """The inputs, checked. Says which files in folders were passed over."""
    inputs = Inputs(arguments, selection, language)
    if inputs.skipped:
        names = some_of(inputs.skipped[:_NAMED_SKIPS], len(inputs.skipped))
        note(f"Skipped, as neither documents nor tables: {names}.")
    return inputs


class Run:
    """One run that makes records: to `output`, as JSON on standard output, or as a plain table."""

    def __init__(
        self,
        arguments: Sequence[str],
        selection: Selection,
        *,
        output: Path | None = None,
        as_json: bool = False,
        ray: str | None = None,
        language: str | None = None,
    ) -> None:
        if selection.keeps and not (output or as_json):
            raise SeamlineError("Kept columns go into a table or JSON: add -o FILE or --json.")
        if ray:
            require_extra("ray", "--ray", "ray", "pyarrow")
        self._inputs = open_inputs(arguments, selection, language)
        self._output, self._as_json, self._ray = output, as_json, ray
        self._stdout = sys.stdout if ray else None  # None follows the progress bar's redirection
        if output:
            check_destination(output, self._inputs.files, TABLES)

    def records(self, job: Job, tally: Tally | None = None) -> None:
        """Run the job over every item, and end with the counts by status."""
        tally = tally or Tally()
        key = job.key()
        # Ray prints its news, such as a worker's death, where the records go.
        with redirect_stdout(sys.stderr) if self._ray else nullcontext():
            if self._output:
                self._write(job, key, self._output, tally)
            elif self._as_json:
                for item, record in self._results(job, iter(self._inputs)):
                    self._print(json_line(with_kept(tally.add(record), jsonable(item.kept))))
            else:
                from seamline.cli.listing import pages

                results = self._results(job, iter(self._inputs))
                for page in pages(job.row(tally.add(record)) for _, record in results):
                    self._print(page)
        tally.report(self._output)

    def _print(self, text: str) -> None:
        print(text, end="", file=self._stdout, flush=True)

    def _results(
        self, job: Job, items: Iterator[Item], done: int = 0
    ) -> Iterator[tuple[Item, Record]]:
        if self._ray:
            from seamline.integrations.ray_cluster import results_on_ray

            results = results_on_ray(job, items, self._ray)
        else:
            results = job.results(items)
        total = self._inputs.total
        return progress(results, "Reading", None if total is None else total - done)

    def _write(self, job: Job, key: str, output: Path, tally: Tally) -> None:
        from seamline.formats.journal import Journal

        nested = suffix_of(output) in NESTED
        with Journal(output, key) as journal:

            def rows() -> Iterator[Record]:
                return (with_kept(x if nested else job.row(x), kept) for x, kept in journal)

            try:
                remaining = journal.skip_done(iter(self._inputs))
                if journal.outdated:
                    note(f"The input or model changed: starting again at {journal.reused + 1:,}.")
                elif journal.reused:
                    note(f"Carrying on after {journal.reused:,} finished.")
                for item, record in self._results(job, remaining, journal.reused):
                    journal.add(item, record)
                write_rows(output, _Repeatable(rows), job.columns)
            except KeyboardInterrupt:
                note(f"{output} is not written yet. The same command carries on from here.")
                raise
            except OSError as error:
                raise SeamlineError(
                    f"Cannot write {output}: {error.strerror or error}. Once that is mended, "
                    "the same command carries on from here."
                ) from error
            for record, kept in journal:
                tally.add(record)
                if self._as_json:
                    self._print(json_line(with_kept(record, kept)))
            journal.discard()


@dataclass(frozen=True)
class _Repeatable(Iterable[Record]):
    """Rows that are read from disk afresh for each pass over them."""

    read: Callable[[], Iterator[Record]]

    def __iter__(self) -> Iterator[Record]:
        return self.read()
