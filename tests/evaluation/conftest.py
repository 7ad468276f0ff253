import csv
import json
from random import Random

import pytest

from seamline.cli.app import main

SUBJECTS = ["The class", "Our teacher", "The gardener", "My brother", "A neighbour", "The baker"]
ACTIONS = ["watered", "measured", "painted", "moved", "counted", "cleaned", "sold", "repaired"]
THINGS = ["the beehives", "the fence", "the jars", "the benches", "the seedlings", "the ladder"]
TIMES = ["on Monday", "after lunch", "in the rain", "before school", "at the fair", "last spring"]


@pytest.fixture(scope="session")
def essays():
    """Makes distinct essays whose length follows their level, give or take `noise` sentences."""

    def make(levels, *, seed=0, noise=2):
        rng = Random(seed)

        def sentence():
            return " ".join(map(rng.choice, (SUBJECTS, ACTIONS, THINGS, TIMES))) + "."

        counts = (4 + 3 * level + rng.randint(0, noise) for level in levels)
        return [" ".join(sentence() for _ in range(count)) for count in counts]

    return make


@pytest.fixture
def table(tmp_path):
    """Writes columns as a CSV file."""

    def write(name, **columns):
        with (tmp_path / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
        return tmp_path / name

    return write


class Commands:
    def __init__(self, capsys):
        self._capsys = capsys

    def output(self, *words):
        status, printed = main(list(map(str, words))), self._capsys.readouterr()
        assert status == 0, printed.err
        return printed.out

    def record(self, *words):
        [line] = self.output(*words, "--json").splitlines()
        return json.loads(line, parse_constant=pytest.fail)

    def mistake(self, *words):
        assert main(list(map(str, words))) == 2
        printed = self._capsys.readouterr()
        assert not printed.out
        [line] = printed.err.splitlines()
        return line


@pytest.fixture
def seamline(capsys, monkeypatch, tmp_path):
    """Runs commands, with the comparisons' journal in a folder of the test's own."""
    monkeypatch.setattr("seamline.cli.compare.cache_folder", lambda: tmp_path / "cache")
    return Commands(capsys)
