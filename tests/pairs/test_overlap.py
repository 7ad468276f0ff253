import pytest

from seamline import Scorer, SeamlineError

NEAR, FAR = ("Red fox ran. Blue fox hid.", "Red fox hid."), ("Red fox ran.", "Tax is due now.")


@pytest.mark.parametrize(
    ("distance", "expected"), [("jaccard", [0.5, 1.0]), ("hamming", [2.0, 7.0])]
)
def test_the_distance_is_the_mean_over_the_context_s_sentences(distance, expected):
    readings = Scorer("overlap", params={"distance": distance}).read([NEAR, FAR])
    assert [reading.features[1] for reading in readings] == expected


@pytest.mark.parametrize("names", [("0", "1"), ("random", "next")])
def test_the_nearer_half_follows_whatever_the_labels_are_called(names, tmp_path):
    rows = [(context, f"{text} {index}") for index in range(10) for context, text in (FAR, NEAR)]
    Scorer("overlap").fit(rows, names * 10).save(tmp_path)
    assert list(map(str, Scorer.load(tmp_path).predict([FAR, NEAR]))) == list(names)


def test_it_refuses_what_it_cannot_do(pairs):
    with pytest.raises(SeamlineError, match="two classes"):
        Scorer("overlap").fit(pairs[0], [1, 2, 3] * 8)
    with pytest.raises(SeamlineError, match="jaccard or hamming"):
        Scorer("overlap", params={"distance": "cosine"}).fit(*pairs)
