"""Find the columns that the user means, named or not."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from statistics import median
from typing import Any

from seamline.errors import SeamlineError
from seamline.formats.faults import some_of
from seamline.formats.rows import Row, cell_text

Address = tuple[str, ...]  # a column, then the keys that reach into its JSON

TEXT_NAMES = frozenset(
    """text texts fulltext essay essays essaytext content body document passage paragraph
    paragraphs story response answer completion output generation
    testo tema texte texto aufsatz""".split()  # noqa: SIM905
)
# In order of preference. Any but the first must also differ from row to row.
ID_NAMES = (
    r"id",
    r"(text|essay|doc|document|story|response|submission|row|sample|student|pupil) ?id( .*)?",
    r"file ?name|file|url|uu?id",
    r"(student|pupil|candidate|author|full)( name)?|name|nome|nom|nombre",
)
_PROSE_WORDS = 6
_MAX_LISTED = 40
_DEEPEST = 8  # keys in an address


class ColumnError(SeamlineError):
    """A column is missing, or more than one could be meant."""


def words_of(name: str) -> str:
    """A name without its case, padding or choice of separator: `Full_Text ` is `full text`."""
    return " ".join(re.split(r"[\s_-]+", unicodedata.normalize("NFKC", name).casefold())).strip()


def is_text_name(name: str) -> bool:
    return words_of(name).replace(" ", "") in TEXT_NAMES


def is_id_name(name: str) -> bool:
    return any(re.fullmatch(pattern, words_of(name)) for pattern in ID_NAMES)


def is_prose(text: str) -> bool:
    return len(text.split(maxsplit=_PROSE_WORDS)) > _PROSE_WORDS


def cell_at(cells: dict[str, Any], address: Address) -> Any:
    """The value there, or None. A number in the address indexes a list."""
    value: Any = cells
    for key in address:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and key.removeprefix("-").isdecimal():
            value = value[int(key)] if -len(value) <= int(key) < len(value) else None
        else:
            return None
    return value


class Columns:
    """The columns of one table, and a sample of its rows to tell them apart by."""

    def __init__(self, names: Sequence[str], sample: Sequence[Row]) -> None:
        self._sample = [row.cells for row in sample if not row.fault]
        found = [address for cells in self._sample for address in _addresses(cells)]
        self._addresses = {".".join(a): a for a in [(name,) for name in names] + found}

    def named(self, name: str) -> Address:
        """The column of that name, in any letter case."""
        if name in self._addresses:
            return self._addresses[name]
        alike = [a for known, a in self._addresses.items() if words_of(known) == words_of(name)]
        if len(alike) == 1:
            return alike[0]
        steps = tuple(name.split("."))
        if any(cell_at(cells, steps) is not None for cells in self._sample):
            return steps
        close = get_close_matches(name, self._addresses, 1)
        hint = f" Did you mean '{close[0]}'?" if close else ""
        raise ColumnError(f"There is no column '{name}'.{hint} {self._listing()}")

    def text(self, taken: Collection[Address]) -> Address:
        """The obvious column of texts, among those that have no other use."""
        free = [address for address in self._addresses.values() if address not in taken]
        if len(plain := [a for a in free if words_of(".".join(a)) == "text"]) == 1:
            return plain[0]
        prose = [address for address in free if self._holds_prose(address)]
        likely = [a for a in free if is_text_name(a[-1]) and not self._holds_numbers(a)]
        for candidates in ([a for a in likely if a in prose], prose, likely, free):
            if len(candidates) == 1 and not self._holds_numbers(candidates[0]):
                return candidates[0]
            if len(candidates) > 1:
                break
        raise ColumnError(f"Say which column holds the texts, with --text. {self._listing()}")

    def id(self, taken: Collection[Address]) -> Address | None:
        """The obvious column of ids, if there is one."""
        for pattern in ID_NAMES:
            for name, address in self._addresses.items():
                if address not in taken and re.fullmatch(pattern, words_of(name)):
                    values = self._values(address)
                    distinct = 2 * len(set(values)) > len(values)
                    if values and (distinct or pattern == ID_NAMES[0]):
                        return address
        return None

    def _values(self, address: Address) -> list[str]:
        cells = (cell_at(cells, address) for cells in self._sample)
        return [text for cell in cells if is_plain(cell) and (text := cell_text(cell).strip())]

    def _holds_prose(self, address: Address) -> bool:
        values = self._values(address)
        return bool(values) and median(map(is_prose, values)) > 0

    def _holds_numbers(self, address: Address) -> bool:
        values = self._values(address)
        return bool(values) and not any(re.search(r"[^\W\d]", value) for value in values)

    def _listing(self) -> str:
        """It also shows the way into lists, such as to a chat's last message."""
        within = (".".join(a) for cells in self._sample for a in _addresses(cells, lists=True))
        names = [f"'{name[:60]}'" for name in dict.fromkeys([*self._addresses, *within])]
        return f"The columns are {some_of(names[:_MAX_LISTED], len(names))}."


def is_plain(value: Any) -> bool:
    """Whether a cell can be read as a text: it holds no object, and no list but of strings."""
    if isinstance(value, list):
        return all(isinstance(part, str) for part in value)
    return not isinstance(value, dict)


def _addresses(value: Any, above: Address = (), *, lists: bool = False) -> Iterator[Address]:
    if lists and isinstance(value, list) and not is_plain(value):
        value = {"-1": value[-1]}
    if isinstance(value, dict) and len(above) < _DEEPEST:
        for key, inner in value.items():
            yield from _addresses(inner, (*above, str(key)), lists=lists)
    else:
        yield above
