import csv
from collections import defaultdict

import numpy as np
import pytest
from scipy import stats

from seamline.errors import SeamlineError
from seamline.evaluation.compare import compare
from seamline.evaluation.dataset import Dataset
from seamline.metrics.agreement import qwk
from seamline.models.scorer import Scorer

LEVELS = [0, 1, 2] * 15
LENGTH = {"length": Scorer("length")}


@pytest.fixture(scope="module")
def texts(essays):
    return essays(LEVELS, noise=5)


def test_the_result_is_the_mean_over_folds_of_the_out_of_fold_predictions(texts):
    comparison = compare(Dataset(texts, LEVELS), LENGTH, folds=3, resamples=50)
    rows = list(comparison.predictions())
    assert sorted(int(row["id"]) for row in rows) == list(range(1, 46))
    folds = [[(x["label"], x["prediction"]) for x in rows if x["fold"] == k] for k in range(3)]
    by_fold = [qwk(*zip(*fold, strict=True)) for fold in folds]
    spread = comparison.spread("length")
    assert (spread.mean, spread.sd_folds) == pytest.approx(
        (np.mean(by_fold), np.std(by_fold, ddof=1))
    )
    assert spread.sd_runs is comparison.models["length"].p is None
    low, high = comparison.models["length"].interval
    assert low < spread.mean < high


def test_a_test_label_never_reaches_its_own_prediction(texts, tmp_path):
    for role, ids in {"train": range(1, 28), "dev": range(28, 37), "test": range(37, 45)}.items():
        (tmp_path / f"{role}.txt").write_text("\n".join(map(str, ids)))

    def values(labels):
        comparison = compare(Dataset(texts, labels), LENGTH, folds=tmp_path, resamples=0)
        assert comparison.left_out == {"in_no_fold": 1}
        return [row["value"] for row in comparison.predictions()]

    assert values(LEVELS) == values(LEVELS[:36] + [0] * 9)


def test_groups_and_copies_of_a_text_stay_in_one_fold(texts):
    groups = [f"talk {row // 3}" for row in range(45)] + ["", ""]
    dataset = Dataset([*texts, texts[0], texts[20].upper()], [*LEVELS, 0, 2], groups=groups)
    fold = {int(x["id"]) - 1: x["fold"] for x in compare(dataset, LENGTH, folds=3).predictions()}
    assert all(fold[row] == fold[row - row % 3] for row in range(45))
    assert (fold[45], fold[46]) == (fold[0], fold[20])


def test_an_interrupted_run_resumes_and_changed_rows_start_afresh(texts, tmp_path):
    def interrupt(stage, done, total):
        if (stage, done) == ("Fitting", 2):
            raise KeyboardInterrupt

    def run(labels, **options):
        return compare(Dataset(texts, labels), LENGTH, folds=3, resamples=20, **options).to_dict()

    with pytest.raises(KeyboardInterrupt):
        run(LEVELS, journal=tmp_path, progress=interrupt)
    resumed = run(LEVELS, journal=tmp_path)
    assert resumed["notes"] == ["2 of the 3 fits came from an earlier run."]
    assert resumed["models"] == run(LEVELS)["models"]
    assert not run([2, *LEVELS[1:]], journal=tmp_path)["notes"]
    assert not run(LEVELS, journal=tmp_path, seed=1)["notes"]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (12, {}, "at least 10"),
        (45, {"folds": 1}, "at least 2 folds"),
        (45, {"measure": "macro_f1"}, "does not suit"),
        (45, {"expected": {"dong": 0.5}}, "not a --model"),
    ],
)
def test_mistakes(texts, rows, options, message):
    with pytest.raises(SeamlineError, match=message):
        compare(Dataset(texts[:rows], LEVELS[:rows]), LENGTH, **options)


def test_the_number_of_folds_may_come_from_numpy(texts):
    comparison = compare(Dataset(texts, LEVELS), LENGTH, folds=np.int64(3), resamples=1)
    assert comparison.to_dict()["folds"] == 3


