"""Which rows belong together: in one `--per` part, or on one side of every split."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from seamline.errors import SeamlineError
from seamline.models.labels import tidy
from seamline.models.protocol import Row
from seamline.models.reading import fingerprint


def part_name(value: object) -> str:
    """A cell in one spelling, so that 1, "1" and "1.0" name one prompt. A blank is empty."""
    return "" if value is None or str(value) in ("nan", "<NA>") else str(tidy(value))


def part_names(cells: Sequence[object]) -> list[str]:
    """Each cell's part, in the letter case that came first."""
    typed = {str(cell).strip() for cell in cells}
    for name in sorted(typed):
        if re.fullmatch(r"\d+\.[1-9]0", name) and name[:-1] in typed:
            raise SeamlineError(
                f"The --per values {name[:-1]} and {name} are the same number: spell them alike, "
                f"or if they differ, put a letter before each, as in Q{name}."
            )
    spellings: dict[str, str] = {}
    return [spellings.setdefault(name.casefold(), name) for name in map(part_name, cells)]


@contextmanager
def in_part(name: str | None) -> Iterator[None]:
    """Say which part a mistake is in."""
    try:
        yield
    except SeamlineError as mistake:
        where = "" if name is None else f"Where --per is {name!r}: "
        raise SeamlineError(f"{where}{mistake}") from None


def group_numbers(cells: Iterable[object]) -> NDArray[np.intp]:
    """For each row, the first row of its group. A row with a blank is alone."""
    first: dict[str, int] = {}
    names = (part_name(cell).casefold() for cell in cells)
    return np.array(
        [first.setdefault(x, row) if x else row for row, x in enumerate(names)], np.intp
    )


def grouping_notes(
    cells: Sequence[object] | None, contexts: Iterable[str | None] = ()
) -> list[str]:
    """Say so if a column of groups has no effect, or if pairs that will be split need one."""
    if cells is not None:
        alone = len(set(group_numbers(cells))) == len(cells)
        return ["--group groups nothing: every row has a different value."] if alone else []
    shared = sum(count for count in Counter(filter(None, contexts)).values() if count > 1)
    message = (
        f"{shared:,} rows share a context with another, which can distort held-out figures: "
        "keep each document's rows together with --group."
    )
    return [message] if shared else []


def related_rows(rows: Sequence[Row], groups: NDArray[np.intp]) -> NDArray[np.intp]:
    """A number that rows share if groups, or copies of a text, link them."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    n, first = len(rows), dict[int, int]()
    copies = [first.setdefault(fingerprint(row), index) for index, row in enumerate(rows)]
    ends = np.tile(np.arange(n), 2), np.concatenate([groups, copies])
    return connected_components(coo_array((np.ones(2 * n), ends), shape=(n, n)), directed=False)[1]
