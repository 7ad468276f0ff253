"""Which rows train and which validate, on which scale. All of it is settled before encoding."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean

from seamline.errors import SeamlineError
from seamline.models.groups import group_numbers, grouping_notes, in_part, part_names, related_rows
from seamline.models.labels import is_blank
from seamline.models.protocol import Row
from seamline.models.reading import Reading, obstacle, row_of, with_columns
from seamline.models.scale import Scale

MIN_ROWS = 10
HELD_OUT = 0.15
_MOST_HELD_OUT = 1 / 3  # groups can be very uneven


@dataclass(frozen=True, slots=True)
class Entry:
    """A row as it was given. `validates` marks the user's own validation rows."""

    row: Row
    label: object
    per: object
    group: object
    validates: bool


@dataclass(frozen=True, slots=True)
class Labelled:
    """Rows share a `group` if they must not be parted."""

    index: int
    target: float
    group: int


@dataclass(frozen=True)
class Plan:
    scale: Scale
    train: list[Labelled]
    validation: list[Labelled]
    may_refit: bool


def entries_of(
    items: Iterable[Row | Reading], labels: object, per: object, groups: object, *, validates: bool
) -> list[Entry]:
    return [
        Entry(row_of(item), label, value, group, validates)
        for item, label, value, group in with_columns(items, labels=labels, per=per, groups=groups)
    ]


def make_plans(
    entries: Sequence[Entry],
    infer: Callable[[Iterable[object]], Scale],
    seed: int,
    *,
    parted: bool = False,
) -> tuple[dict[str | None, Plan], list[str]]:
    """One plan, or one for each `per` value if `parted`, and notes on what was left out."""
    parts: dict[str | None, list[int]] = defaultdict(list)
    names = part_names([entry.per for entry in entries]) if parted else [None] * len(entries)
    left_out: Counter[str] = Counter()
    for index, (entry, name) in enumerate(zip(entries, names, strict=True)):
        if reason := _unusable(entry, name):
            left_out[reason] += 1
        else:
            parts[name].append(index)
    notes = [f"Left out {_rows(count)} {reason}." for reason, count in left_out.items()]
    if not parts:
        raise SeamlineError(" ".join(["There are no rows to train on.", *notes]))
    groups = [entry.group for entry in entries if entry.group is not None]
    notes += grouping_notes(groups or None, (entry.row.context for entry in entries))
    plans = {}
    for name in sorted(parts, key=lambda name: (len(name or ""), name)):
        with in_part(name):
            plans[name] = _plan({index: entries[index] for index in parts[name]}, infer, seed)
    return plans, notes


def _unusable(entry: Entry, part: str | None) -> str | None:
    if is_blank(entry.label):
        return "with a blank label"
    if found := obstacle(entry.row):
        return f"whose text is {found[0].replace('_', ' ')}"
    return "with a blank --per value" if part == "" else None


def _rows(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"


def _plan(
    entries: Mapping[int, Entry], infer: Callable[[Iterable[object]], Scale], seed: int
) -> Plan:
    own = [entry for entry in entries.values() if not entry.validates]
    if len(own) < MIN_ROWS:
        raise SeamlineError(
            f"Only {_rows(len(own))} with a text and a label: training needs at least "
            f"{MIN_ROWS}, and a few hundred for a usable scorer."
        )
    scale = infer(entry.label for entry in entries.values())
    groups = group_numbers(entry.group for entry in entries.values())
    related = related_rows([entry.row for entry in entries.values()], groups).tolist()
    rows = [
        Labelled(index, scale.number(entry.label), group)
        for (index, entry), group in zip(entries.items(), related, strict=True)
    ]
    train = [x for x in rows if not entries[x.index].validates]
    validation = [x for x in rows if entries[x.index].validates]
    may_refit = not validation
    if not validation:
        held = _held_out_groups(train, Random(seed))
        train, validation = ([x for x in train if (x.group in held) == side] for side in (0, 1))
    targets = [x.target for x in train]
    if len(set(scale.round(targets) if scale.categorical else targets)) < 2:
        raise SeamlineError("The rows left for training all have one label: add rows with others.")
    return Plan(scale, train, validation, may_refit)


def _held_out_groups(rows: list[Labelled], rng: Random) -> set[int]:
    """Groups at even intervals along the range of labels, but never the last of a label."""
    members: dict[int, list[float]] = defaultdict(list)
    for row in rows:
        members[row.group].append(row.target)
    if len(members) < 2:
        raise SeamlineError(
            "All the rows are one group, so none can be held out: give more than one text, "
            "and a --group column with several values."
        )
    ranked = sorted(members, key=lambda group: (fmean(members[group]), rng.random()))
    count = max(2 if len(ranked) >= MIN_ROWS else 1, round(HELD_OUT * len(ranked)))
    picks = [ranked[int((slot + 0.5) * len(ranked) / count)] for slot in range(count)]
    remaining = Counter(row.target for row in rows)
    continuous = len(remaining) > len(rows) / 4
    held, room = set(), _MOST_HELD_OUT * len(rows)
    for group in picks:
        taken = Counter(members[group])
        spares_labels = continuous or all(remaining[target] > n for target, n in taken.items())
        if spares_labels and taken.total() <= room:
            held.add(group)
            remaining.subtract(taken)
            room -= taken.total()
    return held or {min([*picks, *ranked], key=lambda group: len(members[group]))}
