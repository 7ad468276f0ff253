import json

import numpy as np
import pytest

from seamline.errors import SeamlineError
from seamline.evaluation.dataset import Dataset
from seamline.evaluation.evaluate import evaluate
from seamline.metrics.agreement import qwk
from seamline.models.scorer import Scorer
from seamline.reports.evaluation import evaluation_report
from seamline.reports.evaluation_layout import to_html

LEVELS = [0, 1, 2, 3] * 15


@pytest.fixture(scope="module")
def train(essays):
    return essays(LEVELS, seed=1)


@pytest.fixture(scope="module")
def held_out(essays):
    return essays(LEVELS, seed=2, noise=4)


@pytest.fixture(scope="module")
def scorer(train):
    return Scorer("length").fit(train, LEVELS)


def measured(scorer, *columns, probes=0, **named):
    """The JSON record. Whatever the data, it is valid JSON and the report can be drawn."""
    evaluation = evaluate(scorer, Dataset(*columns, **named), probes=probes, resamples=40)
    assert "nan" not in to_html(evaluation_report(evaluation, {})).split("</style>")[1]
    return json.loads(json.dumps(evaluation.to_dict(), allow_nan=False))


def test_zeros_are_kept_and_qwk_is_on_the_predictions(scorer, held_out):
    record = measured(scorer, held_out, LEVELS)
    assert record["n"] == 60
    assert record["qwk"] == pytest.approx(qwk(LEVELS, scorer.predict(held_out)))
    assert record["qwk"] == record["baseline_qwk"] != record["qwk_continuous"]
    low, high = record["intervals"]["qwk"]
    assert low < record["qwk"] < high
    [part] = record["parts"]
    assert [(x["label"], x["n"]) for x in part["levels"]] == [(0, 15), (1, 15), (2, 15), (3, 15)]
    assert np.trace(part["confusion"]["counts"]) == round(60 * record["accuracy"])


def test_half_points_are_kept_however_they_are_typed(train, held_out):
    typed = [["1", "1,5", "2.0", "2.5"][level] for level in LEVELS]
    halves = Scorer("length").fit(train, typed)
    texts = held_out[:40] + held_out[:39:-1]
    record = measured(halves, texts, typed)
    assert record["parts"][0]["confusion"]["labels"] == [1, 1.5, 2, 2.5]
    gaps = np.abs(halves.predict(texts) - (1 + np.array(LEVELS) / 2))
    assert record["adjacent"] == np.mean(gaps <= 0.5) < 1


def test_named_levels_keep_their_order_in_any_spelling(train, held_out):
    names = [["low", "medium", "high", "very high"][level] for level in LEVELS]
    record = measured(
        Scorer("length").fit(train, names), held_out, [f"{x.upper()} " for x in names]
    )
    assert record["parts"][0]["confusion"]["labels"] == ["low", "medium", "high", "very high"]
    assert record["qwk"] > 0.7


def test_rows_that_are_left_out_are_counted_and_explained(scorer, train, held_out):
    texts = [*held_out, train[0], train[1].upper(), " ", "A text without a label."]
    record = measured(scorer, texts, [*LEVELS, 0, 1, 2, ""])
    assert record["left_out"] == {"blank_label": 1, "empty": 1, "trained_on": 2}
    assert "Left out 2 rows that the model was trained on." in record["notes"]
    assert record["qwk"] == measured(scorer, held_out, LEVELS)["qwk"]


def test_the_training_table_alone_is_a_mistake(scorer, train):
    with pytest.raises(SeamlineError, match="60 rows that the model was trained on"):
        measured(scorer, train, LEVELS)


def test_a_second_rater_who_rated_nothing(scorer, held_out):
    record = measured(scorer, held_out, LEVELS, raters=(LEVELS, [""] * 60))
    assert record["qwk"] > 0.7
    assert record["human_qwk"] is record["prmse"] is None
    assert "both raters" in record["reasons"]["prmse"]


