import numpy as np
import pytest
from scipy import stats

from seamline.metrics.agreement import pearson
from seamline.metrics.intervals import bootstrap, proportion_interval, resamples
from seamline.metrics.linear import adjusted_means, group_effect
from seamline.metrics.significance import one_sample_p, two_sample_p


def test_the_bootstrap_matches_the_normal_interval_of_a_mean():
    values = np.random.default_rng(0).normal(size=400)
    expected = stats.norm.interval(0.95, values.mean(), stats.sem(values))
    assert bootstrap(np.mean, values) == pytest.approx(expected, abs=0.015)
    assert bootstrap(np.mean, values) == bootstrap(np.mean, values)


def test_no_interval_where_the_measure_is_often_undefined():
    assert bootstrap(pearson, [1, 1, 2], [1, 2, 3]) is None


def test_rows_of_a_group_are_drawn_together():
    for rows in resamples(6, count=20, groups=list("aabbcc")):
        times = np.bincount(rows, minlength=6)
        assert np.array_equal(times[::2], times[1::2])


@pytest.mark.parametrize("count", [0, 7, 20])
def test_wilsons_interval(count):
    expected = stats.binomtest(count, 20).proportion_ci(method="wilson")
    assert proportion_interval(count, 20) == pytest.approx(tuple(expected), abs=1e-6)


def test_t_tests_match_scipy():
    a, b = [0.74, 0.75, 0.73, 0.76], [0.70, 0.74, 0.69]
    assert one_sample_p(a, 0.72) == pytest.approx(stats.ttest_1samp(a, 0.72).pvalue)
    assert two_sample_p(a, b) == pytest.approx(stats.ttest_ind(a, b, equal_var=False).pvalue)
    assert two_sample_p(a, [0.7, 0.7]) == pytest.approx(one_sample_p(a, 0.7))


def test_t_tests_need_runs_that_vary():
    assert one_sample_p([0.7], 0) is one_sample_p([0.7, 0.7], 0) is None
    assert two_sample_p([0.7, 0.7], [0.6, 0.6]) is None


def test_a_groups_effect_is_the_analysis_of_variance():
    values, groups = np.random.default_rng(1).normal(size=30), np.arange(30) % 3
    expected = stats.f_oneway(*(values[groups == x] for x in range(3))).pvalue
    assert group_effect(values, groups).p == pytest.approx(expected)
    assert group_effect(values, np.zeros(30)) is None
    assert group_effect(values, groups, given=groups) is None


def test_adjusting_removes_what_length_explains_and_keeps_the_rest():
    rng = np.random.default_rng(2)
    group = np.repeat([0, 1], 200)
    length = rng.normal(10 + 3 * group, 3)[:, None]
    values = 2 * length[:, 0] + rng.normal(size=400)
    means, effect = adjusted_means(values, group, length)
    assert np.diff(means) == pytest.approx(0, abs=0.3)
    assert effect.p > 0.05
    means, effect = adjusted_means(values + group, group, length)
    assert np.diff(means) == pytest.approx(1, abs=0.3)
    assert effect.p < 1e-6


def test_no_adjustment_where_the_group_fixes_the_length():
    group = np.repeat([0, 1, 2], 4)
    assert adjusted_means(np.arange(12), group, group[:, None]) is None
