import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference

from seamline.metrics import agreement
from seamline.metrics.true_score import true_score

HUMAN = [1, 2, 3, 4, 5, 3]
SECOND = [2, 2, 3, 5, 4, np.nan]
MACHINE = [1.5, 2.5, 2.5, 4, 4, 3.5]
PAIRED = [
    agreement.qwk,
    agreement.accuracy,
    agreement.kappa,
    agreement.macro_f1,
    agreement.pearson,
    agreement.spearman,
    agreement.smd,
    agreement.pooled_smd,
    agreement.mse,
    agreement.r2,
]
score_pairs = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=30)


def test_worked_example():
    assert agreement.qwk(HUMAN, MACHINE) == pytest.approx(0.866667, abs=1e-6)
    assert agreement.smd(HUMAN, MACHINE) == 0
    true = true_score(np.column_stack([HUMAN, SECOND]), MACHINE)
    found = true.error_variance, true.true_variance, true.mse, true.prmse
    assert found == pytest.approx((0.3, 1.53, 0.040909, 0.973262), abs=1e-6)


def test_a_step_that_nobody_used_still_counts():
    assert agreement.qwk([1, 2, 4, 4, 1, 2], [1, 4, 4, 2, 2, 2]) == pytest.approx(
        0.470588, abs=1e-6
    )


def test_adjacent_means_one_step_of_the_scale():
    assert agreement.adjacent([1, 1, 1, 1], [1, 1.5, 2, 0.5], step=0.5) == 0.75
    assert agreement.adjacent([0.7], [0.8], step=0.1) == 1


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    score_pairs.filter(
        lambda pairs: all(len(set(x)) > 1 for x in zip(*pairs, strict=True)) and pairs
    )
)
def test_measures_match_scikit_learn_and_scipy(pairs):
    h, m = np.array(pairs).T
    expected = {
        agreement.qwk: reference.cohen_kappa_score(h, m, weights="quadratic", labels=range(7)),
        agreement.kappa: reference.cohen_kappa_score(h, m),
        agreement.macro_f1: reference.f1_score(h, m, average="macro"),
        agreement.r2: reference.r2_score(h, m),
        agreement.pearson: stats.pearsonr(h, m).statistic,
        agreement.spearman: stats.spearmanr(h, m).statistic,
    }
    for measure, value in expected.items():
        assert measure(h, m) == pytest.approx(value, abs=1e-9)
    assert agreement.auc(h == h.max(), m) == pytest.approx(reference.roc_auc_score(h == h.max(), m))
    matrix = reference.confusion_matrix(h, m, labels=range(7))
    assert np.array_equal(agreement.confusion(h, m, range(7)), matrix)


@pytest.mark.filterwarnings("error")
@settings(max_examples=100, derandomize=True, deadline=None)
@given(score_pairs)
def test_a_measure_is_a_finite_number_or_none(pairs):
    h, m = np.array(pairs).reshape(-1, 2).T / 10
    for measure in PAIRED:
        value = measure(h, m)
        assert value is None or np.isfinite(value)


@pytest.mark.parametrize(
    ("measure", "human", "machine", "expected"),
    [
        (agreement.pearson, [1], [2], None),
        (agreement.pearson, [0.1, 0.1, 0.1], [1, 2, 3], None),
        (agreement.qwk, [2, 2], [2, 2], None),
        (agreement.qwk, [1, 2, 3], [2, 2, 2], 0),
        (agreement.kappa, ["a", "a"], ["a", "a"], None),
        (agreement.auc, [True, True], [0.1, 0.2], None),
    ],
)
def test_undefined_is_none(measure, human, machine, expected):
    assert measure(human, machine) == expected


def test_true_scores_need_double_ratings_and_true_variance():
    assert true_score([[1, np.nan], [2, np.nan], [np.nan, np.nan]], [1, 2, 3]) is None
    assert true_score([[1, 3], [3, 1], [2, 2]], [1, 2, 3]).prmse is None
