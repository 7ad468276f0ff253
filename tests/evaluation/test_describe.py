import pytest

from seamline.errors import SeamlineError
from seamline.evaluation.describe import describe
from tests.texts import BEES

CANAL = "The canal crosses the town. The canal has two locks. Boats leave the canal at the mill."


def test_each_prompt_gets_its_own_centres():
    by = {"prompt": ["10", "9", "9", "9"]}
    description = describe([BEES, CANAL, CANAL, " "], by=by, top=1)
    canals, bees = description.by[0].groups
    assert (canals.name, canals.n, bees.n, description.left_out) == ("9", 2, 1, {"empty": 1})
    assert [text for text, _ in canals.centres.top] == ["canal"]
    assert bees.sentences.mean == 4
    assert bees.trees["height"].sd is bees.trees["height"].adjusted is None


def test_a_difference_that_length_explains_shrinks_when_length_is_held(essays):
    levels = [0, 1, 2] * 14
    [grouping] = describe(essays(levels, noise=8), by={"score": levels}).by
    short, _, long = (group.trees["segments"] for group in grouping.groups)
    assert abs(long.adjusted - short.adjusted) < (long.mean - short.mean) / 2
    assert grouping.p["segments"] > 0.01


def test_only_some_values():
    by = {"article": ["1", "2"]}
    assert describe([BEES, CANAL], by=by, only=["2"]).overall.sentences.mean == 3
    with pytest.raises(SeamlineError, match="--only 3"):
        describe([BEES, CANAL], by=by, only=["3"])


def test_the_command_without_groups(seamline, table, tmp_path):
    path = table("texts.csv", text=[BEES, CANAL])
    printed = seamline.output("describe", path, "-o", tmp_path / "corpus.html")
    for shown in printed, (tmp_path / "corpus.html").read_text():
        assert "Normalised height" in shown
        assert "canal" in shown
