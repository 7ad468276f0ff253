from importlib.util import find_spec
from math import isnan

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone

from seamline import GallettiFeatures, Scorer, SeamlineError
from seamline.cli.app import main
from seamline.encoders.cache import Cache
from seamline.formats.writers import write_rows
from seamline.models.pairs import annotation, galletti
from seamline.models.pairs.features import NAMES
from seamline.models.pairs.projection import Projection

pytestmark = pytest.mark.usefixtures("galletti_extra")

ROW = "NASA opened a lab in Paris. The lab is small.", "Paris liked it, and London did too!"
ODD = [("", "Bees hum."), ("Zzyzx qwrt.", "???"), ("Red sky.", "Blue sea."), ("Bees hum.", "")]


@pytest.fixture(scope="module")
def features(pairs):
    return GallettiFeatures().fit(pairs[0])


@pytest.fixture(scope="module")
def many(pairs):
    """LightGBM wants 20 rows a leaf."""
    rows, labels = pairs
    openings = ["", "Listen. ", "Here is some news. ", "It is true. "]
    return [(x + context, text) for x in openings for context, text in rows], labels * 4


@pytest.fixture(scope="module")
def scorer(many):
    return Scorer("galletti").fit(*many)


def test_the_table_has_the_published_names_and_definitions(features):
    table = features.transform([ROW])
    assert list(table.columns) == list(features.get_feature_names_out()) == list(NAMES)
    assert len(set(NAMES)) == 23
    expected = {
        "upper_case_word_count_t_over_tp": 0,
        "word_density_t_over_tp": 5 / (5 + 4.5),
        "punctuation_count_t_over_tp": 2 / 4,
        "char_count_t_over_tp": 35 / 80,
        "word_count_t_over_tp": 7 / 17,
        "tense_tar_per": 1,
        "tense_iou": 1 / 2,
        "ent_tar_per": 1 / 2,
        "ent_iou": 1 / 3,
    }
    assert table.iloc[0][list(expected)].to_dict() == pytest.approx(expected)


def test_distances_vanish_for_a_repeated_sentence(features):
    sentence = "The bees live in two hives."
    same, last = features.transform(
        [(sentence, sentence), (f"Saturn has rings. {sentence}", sentence)]
    ).iloc
    assert same.filter(regex="wjac|cos|euc").tolist() == pytest.approx([0] * 10, abs=1e-5)
    assert last.emb_cos_last == last.emb_cos_min == pytest.approx(0, abs=1e-5)
    assert last.emb_cos_max == pytest.approx(2 * last.emb_cos_mean, abs=1e-5)
    assert 0 < last.tfidf_raw_cos < last.tfidf_raw_wjac < 1


def test_undefined_features_are_missing(features):
    no_context, unknown, no_verbs, no_text = features.transform(ODD).iloc
    assert isnan(no_context.emb_cos_last) and isnan(no_context.sbert_umap1_pro)
    assert no_context.word_count_t_over_tp == 1
    assert isnan(unknown.tfidf_raw_wjac) and isnan(unknown.tfidf_red_euc)
    assert isnan(no_verbs.tense_iou) and isnan(no_verbs.upper_case_word_count_t_over_tp)
    assert isnan(no_text.emb_cos_min) and isnan(no_text.ent_tar_per)


def test_a_row_s_features_depend_on_neither_its_batch_nor_the_run(features, pairs):
    together = clone(features).fit_transform(pairs[0])
    alone = np.vstack([features.transform([row]) for row in pairs[0]])
    np.testing.assert_array_equal(together, alone)


