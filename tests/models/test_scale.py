import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seamline import SeamlineError
from seamline.models.scale import Scale


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["1", "1.5", "2", "2.5"], "1:2.5:0.5"),
        (["1", "1,5", " 2 ", "2,5"], "1:2.5:0.5"),
        ([0, 1, 2], "0:2:1"),
        ([1, 2, 4, 4], "1:4:1"),
        (["1", "", "NA", None, float("nan"), "2", "3"], "1:3:1"),
        (["−1", "0", "+1"], "-1:1:1"),
        (["70%", "80 %", "85%"], "70:85:5"),
        (np.array([0.1, 0.2, 0.4], np.float32), "0.1:0.4:0.1"),
        ([1, 2.33, 2.67, 4], "1:4"),
        (["high", "low", "medium"], "low < medium < high"),
        (["Good", "good ", "Good", "POOR", "excellent"], "POOR < Good < excellent"),
        (["B1", "A2", "C1"], "A2 < B1 < C1"),
        (["gut", "Sehr gut", "mangelhaft"], "mangelhaft < gut < Sehr gut"),
        (["pass", "fail"], "fail < pass"),
        ([True, False], "False < True"),
        (["fiction", "essay"], "essay, fiction"),
    ],
)
def test_the_scale_is_read_from_the_labels(labels, expected):
    assert str(Scale.infer(labels)) == expected


def test_a_level_with_a_comma_is_quoted():
    names = ("weak", "fair, with slips", "fine")
    assert Scale.infer(names, levels='weak, "fair, with slips",fine').names == names


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["A", "B", "C"], {}, "order .* not known.*--levels"),
        (["medium", "average", "high"], {}, "not known"),
        (["3", "3.0", "3,0"], {}, "Every label is 3"),
        (["", "NA"], {}, "Every label is blank"),
        (["1", "2", "3+"], {}, r"'3\+' is not a number"),
        ([1, 2, 3, 4, 99], {}, "99 lies far from the others"),
        ([-9, 1, 2], {}, "-9 lies far"),
        (["950", "1,200", "800"], {}, "decimal or thousands"),
        ([f"name {n}" for n in range(60)], {}, "60 different values"),
        (["A", "B", "D"], {"levels": ["C", "B", "A"]}, "'D' is not one of C < B < A"),
        (["A", "B"], {"levels": ["A", "a "]}, "different names"),
        ([1, 6], {"scale": "1:5:1"}, "6 is outside"),
        ([1, 2], {"scale": "5:1:1"}, "not a scale"),
        ([1, 2], {"scale": "1:5:0"}, "not a scale"),
        ([1, 2], {"scale": "1:5:3"}, "not a scale"),
        ([1, 2], {"scale": "1:5:1e-9"}, "not a scale"),
        ([1, 2], {"scale": "1:5:1", "levels": [1, 2]}, "not both"),
    ],
)
def test_unclear_labels_are_refused(labels, options, message):
    with pytest.raises(SeamlineError, match=message):
        Scale.infer(labels, **options)


def test_stated_levels_set_the_order_whatever_the_case():
    scale = Scale.infer(["a", "B ", "c"], levels=["C", "B", "A"])
    assert scale.numbers(["a", " b", "C"]).tolist() == [2, 1, 0]
    assert scale.label(1.6) == "A"


def test_labels_come_back_as_json_numbers():
    assert repr(Scale.infer(["0", "1", "2"]).label(0.2)) == "0"
    assert repr(Scale.infer(["1", "1,5", "2"]).label(1.4)) == "1.5"
    assert repr(Scale.infer(["7", "3", "12"], scale="classes").label(2)) == "12"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.integers(-5, 5),
    st.sampled_from([0.1, 0.25, 0.5, 1, 5]),
    st.integers(1, 30),
    st.floats(-200, 200),
)
def test_every_number_rounds_to_the_nearest_point(low, step, steps, number):
    labels = [round(low + step * n, 6) for n in range(steps + 1)]
    scale = Scale.infer(labels)
    assert [scale.label(scale.number(label)) for label in labels] == labels
    assert scale.indices(labels).tolist() == list(range(steps + 1))
    nearest = np.abs(np.array(labels) - number).min()
    assert abs(scale.label(number) - number) == pytest.approx(nearest, abs=1e-6)
