"""Which rows train and which validate, on which scale. All of it is settled before encoding."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean

from seamline.errors import SeamlineError
from seamline.models.labels import is_blank, tidy
from seamline.models.protocol import Row
from seamline.models.reading import Reading, fingerprint, obstacle, row_of, with_columns
from seamline.models.scale import Scale

MIN_ROWS = 10
HELD_OUT = 0.15


@dataclass(frozen=True, slots=True)
class Entry:
    """A row as it was given. `validates` marks the user's own validation rows."""

    row: Row
    label: object
    per: str | None
    group: object
    validates: bool


@dataclass(frozen=True, slots=True)
class Labelled:
    index: int
    target: float
    group: str


@dataclass(frozen=True)
class Plan:
    scale: Scale
    train: list[Labelled]
    validation: list[Labelled]
    grouped: bool
    may_refit: bool


def part_name(value: object) -> str:
    """A `per` value in one spelling, so that 1, "1" and "1.0" name one prompt."""
    return "" if value is None or str(value) == "nan" else str(tidy(value))


def entries_of(
    items: Iterable[Row | Reading], labels: object, per: object, groups: object, *, validates: bool
) -> list[Entry]:
    return [
        Entry(row_of(item), label, None if per is None else part_name(value), group, validates)
        for item, label, value, group in with_columns(items, labels=labels, per=per, groups=groups)
    ]


def make_plans(
    entries: Sequence[Entry], infer: Callable[[Iterable[object]], Scale], seed: int
) -> tuple[dict[str | None, Plan], list[str]]:
    """A plan for each `per` value, and notes on what was left out."""
    parts: dict[str | None, list[int]] = defaultdict(list)
    spellings: dict[str, str] = {}
    left_out: Counter[str] = Counter()
    for index, entry in enumerate(entries):
        if reason := _unusable(entry):
            left_out[reason] += 1
        else:
            name = entry.per and spellings.setdefault(entry.per.casefold(), entry.per)
            parts[name].append(index)
    notes = [f"Left out {_rows(count)} {reason}." for reason, count in left_out.items()]
    if not parts:
        raise SeamlineError(" ".join(["There are no rows to train on.", *notes]))
    groups = [entry.group for entry in entries if entry.group is not None]
    if groups and len(set(map(part_name, groups))) == len(groups):
        notes.append("Every value of the group column differs, so it groups nothing.")
    plans = {}
    for name in sorted(parts, key=lambda name: (len(name or ""), name)):
        try:
            plans[name] = _plan(entries, parts[name], infer, seed)
        except SeamlineError as error:
            where = "" if name is None else f"Where --per is {name!r}: "
            raise SeamlineError(f"{where}{error}") from None
    return plans, notes


def _unusable(entry: Entry) -> str | None:
    if is_blank(entry.label):
        return "with a blank label"
    if found := obstacle(entry.row):
        return f"whose text is {found[0].replace('_', ' ')}"
    return "with a blank --per value" if entry.per == "" else None


def _rows(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"


def _plan(
    entries: Sequence[Entry],
    indices: list[int],
    infer: Callable[[Iterable[object]], Scale],
    seed: int,
) -> Plan:
    own = [index for index in indices if not entries[index].validates]
    if len(own) < MIN_ROWS:
        raise SeamlineError(
            f"Only {_rows(len(own))} with a text and a label: training needs at least "
            f"{MIN_ROWS}, and a few hundred for a usable scorer."
        )
    scale = infer(entries[index].label for index in indices)
    rows = [
        # Without a group, copies of one text are a group, so that none is on both sides.
        Labelled(i, scale.number(x.label), part_name(x.group) or f"#{fingerprint(x.row)}")
        for i, x in ((index, entries[index]) for index in indices)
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
    return Plan(scale, train, validation, entries[own[0]].group is not None, may_refit)


def _held_out_groups(rows: list[Labelled], rng: Random) -> set[str]:
    """Groups at even intervals along the range of labels, but never the last of a label."""
    members: dict[str, list[float]] = defaultdict(list)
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
    held = set()
    for group in picks:
        taken = Counter(members[group])
        if continuous or all(remaining[target] > n for target, n in taken.items()):
            held.add(group)
            remaining -= taken
    return held or {picks[0]}
