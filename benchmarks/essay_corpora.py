"""ELLIPSE and ASAP as the essay benchmarks read them."""

from pathlib import Path

import numpy as np

from seamline.evaluation.dataset import Dataset
from seamline.formats.tables import read_table


def ellipse(data: Path, split: str) -> Dataset:
    path = data / "ellipse" / f"{split}.csv"
    table = read_table([path], text="full_text", columns=["cohesion"])
    return Dataset(table.texts, table.column("cohesion"), table.ids)


def asap(data: Path, prompt: int) -> Dataset:
    path = data / "asap" / f"prompt_{prompt}.tsv"
    table = read_table([path], text="essay", id="essay_id", columns=["domain1_score"])
    return Dataset(table.texts, table.column("domain1_score"), table.ids)


def sample(rows: Dataset, size: int | None) -> Dataset:
    """The same random rows on every run; a smaller sample lies within a larger one."""
    return rows.select(np.sort(np.random.default_rng(0).permutation(len(rows))[:size]))
