import json
from dataclasses import replace

import pytest
from lxml import html

from seamline.evaluation.dataset import Dataset
from seamline.evaluation.evaluate import evaluate
from seamline.models.scorer import Scorer
from seamline.reports.evaluation import evaluation_report
from seamline.reports.evaluation_layout import to_html

LEVELS = [0, 1, 2] * 22
MARKUP = "<script>[red]\x1b[2J\"'"


@pytest.fixture
def model(seamline, table, essays, tmp_path):
    path = table("train.csv", text=essays(LEVELS, seed=1), score=LEVELS)
    seamline.output(
        "train", path, "--label", "score", "--model", "length", "-o", tmp_path / "model"
    )
    return tmp_path / "model"


@pytest.fixture
def held_out(table, essays):
    texts, school = essays(LEVELS, seed=2, noise=4), [MARKUP, "north"] * 33
    return table("test.csv", text=texts, score=LEVELS, again=[1, *LEVELS[1:]], school=school)


def test_every_format_gives_the_same_figures_and_keeps_names_as_text(
    seamline, model, held_out, tmp_path
):
    words = ["evaluate", model, held_out, "--label", "score", "--raters", "score", "again"]
    words += [
        "--by",
        "school",
        "--probes",
        "5",
        "-o",
        tmp_path / "r.html",
        "-o",
        tmp_path / "r.json",
    ]
    printed = seamline.output(*words)
    record = json.loads((tmp_path / "r.json").read_text())
    page = html.parse(tmp_path / "r.html").getroot()
    for shown in printed, page.text_content():
        for name in "qwk", "qwk_continuous", "human_qwk", "prmse", "length_r_machine":
            assert f"{record[name]:.3f}" in shown
        assert "<script>[red]" in shown
    assert "\x1b" not in printed
    assert not page.xpath("//script | //*[@src] | //*[@href][not(starts-with(@href, 'data:'))]")
    titles = page.xpath("//figure/svg/@aria-label")
    assert len(titles) == 7
    assert "Confusion matrix" in titles


def test_json_is_one_object_and_the_report_names_what_it_did_not_examine(
    seamline, model, held_out, tmp_path
):
    words = ["evaluate", model, held_out, "--label", "score", "--probes", "0"]
    assert seamline.record(*words, "-o", tmp_path / "r.html")["n"] == 66
    page = html.parse(tmp_path / "r.html")
    assert page.xpath("//*[@class='unexamined']/dt/text()") == [
        "Second rater",
        "Fairness",
        "Gaming",
    ]


def test_mistakes(seamline, model, held_out, tmp_path):
    words = ["evaluate", model, held_out, "--label"]
    assert "'score'" in seamline.mistake(*words, "scroe")
    assert "twice" in seamline.mistake(*words, "score", "--raters", "again", "again")
    assert "--raters" in seamline.mistake(*words, "score", "--raters", "again", "school")
    assert "never overwritten" in seamline.mistake(*words, "score", "-o", model / "seamline.json")
    assert ".html" in seamline.mistake(*words, "score", "-o", tmp_path / "report.pdf")
    assert "model" in seamline.mistake("evaluate", tmp_path, held_out, "--label", "score")


def test_feature_gains_are_plotted_beside_the_confusion_matrix(essays):
    scorer = Scorer("length").fit(essays(LEVELS, seed=1), LEVELS)
    scorer.parts_[None] = replace(scorer.parts_[None], details={"gains": {"rare": 1, "useful": 3}})
    evaluation = evaluate(scorer, Dataset(essays(LEVELS, seed=2), LEVELS), probes=0, resamples=0)
    page = html.fromstring(to_html(evaluation_report(evaluation, {})))
    [gains] = page.xpath("//figure[figcaption='Confusion matrix']/following-sibling::figure[1]")
    assert gains.xpath(".//text/text()")[:2] == ["useful", "rare"]
    assert gains.xpath(".//rect/title/text()") == ["75.0%", "25.0%"]


def test_the_column_of_texts_defaults_to_the_one_trained_on(seamline, table, essays, tmp_path):
    def columns(seed):
        return {"text": essays([1] * 66, seed=seed), "draft": essays(LEVELS, seed=seed + 1)}

    words = ["--label", "score"]
    train = table("train.csv", **columns(1), score=LEVELS)
    seamline.output(
        "train", train, *words, "--text", "draft", "--model", "length", "-o", tmp_path / "m"
    )
    both = table("both.csv", **columns(3), score=LEVELS)
    renamed = table("renamed.csv", essay=columns(3)["draft"], score=LEVELS)
    for path in both, renamed:
        assert seamline.record("evaluate", tmp_path / "m", path, *words, "--probes", "0")["r"] > 0.8
    scored = (seamline.output("score", tmp_path / "m", x, "--json") for x in (both, renamed))
    values = [[json.loads(line)["value"] for line in out.splitlines()] for out in scored]
    assert values[0] == values[1]
