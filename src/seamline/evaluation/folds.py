"""Which rows train, which choose the epoch and which test."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seamline.errors import SeamlineError

Rows = NDArray[np.intp]

ROLE_WORDS = {
    "train": "train",
    "trn": "train",
    "dev": "validation",
    "val": "validation",
    "valid": "validation",
    "validation": "validation",
    "test": "test",
    "tst": "test",
}


@dataclass(frozen=True, slots=True)
class Fold:
    """Row numbers. No row has two roles."""

    train: Rows
    validation: Rows
    test: Rows


def make_folds(
    labels: ArrayLike, k: int = 5, *, groups: ArrayLike | None = None, seed: int = 0
) -> list[Fold]:
    """Test every row once, with the labels spread evenly and each group kept whole.

    A quarter of the other rows validate, or one fold's worth if that is less.
    """
    ranks = np.unique(np.asarray(labels), return_inverse=True)[1]
    units = np.arange(len(ranks)) if groups is None else np.asarray(groups)
    available = len(np.unique(units))
    if k < 2:
        raise SeamlineError(f"Cross-validation needs at least 2 folds, not {k}.")
    if available < max(k, 4):
        kind = "rows" if available == len(ranks) else "groups of rows"
        raise SeamlineError(f"{available} {kind} are too few for {k} folds: add more.")
    rng = np.random.default_rng(seed)
    tested_in = _deal(ranks, units, k, rng)
    folds = []
    for number in range(k):
        rest = np.flatnonzero(tested_in != number)
        validates = _deal(ranks[rest], units[rest], max(k - 1, 4), rng) == 0
        folds.append(Fold(rest[~validates], rest[validates], np.flatnonzero(tested_in == number)))
    return folds


def _deal(ranks: Rows, units: NDArray, hands: int, rng: np.random.Generator) -> Rows:
    """Give each unit to the smallest hand: large units first, then in the labels' order."""
    _, unit, sizes = np.unique(units, return_inverse=True, return_counts=True)
    mean_rank = np.bincount(unit, weights=ranks) / sizes
    hand_of, held = np.empty(len(sizes), dtype=np.intp), np.zeros(hands)
    for next_unit in np.lexsort((rng.random(len(sizes)), mean_rank, -sizes)):
        # The fraction breaks ties at random, so that no hand always gets the lowest label.
        hand = np.argmin(held + rng.random(hands))
        hand_of[next_unit] = hand
        held[hand] += sizes[next_unit]
    return hand_of[unit]


def read_folds(folder: str | Path, ids: Sequence[str]) -> list[Fold]:
    """Read lists of ids, one a line, whose paths name a role and, if several, a fold.

    That covers `fold_0/dev_ids.txt`, `ids_valid_fold_0.csv` and `typical_dev.list`. Ids that
    are not in `ids` are ignored, so one set of lists serves each prompt of a corpus.
    """
    folder = Path(folder)
    row_of = {name: row for row, name in enumerate(ids)}
    if len(row_of) < len(ids):
        twice = next(name for row, name in enumerate(ids) if row_of[name] != row)
        raise SeamlineError(f"The id {twice!r} is on two rows, so the folds cannot place it.")
    listed: dict[int, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix().lower()
        roles = [ROLE_WORDS[word] for word in re.findall("[a-z]+", name) if word in ROLE_WORDS]
        if roles and path.is_file() and not path.name.startswith("."):
            number = re.search(r"fold\D?(\d+)", name)
            rows = (row_of[x] for x in _first_fields(path) if x in row_of)
            listed[int(number[1]) if number else 0][roles[-1]].update(rows)
    if not listed:
        raise SeamlineError(
            f"--folds takes a number, or a folder of id lists such as fold_0/train_ids.txt, "
            f"dev_ids.txt and test_ids.txt; {folder} is neither."
        )
    return [_checked(folder, number, listed[number], ids) for number in sorted(listed)]


def _first_fields(path: Path) -> list[str]:
    lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
    return [re.split("[,;\t]", line)[0].strip(' "') for line in lines]


def _checked(folder: Path, number: int, roles: dict[str, set[int]], ids: Sequence[str]) -> Fold:
    for role in ("train", "validation", "test"):
        if role not in roles:
            raise SeamlineError(f"Fold {number} in {folder} has no list of {role} ids: add one.")
        if not roles[role]:
            raise SeamlineError(
                f"Fold {number} in {folder} lists none of the table's ids as {role} rows "
                f"(they look like {ids[0]!r}): name the column that it lists with --id."
            )
    train, validation, test = roles["train"], roles["validation"], roles["test"]
    if twice := (train & validation) | (train & test) | (validation & test):
        raise SeamlineError(
            f"Fold {number} in {folder} gives the id {ids[min(twice)]!r} two roles: "
            "list it as only one of training, validation and test."
        )
    return Fold(*(np.array(sorted(rows), dtype=np.intp) for rows in (train, validation, test)))
