import json
import subprocess
import sys
from pathlib import Path

import pytest

from seamline import Scorer, SeamlineError
from seamline.models import saved

STORED = Path(__file__).parent / "stored"


@pytest.fixture(scope="module")
def two_scorers(essays):
    texts, labels = essays
    return [Scorer("length").fit(texts, [factor * x for x in labels]) for factor in (1, 10)]


def values(scorer, texts):
    return [result.value for result in scorer.assess(texts)]


@pytest.mark.parametrize("name", sorted(x.name for x in STORED.iterdir() if x.is_dir()))
def test_a_stored_model_predicts_what_it_did_when_it_was_saved(name):
    """A failure means that a change moves users' predictions. Never save these models again."""
    expected = json.loads((STORED / "predictions.json").read_bytes())
    texts = expected[name].get("texts", expected["texts"])
    results = list(Scorer.load(STORED / name).assess(texts))
    # int8 rounding differs a little between processors.
    assert [x.value for x in results] == pytest.approx(expected[name]["values"], abs=0.05)
    assert [list(x.flags) for x in results] == expected[name]["flags"]


def test_a_loaded_model_gives_the_same_records(default_scorer, essays, tmp_path):
    default_scorer.save(tmp_path / "new" / "model")
    loaded = Scorer.load(tmp_path / "new" / "model")
    assert list(loaded.assess(essays[0][:3])) == list(default_scorer.assess(essays[0][:3]))
    assert loaded.baseline(essays[0]) == default_scorer.baseline(essays[0])
    files = [path for path in tmp_path.rglob("[!.]*") if path.is_file()]
    assert {path.suffix for path in files} == {".json", ".md", ".safetensors"}
    assert not any(b"skate" in path.read_bytes() for path in files)
    assert "roberta-base at e2da8e2" in (tmp_path / "new/model/README.md").read_text("utf-8")


def test_a_default_model_scores_without_torch_and_writes_no_vectors():
    script = (
        "import sys, seamline, seamline.encoders.cache\n"
        "del seamline.encoders.cache.save\n"
        "print(seamline.Scorer.load(sys.argv[1]).assess_one('A garden would help.').status)\n"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", script, STORED / "format-1-default"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "ok\n"


def test_the_score_command_starts_without_scikit_learn():
    script = (
        "import sys, seamline.cli.app\n"
        "assert seamline.cli.app.main(['score', sys.argv[1], '-', '--json']) == 0\n"
        "assert 'sklearn' not in sys.modules"
    )
    command = [sys.executable, "-c", script, STORED / "format-1-default"]
    output = subprocess.check_output(command, input=b"A garden would help.")
    assert json.loads(output)["status"] == "ok"


def test_a_newer_format_says_to_upgrade(two_scorers, tmp_path):
    two_scorers[0].save(tmp_path)
    manifest = json.loads((tmp_path / "seamline.json").read_bytes())
    (tmp_path / "seamline.json").write_text(json.dumps(manifest | {"format": 999}))
    with pytest.raises(SeamlineError, match=r"format 999.*upgrade"):
        Scorer.load(tmp_path)


def test_damaged_weights_and_other_folders_are_named(two_scorers, tmp_path):
    with pytest.raises(SeamlineError, match="not a Seamline model"):
        Scorer.load(tmp_path)
    two_scorers[0].save(tmp_path)
    next(tmp_path.rglob("length.json")).write_text('{"slope": 1, "intercept": 0}')
    with pytest.raises(SeamlineError, match="missing or damaged"):
        Scorer.load(tmp_path)


def test_only_a_model_is_replaced(two_scorers, tmp_path):
    (tmp_path / "README.md").write_text("My thesis")
    for target, message in (tmp_path, "not a Seamline model"), (tmp_path / "README.md", "a file"):
        with pytest.raises(SeamlineError, match=message):
            two_scorers[0].save(target)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["My thesis"]


def test_saving_again_keeps_a_users_files_and_drops_the_old_weights(two_scorers, essays, tmp_path):
    two_scorers[0].save(tmp_path)
    before = saved.digest(tmp_path)
    (tmp_path / "report.html").write_text("mine")
    two_scorers[1].save(tmp_path)
    assert values(Scorer.load(tmp_path), essays[0][:3]) == values(two_scorers[1], essays[0][:3])
    assert len(list(tmp_path.glob("weights-*"))) == 1
    assert (tmp_path / "report.html").read_text() == "mine"
    assert saved.digest(tmp_path) != before


@pytest.mark.parametrize("moves", range(5))
def test_a_save_cut_short_at_any_step_leaves_a_whole_model(
    two_scorers, essays, tmp_path, monkeypatch, moves
):
    old, new = two_scorers
    old.save(tmp_path)
    move, allowed = saved._move, iter(range(moves))

    def interrupted(source, target):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        move(source, target)

    monkeypatch.setattr(saved, "_move", interrupted)
    with pytest.raises(KeyboardInterrupt):
        new.save(tmp_path)
    survivor = new if moves == 4 else old
    assert values(Scorer.load(tmp_path), essays[0][:3]) == values(survivor, essays[0][:3])