def second_rater():
    return np.clip(LEVELS + np.random.default_rng(0).choice([-1, 0, 0, 1], 60), 0, 3)


@pytest.mark.parametrize(
    ("combine", "reason"),
    [(np.add, "sum"), (lambda a, b: 10 * a + 3 * b, "different scales")],
)
def test_a_label_on_another_scale_than_the_raters(train, held_out, combine, reason):
    first, second = np.array(LEVELS), second_rater()
    label = combine(first, second)
    record = measured(Scorer("length").fit(train, label), held_out, label, raters=(first, second))
    assert record["human_qwk"] == pytest.approx(qwk(first, second))
    for name in "prmse", "degradation_qwk", "disattenuated_r":
        assert record[name] is None
        assert reason in record["reasons"][name]


@pytest.mark.parametrize("combine", [np.maximum, lambda a, b: (a + b) / 2])
def test_a_label_that_pools_the_raters_is_not_used_as_one_of_them(train, held_out, combine):
    first, second = np.array(LEVELS), second_rater()
    label = combine(first, second)
    pooled = Scorer("length").fit(train, label)
    record = measured(pooled, held_out, label, raters=(first, second))
    values = [x.number for x in pooled.assess(held_out)]
    expected = qwk(first, np.clip(np.round(values), 0, 3)) - qwk(first, second)
    assert record["degradation_qwk"] == pytest.approx(expected)
    assert record["prmse"] > 0.5


def test_parts_are_averaged_and_never_pooled(essays):
    prompts = ["1"] * 40 + ["2"] * 40
    labels = np.tile([0, 1, 2, 3], 20) + np.repeat([0, 50], 40)
    scorer = Scorer("length").fit(essays([1] * 80, seed=3, noise=9), labels, per=prompts)
    texts = essays([1] * 80, seed=4, noise=9)
    record = measured(scorer, texts, labels, per=prompts, by={"side": ["a", "b"] * 40}, probes=5)
    assert qwk(labels, scorer.predict(texts, per=prompts)) > 0.97
    assert [part["scale"] for part in record["parts"]] == ["0:3:1", "50:53:1"]
    assert record["qwk"] == pytest.approx(np.mean([part["qwk"] for part in record["parts"]]))
    assert abs(record["qwk"]) < 0.4


def test_parts_match_in_any_spelling_and_an_unknown_one_is_left_out(train, held_out):
    scorer = Scorer("length").fit(train, LEVELS, per=["Bees"] * 30 + [2] * 30)
    record = measured(scorer, held_out, LEVELS, per=["BEES "] * 28 + ["2.0"] * 28 + ["3"] * 4)
    assert [(part["name"], part["n"]) for part in record["parts"]] == [("2", 28), ("BEES", 28)]
    assert record["left_out"] == {"no_model": 4}


def test_a_large_subgroup_is_flagged_and_one_of_six_is_only_listed(scorer, essays):
    levels = np.array([0, 1, 2] * 24)
    school = np.array(["north"] * 33 + ["South"] * 32 + ["south "] + ["tiny"] * 6)
    texts = essays((levels + 3 * (school != "north") + 9 * (school == "tiny")).tolist(), seed=5)
    record = measured(scorer, texts, levels, by={"school": school})
    [breakdown] = record["subgroups"]
    found = {x["name"]: (x["n"], x["flagged"]) for x in breakdown["subgroups"]}
    assert found == {"north": (33, True), "South": (33, True), "tiny": (6, False)}
    assert breakdown["subgroups"][2]["difference"] > 0.5
    assert not any("tiny" in flag["message"] for flag in record["flags"])
    assert breakdown["fairness"]["conditional_difference"]["p"] < 0.001


def test_a_group_column_that_groups_nothing(scorer, held_out):
    record = measured(scorer, held_out, LEVELS, groups=range(60))
    assert any("groups nothing" in note for note in record["notes"])


