import json

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import KFold, cross_val_score

from seamline import Scorer, SeamlineError
from seamline.models.length import Length
from seamline.models.plan import Entry, make_plans
from seamline.models.protocol import Row
from seamline.models.scale import Scale
from seamline.text.parse import MAX_CHARACTERS


def text_of(words):
    return " ".join(f"The bee{n} flew." for n in range(words // 3))


GRADES = [n % 3 for n in range(30)]
TEXTS = [f"Essay {n}. {text_of(12 * 2**grade)}" for n, grade in enumerate(GRADES)]


@pytest.mark.parametrize(
    "names", [(0, 1, 2), (1, 1.5, 2), ("low", "medium", "high"), (10, 20, 30)], ids=str
)
def test_predictions_are_on_the_raters_scale(names):
    labels = [names[grade] for grade in GRADES]
    scorer = Scorer("length").fit(TEXTS, labels)
    assert scorer.predict(TEXTS).tolist() == labels
    assert scorer.score(TEXTS, labels) == pytest.approx(1)


def test_two_classes_give_the_upper_ones_probability():
    scorer = Scorer("length").fit(TEXTS, ["pass" if grade else "fail" for grade in GRADES])
    short, long = scorer.assess([TEXTS[0], TEXTS[2]])
    assert (short.prediction, long.prediction) == ("fail", "pass")
    assert 0 < short.value < 0.5 < long.value < 1
    assert scorer.classes_.tolist() == ["fail", "pass"]
    assert scorer.predict_proba([TEXTS[2]])[0, 1] == pytest.approx(long.value, abs=1e-4)


def test_it_works_inside_scikit_learn():
    scorer = Scorer("length", seed=3)
    assert clone(scorer).get_params() == scorer.get_params()
    assert cross_val_score(scorer, np.array(TEXTS), GRADES, cv=KFold(2)).tolist() == [1, 1]
    with pytest.raises(NotFittedError):
        scorer.predict(TEXTS)
    assert scorer.fit(TEXTS, np.array(GRADES)[:, None]).classes_.tolist() == [0, 1, 2]


def test_a_scorer_of_two_classes_takes_scikit_learns_ranking_measures():
    labels = ["pass" if grade > np.mean(GRADES) else "fail" for grade in GRADES]
    areas = cross_val_score(Scorer("length"), TEXTS, labels, cv=KFold(2), scoring="roc_auc")
    assert areas.tolist() == [1, 1]


def test_every_text_gets_a_prediction_or_a_status():
    scorer = Scorer("length").fit(TEXTS, GRADES)
    rows = ["Bees.", "", "  ", None, "NA", "12 + 7", "\ud83d bees", "a" * (MAX_CHARACTERS + 1)]
    records = [x.to_dict() for x in scorer.assess(rows, ids=map(str, range(8)))]
    statuses = ["ok", "empty", "empty", "empty", "ok", "ok", "ok", "too_long"]
    assert [record["status"] for record in records] == statuses
    assert [record["prediction"] is None for record in records] == [x != "ok" for x in statuses]
    assert records[0]["flags"] == ["too_short"]
    assert json.loads(json.dumps(records, allow_nan=False))[7]["id"] == "7"


def test_blank_labels_and_empty_texts_are_left_out_and_counted():
    scorer = Scorer("length").fit([*TEXTS, "One.", "Two.", " "], [*GRADES, "", None, 1])
    assert scorer.notes_ == [
        "Left out 2 rows with a blank label.",
        "Left out 1 row whose text is empty.",
    ]
    assert scorer.parts_[None].rows == 30
    assert scorer.trained_on([TEXTS[0].upper().replace(" ", "\n"), "One."]).tolist() == [
        True,
        False,
    ]


def test_each_prompt_has_its_own_model_and_scale():
    labels = [*GRADES, *(10 + 20 * grade for grade in GRADES)]
    scorer = Scorer("length").fit(TEXTS * 2, labels, per=["1"] * 30 + ["B "] * 30)
    assert [str(part.scale) for part in scorer.parts_.values()] == ["0:2:1", "10:50:20"]
    results = list(scorer.assess([TEXTS[2]] * 3, per=[1.0, "b", "C"]))
    assert [x.prediction for x in results] == [2, 50, None]
    assert results[2].status == "no_model"
    # Pooled, the two ranges would hide that these labels are the wrong way round.
    reversed_labels = [*(2 - grade for grade in GRADES), *(50 - 20 * grade for grade in GRADES)]
    assert scorer.score(TEXTS * 2, reversed_labels, per=[1] * 30 + ["B"] * 30) == pytest.approx(-1)
    with pytest.raises(SeamlineError, match="--per"):
        scorer.predict(TEXTS)
    with pytest.raises(SeamlineError, match="more rows than values in per"):
        scorer.predict(TEXTS, per=["1"])


def plan_for(texts, labels, groups, seed=0):
    entries = [
        Entry(Row(t), y, None, g, False) for t, y, g in zip(texts, labels, groups, strict=True)
    ]
    plans, notes = make_plans(entries, Scale.infer, seed)
    return plans[None], notes


def test_a_group_is_held_out_whole():
    plan, notes = plan_for(TEXTS, GRADES, [n // 3 for n in range(30)])
    assert len(plan.validation) == 6
    assert not {x.group for x in plan.train} & {x.group for x in plan.validation}
    assert not notes


@pytest.mark.parametrize("groups", [[None] * 60, range(60)])
def test_copies_of_a_text_stay_on_one_side(groups):
    texts = [*TEXTS, *TEXTS[:10], *(f"{text} Again." for text in TEXTS[10:])]
    plan, _ = plan_for(texts, GRADES * 2, groups)
    assert not {texts[x.index] for x in plan.train} & {texts[x.index] for x in plan.validation}


def test_letter_case_does_not_part_a_group():
    groups = [f"{'School' if n % 2 else 'school '} {n // 6}" for n in range(30)]
    assert len(plan_for(TEXTS, GRADES, groups)[0].validation) == 6


def test_a_large_group_is_not_held_out():
    plan, _ = plan_for(TEXTS, GRADES, ["small"] * 6 + ["large"] * 24)
    assert [x.index for x in plan.validation] == list(range(6))


def test_pairs_that_share_a_context_ask_for_a_group():
    rows = [(f"Context {n // 2}.", text) for n, text in enumerate(TEXTS)]
    assert "30 rows share a context" in Scorer("length").fit(rows, GRADES).notes_[0]
    assert not Scorer("length").fit(rows, GRADES, groups=[x for x, _ in rows]).notes_


def test_prompts_that_only_a_final_zero_tells_apart_are_not_merged():
    with pytest.raises(SeamlineError, match=r"1\.1 and 1\.10 are the same number"):
        Scorer("length").fit(TEXTS, GRADES, per=["1.1", "1.10"] * 15)


def test_a_group_column_of_different_values_is_called_out():
    assert "groups nothing" in plan_for(TEXTS, GRADES, range(30))[1][0]


def test_the_seed_chooses_the_held_out_rows():
    held = [plan_for(TEXTS, GRADES, [None] * 30, seed)[0].validation for seed in (0, 0, 1)]
    assert held[0] == held[1] != held[2]


def test_the_only_row_of_a_label_is_never_held_out():
    for seed in range(5):
        plan, _ = plan_for(TEXTS[:12], [0] * 11 + [1], [None] * 12, seed)
        assert {x.target for x in plan.train} == {0, 1}


def test_given_validation_rows_are_not_trained_on():
    scorer = Scorer("length").fit(TEXTS[:21], GRADES[:21], validation=(TEXTS[21:], GRADES[21:]))
    assert (scorer.parts_[None].rows, scorer.parts_[None].validation.n) == (21, 9)


def test_readings_are_not_read_again(monkeypatch):
    readings = Scorer("length").read(TEXTS)
    monkeypatch.delattr(Length, "read")
    scorer = Scorer("length", seed=4).fit(readings, GRADES)
    assert scorer.predict(readings).tolist() == GRADES


@pytest.mark.parametrize(
    ("options", "rows", "labels", "message"),
    [
        ({}, TEXTS[:9], GRADES[:9], "Only 9 rows"),
        ({}, TEXTS, [3] * 30, "Every label is 3"),
        ({}, TEXTS, [""] * 30, "no rows to train on.*blank label"),
        ({}, TEXTS, GRADES[1:], "more rows than values in labels"),
        ({}, TEXTS, ["ABC"[grade] for grade in GRADES], "--levels"),
        ({}, TEXTS[0], GRADES, "not one text"),
        ({}, GRADES, GRADES, "must be a text"),
        ({}, [TEXTS[0]] * 30, GRADES, "one group"),
        ({}, [("Before.", "After."), *TEXTS[1:]], GRADES, "some are pairs"),
        ({"model": "centring"}, TEXTS, GRADES, "no model 'centring'.*centering"),
        ({"model": "galletti"}, TEXTS, GRADES, "--context"),
        ({"preset": "book"}, TEXTS, GRADES, "no preset"),
        ({"params": {"epoch": 3}}, TEXTS, GRADES, "no parameter 'epoch'.*ngrams"),
        ({"params": {"disorder": -1}}, TEXTS, GRADES, "0 or more"),
        ({"params": {"ngrams": "many"}}, TEXTS, GRADES, "whole number"),
        ({"params": {"layers": "top"}}, TEXTS, GRADES, "takes numbers"),
        ({"device": "tpu"}, TEXTS, GRADES, "unknown device"),
        ({"seed": -1}, TEXTS, GRADES, "seed"),
    ],
)
def test_mistakes_stop_training_before_any_encoding(monkeypatch, options, rows, labels, message):
    monkeypatch.delattr("seamline.models.reading.read")
    with pytest.raises(SeamlineError, match=message):
        Scorer(**options).fit(rows, labels)