def test_a_later_models_bad_setting_stops_the_run_before_any_fit(texts, tmp_path):
    scorers = LENGTH | {"other": Scorer("length", params={"depth": 2})}
    with pytest.raises(SeamlineError, match="depth"):
        compare(Dataset(texts, LEVELS), scorers, journal=tmp_path)
    assert not any(tmp_path.iterdir())


def test_labels_that_a_later_model_cannot_learn_stop_the_run_before_any_fit(texts, tmp_path):
    pairs = Dataset(texts, LEVELS, contexts=texts[::-1])
    with pytest.raises(SeamlineError, match="two classes"):
        compare(pairs, LENGTH | {"overlap": Scorer("overlap")}, journal=tmp_path)
    assert not any(tmp_path.iterdir())


def test_two_models_over_seeds_from_the_command_line(seamline, table, texts, tmp_path):
    path = table("essays.csv", id=[f"={x}" for x in range(45)], text=texts, score=LEVELS)
    neural = "averaged:width=8"
    words = ["compare", path, "--label", "score", "--model", neural, "--model", "length"]
    words += ["--encoder", "all-MiniLM-L6-v2", "--param", "epochs=2", "--folds", "2", "--runs", "3"]
    words += ["--measure", "r", "--expect", f"{neural}=0.1"]
    record = seamline.record(*words, "-o", tmp_path / "rows.csv", "-o", tmp_path / "report.html")
    runs = {model["model"]: model["test"]["r"]["runs"] for model in record["models"]}
    assert len(set(runs[neural])) == 3
    assert "encoder:all-MiniLM-L6-v2@" in record["models"][0]["signature"]
    one_sample = record["models"][0]["one_sample"]["p"]
    assert one_sample == pytest.approx(stats.ttest_1samp(runs[neural], 0.1).pvalue)
    [difference] = record["differences"]
    assert difference["first"] == "length"
    assert difference["difference"] == pytest.approx(
        np.mean(runs["length"]) - np.mean(runs[neural])
    )
    assert difference["p"] == pytest.approx(
        stats.ttest_1samp(runs[neural], runs["length"][0]).pvalue
    )
    folds = defaultdict(list)
    with (tmp_path / "rows.csv").open() as file:
        for row in csv.DictReader(file):
            folds[row["id"]].append(row["fold"])
    assert set(folds) == {f"'={x}" for x in range(45)}
    assert all(len(x) == 6 and len(set(x)) == 1 for x in folds.values())
    assert "Two-sample p" in (tmp_path / "report.html").read_text()
    assert "12 of the 12 fits came from an earlier run" in seamline.output(*words)


def test_pairs_are_tested_on_accuracy(seamline, table, texts):
    follows = [int(level > 0) for level in LEVELS]
    path = table("pairs.csv", before=texts[::-1], text=texts, follows=follows, row=range(45))
    words = ["compare", path, "--label", "follows", "--context", "before", "--group", "row"]
    record = seamline.record(*words, "--model", "length", "--model", "overlap", "--folds", "3")
    assert record["measure"] == "accuracy"
    assert record["models"][0]["one_sample"]["reference"] == pytest.approx(2 / 3)
    assert record["models"][0]["test"]["accuracy"]["mean"] > 0.75
    assert "groups nothing" in record["notes"][0]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--model", "lenght"], "no model 'lenght'"),
        (["--model", "length"], "given twice"),
        (["--param", "epochs=2"], "None of these models"),
        (["--folds", "five"], "a number or a folder"),
        (["--expect", "length=74"], "needs a share"),
        (["-o", "results.docx"], "end its name"),
    ],
)
def test_mistakes_on_the_command_line(seamline, table, texts, words, message):
    path = table("essays.csv", text=texts, score=LEVELS)
    assert message in seamline.mistake(
        "compare", path, "--label", "score", "--model", "length", *words
    )
