import csv
from pathlib import Path

import pytest

from seamline import Scorer

EXAMPLE = Path(__file__).parents[2] / "examples" / "essays.csv"


@pytest.fixture(scope="session")
def example_table():
    return EXAMPLE


@pytest.fixture(scope="session")
def essays():
    """The bundled texts and their scores."""
    with EXAMPLE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["essay"] for row in rows], [int(row["score"]) for row in rows]


@pytest.fixture(scope="module", autouse=True)
def vectors_folder(tmp_path_factory):
    """Training's vectors go to a temporary folder; compiled encoders stay where they are."""
    folder = tmp_path_factory.getbasetemp() / "scorer-cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("seamline.models.scorer.cache_folder", lambda: folder)
        yield folder / "vectors"


@pytest.fixture(scope="module")
def default_scorer(essays, vectors_folder):
    return Scorer().fit(*essays)
