"""Values that RSMTool 12.0.0 gave for these scores, through `benchmarks/rsmtool_peer.py`."""

import numpy as np
import pytest

from seamline.evaluation.measures import Scored, Scores
from seamline.evaluation.raters import read_raters
from seamline.evaluation.subgroups import break_down
from seamline.models.prediction import Prediction
from seamline.models.scale import Scale

HUMAN = [0, 1, 1, 2, 2, 2, 3, 3, 4, 4, 1, 2, 3, 0, 2, 3, 4, 2]
SECOND = [1, 1, 2, 2, None, 1, 3, 4, 4, 3, None, 2, 2, 0, 3, None, 4, 2]
MACHINE = [
    0.7,
    1.2,
    2.1,
    1.6,
    2.8,
    2.2,
    2.4,
    3.3,
    4.9,
    3.1,
    0.4,
    1.3,
    3.6,
    -0.8,
    2.1,
    2.7,
    3.4,
    2.9,
]
SCHOOL = "aaaaaabbbbbbcccccc"
MEASURES = {
    "qwk_continuous": 0.872176,
    "r": 0.872773,
    "smd": 0.035597,
    "qwk": 0.803922,
    "kappa": 0.282869,
    "accuracy": 0.444444,
    "adjacent": 1.0,
    "smd_rounded": 0.0,
    "mse": 0.378867,
    "r2": 0.742657,
    "smd_pooled": 0.035492,
    "human_qwk_continuous": 0.845815,
    "human_r": 0.849546,
    "human_smd": 0.052394,
    "human_qwk": 0.845815,
    "human_kappa": 0.396552,
    "human_accuracy": 0.533333,
    "human_adjacent": 1.0,
    "degradation_qwk_continuous": 0.026361,
    "degradation_r": 0.023226,
    "degradation_smd": -0.016796,
    "degradation_qwk": -0.041893,
    "degradation_kappa": -0.113683,
    "degradation_accuracy": -0.088889,
    "degradation_adjacent": 0.0,
    "prmse": 0.829461,
    "true_score_mse": 0.219673,
    "error_variance": 0.233333,
    "true_variance": 1.288109,
    "disattenuated_r": 0.946907,
}
DSM = [0.31358, -0.303971, -0.009609]
FAIRNESS = {
    "overall_accuracy": [-0.105983, 0.832588],
    "overall_difference": [0.161457, 0.104414],
    "conditional_difference": [0.087913, 0.261501],
}


@pytest.fixture
def scored():
    scale, human = Scale.infer(HUMAN), np.array(HUMAN, dtype=float)
    machine = Scores.of(Prediction.from_output(x, scale) for x in MACHINE)
    raters = read_raters((HUMAN, SECOND), human, scale)
    return Scored(scale, human, machine, machine, np.ones(18), raters, raters_asked=True)


def test_agreement_degradation_and_true_scores(scored):
    values = scored.values(np.arange(18))
    assert {name: values[name] for name in MEASURES} == pytest.approx(MEASURES, abs=1e-6)


def test_subgroups_and_fairness(scored):
    breakdown = break_down("school", SCHOOL, [scored], np.arange(18), seed=0, count=0)
    assert [x.difference for x in breakdown.subgroups] == pytest.approx(DSM, abs=1e-6)
    for name, effect in breakdown.fairness.items():
        assert [effect.adjusted_r2, effect.p] == pytest.approx(FAIRNESS[name], abs=1e-6)