def test_a_data_frame_keeps_its_index(features):
    from pandas import DataFrame

    assert features.transform(DataFrame([ROW], index=["a"])).index.tolist() == ["a"]
    with pytest.raises(SeamlineError, match="pairs"):
        features.transform(["A text alone."])


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_a_new_point_lands_among_its_own_kind(form):
    noise = np.random.default_rng(0).random((62, 6), np.float32) / 5
    points = noise + np.eye(6, dtype=np.float32)[np.arange(62) % 2]
    fitted = Projection.fit(form(points[2:]), [2], seed=0)
    projection = Projection.restore(fitted.arrays("x"), "x")
    centres = np.array([fitted.coordinates[kind::2].mean(0) for kind in (0, 1)])
    placed = projection.place(form(points[:2]))
    assert np.linalg.norm(placed[:, None] - centres, axis=2).argmin(1).tolist() == [0, 1]


def test_preprocessing_lemmatises_and_keeps_only_long_stop_words():
    found = annotation.annotate("The bees *** flew to a hive, but it was full.", "en", Cache())
    assert found.lemmas == ("the", "bee", "fly", "hive", "but", "full")


@pytest.mark.skipif(not find_spec("it_core_news_md"), reason="it_core_news_md is not installed")
def test_italian_is_annotated():
    found = annotation.annotate("La sera Marta andava a Roma con le amiche.", "it", Cache())
    assert {"andare", "con"} <= set(found.lemmas)
    assert (found.tenses, found.entities) == ({"Imp"}, {"marta", "roma"})


def test_a_missing_spacy_model_gives_its_install_command(pairs, monkeypatch):
    monkeypatch.setitem(annotation.PIPELINES, "fr", "fr_absent_md")
    with pytest.raises(SeamlineError, match="python -m spacy download fr_absent_md"):
        Scorer("galletti", language="fr").fit(*pairs)


def test_it_learns_and_is_saved_without_pickle(scorer, pairs, tmp_path):
    assert scorer.score(*pairs) > 0.8
    scorer.save(tmp_path)
    suffixes = {path.suffix for path in tmp_path.rglob("[!.]*") if path.is_file()}
    assert suffixes == {".json", ".md", ".safetensors", ".txt"}
    results = list(Scorer.load(tmp_path).assess([ROW, *ODD]))
    assert results == list(scorer.assess([ROW, *ODD]))
    assert [x.status for x in results] == ["ok"] * 4 + ["empty"]


def test_the_report_has_the_confusion_matrix_and_the_gains(scorer, tmp_path):
    scorer.save(tmp_path / "model")
    texts = {"Paris liked the lab.": 1, "The lab has two rooms.": 1, "Bake it well.": 0, "Go.": 0}
    write_rows(tmp_path / "new.csv", [{"c": ROW[0], "t": t, "y": y} for t, y in texts.items()])
    paths = [str(tmp_path / name) for name in ("model", "new.csv", "report.html")]
    columns = ["--context", "c", "--text", "t", "--label", "y"]
    assert main(["evaluate", *paths[:2], *columns, "-o", paths[2]]) == 0
    report = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "confusion" in report.lower()
    assert all(name in report for name in NAMES)


def test_the_search_fits_features_inside_each_fold_and_keeps_groups_whole(many, monkeypatch):
    fitted_on, fit = [], galletti.FeatureSpace.fit

    def watch(rows, seed):
        fitted_on.append({row.pair.text for row in rows})
        return fit(rows, seed)

    monkeypatch.setattr(galletti.FeatureSpace, "fit", watch)
    searched = Scorer("galletti", preset="paper", params={"folds": 3})
    details = searched.fit(*many, groups=[text for _, text in many[0]]).parts_[None].details
    *folds, training, _ = fitted_on
    held_out = [training - fold for fold in folds]
    assert sorted(text for texts in held_out for text in texts) == sorted(training)
    assert all(details["settings"][name] in values for name, values in galletti.GRID.items())
    assert details["search_accuracy"] > 0.6


@pytest.mark.parametrize("params", [{"num_leaves": 1}, {"learning_rate": 0}, {"folds": 1}])
def test_impossible_settings_are_refused(params, pairs):
    with pytest.raises(SeamlineError, match=next(iter(params))):
        Scorer("galletti", params=params).fit(*pairs)
