import pickle

import pytest

from seamline.analysis import check
from seamline.errors import SeamlineError
from seamline.models.scorer import Scorer
from tests.texts import BEES

REPEATED = " ".join([BEES] * 4)


def test_datasets_map_keeps_its_types_through_a_batch_without_scores():
    datasets = pytest.importorskip("datasets")
    from seamline.integrations.batches import check_batch

    given = datasets.Dataset.from_dict({"text": [None, "", BEES]})
    found = given.map(check_batch, batched=True, batch_size=2, fn_kwargs={"fast": True})
    assert list(found["seamline_score"]) == [None, None, check(BEES, fast=True).score]
    assert list(found["seamline_status"]) == ["empty", "empty", "ok"]


def test_score_batch_gives_the_scorers_predictions(tmp_path):
    pytest.importorskip("pyarrow")
    from seamline.integrations.batches import score_batch

    scorer = Scorer("length").fit([BEES, BEES * 2, BEES * 3] * 7, [1, 2, 3] * 7)
    scorer.save(tmp_path / "model")
    found = score_batch({"essay": [BEES * 3, ""]}, model=tmp_path / "model", text="essay")
    assert found["seamline_prediction"].to_pylist() == [scorer.predict([BEES * 3])[0], None]
    with pytest.raises(SeamlineError, match="columns are essay"):
        score_batch({"essay": [BEES]}, model=tmp_path / "model")


@pytest.mark.parametrize(
    ("options", "kept"), [({}, ["good", "short"]), ({"drop": ["too_short"]}, ["good", "blank"])]
)
def test_the_datatrove_filter_follows_its_rule(options, kept):
    data = pytest.importorskip("datatrove.data")
    from seamline.integrations.datatrove import CoherenceFilter

    texts = {"good": BEES, "repeated": REPEATED, "short": "Bees make honey.", "blank": " "}
    score = check(BEES, fast=True).score
    step = pickle.loads(pickle.dumps(CoherenceFilter(score, fast=True, **options)))
    passed = list(step.run(data.Document(text, id) for id, text in texts.items()))
    assert [document.id for document in passed] == kept
    assert passed[0].metadata == {"seamline_score": score, "seamline_status": "ok"}
    assert step.stats["dropped_low_coherence"].total == 1