def test_copies_in_a_group_do_not_narrow_the_interval(scorer, held_out):
    def width(**groups):
        return np.ptp(measured(scorer, held_out * 9, LEVELS * 9, **groups)["intervals"]["r"])

    assert width(groups=list(range(60)) * 9) > 2 * width()


def test_the_probes_catch_a_scorer_that_counts_words(scorer, held_out):
    record = measured(scorer, held_out, LEVELS, probes=12)
    probes = {probe["name"]: probe for probe in record["probes"]}
    assert (probes["shuffled"]["n"], probes["shuffled"]["stayed"]) == (12, 1)
    assert probes["doubled"]["rose"] > 0.8
    assert {flag["subject"] for flag in record["flags"] if flag["area"] == "gaming"} == set(probes)


def test_classes_without_an_order(train, held_out):
    kinds = [["note", "letter", "story", "essay"][level] for level in LEVELS]
    scorer = Scorer("length", scale="classes").fit(train, kinds)
    by = {"side": ["a", "b"] * 30}
    record = measured(scorer, held_out, kinds, raters=(kinds, kinds), by=by, probes=5)
    assert record["accuracy"] == np.mean(scorer.predict(held_out) == kinds)
    assert (record["qwk"], record["probes"], record["human_kappa"]) == (None, [], 1)
    assert "no order" in record["reasons"]["qwk"]
    assert record["subgroups"][0]["measure"] == "accuracy"


def test_pairs(train, held_out):
    follows, contexts = [int(level > 1) for level in LEVELS], ["It was May."] * 60
    scorer = Scorer("length").fit(list(zip(contexts, train, strict=True)), follows)
    record = measured(scorer, held_out, follows, contexts=contexts, probes=5)
    assert record["auc"] > 0.9
    assert record["qwk"] == pytest.approx(record["kappa"])
    assert not record["probes"]
    with pytest.raises(SeamlineError, match="--context"):
        measured(scorer, held_out, follows)


def test_a_continuous_scale_has_no_measures_of_exact_agreement(train, held_out):
    labels = LEVELS + np.random.default_rng(0).random(60)
    raters = labels, labels + np.random.default_rng(1).normal(0, 0.3, 60)
    record = measured(Scorer("length").fit(train, labels), held_out, labels, raters=raters)
    assert record["r"] > 0.8
    assert record["prmse"] > 0.5
    assert "accuracy" not in record
    assert record["parts"][0]["confusion"] is None


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("n", [1, 2, 5])
def test_labels_that_do_not_vary_give_nulls_with_reasons(scorer, held_out, n):
    same = [2] * n
    record = measured(scorer, held_out[:n], same, raters=(same, same), by={"x": same}, probes=5)
    assert record["r"] is None
    assert {name for name, value in record.items() if value is None} == set(record["reasons"])


def test_a_label_that_training_never_saw_is_kept_but_a_wild_one_is_refused(scorer, held_out):
    record = measured(scorer, held_out, [4, *LEVELS[1:]])
    assert record["parts"][0]["confusion"]["labels"] == [0, 1, 2, 3, 4]
    with pytest.raises(SeamlineError, match=r"99.*off the model's scale"):
        measured(scorer, held_out, [99, *LEVELS[1:]])


def test_a_by_column_of_ids_is_refused(scorer, held_out):
    with pytest.raises(SeamlineError, match="240 different values"):
        measured(scorer, held_out * 4, LEVELS * 4, by={"id": range(240)})


def test_named_levels_that_came_from_numeric_ratings(train, held_out):
    names = [["low", "low", "high", "very high"][level] for level in LEVELS]
    raters = LEVELS, second_rater()
    record = measured(Scorer("length").fit(train, names), held_out, names, raters=raters)
    assert record["human_qwk"] == pytest.approx(qwk(*raters))
    assert "different scales" in record["reasons"]["prmse"]
