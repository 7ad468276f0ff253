"""The paper's commands, on made-up corpora in the real layouts."""

import pytest

from seamline.errors import SeamlineError
from seamline.formats.corpora import read_rows

PAPER = ["--preset", "paper", "--encoder", "all-MiniLM-L6-v2"]
ARTICLE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE nitf SYSTEM "nitf-3-3.dtd">
<nitf><head><title>Title</title></head><body>
<body.head><hedline><hl1>Headline</hl1></hedline></body.head>
<body.content><block class="lead_paragraph"><p>The lead.</p></block>
<block class="full_text"><p>Salt &amp; <org>pepper</org>
  came first.</p><p>{}</p></block></body.content></body></nitf>"""


@pytest.fixture
def toefl(tmp_path, essays):
    root, folds = tmp_path / "ETS_Corpus", tmp_path / "folds"
    responses = root / "data/text/responses/original"
    responses.mkdir(parents=True)
    folds.mkdir()
    index = ["Filename,Prompt,Language,Score Level"]
    for number, text in enumerate(essays([x % 3 for x in range(40)], noise=1)):
        (responses / f"{100 + number}.txt").write_text(text)
        index.append(
            f"{100 + number}.txt,P{1 + number // 20},ITA,{('low', 'medium', 'high')[number % 3]}"
        )
    (root / "data/text/index.csv").write_text("\n".join(index))
    for fold in range(5):
        for role, places in {"test": [0], "valid": [1], "train": [2, 3, 4]}.items():
            lines = [f"{100 + x},{1 + x // 20}" for x in range(40) if (x - fold) % 5 in places]
            (folds / f"ids_{role}_fold_{fold}.csv").write_text(
                "\n".join(["essay_id,prompt", *lines])
            )
    return root, folds


@pytest.fixture
def nyt(tmp_path, essays):
    root, lists = tmp_path / "nyt_corpus", tmp_path / "lists"
    day = root / "data/2003/09/03"
    day.mkdir(parents=True)
    lists.mkdir()
    for level, quality in enumerate(["typical", "verygood"]):
        numbers = range(1000 * (level + 1), 1000 * (level + 1) + 10)
        for number, text in zip(numbers, essays([level] * 10, seed=level), strict=True):
            (day / f"{number}.xml").write_text(ARTICLE.format(text))
        for role, chosen in {"trn": numbers[:6], "dev": numbers[6:8], "tst": numbers[8:]}.items():
            names = "".join(f"2003_09_03_{number}.xml\n" for number in chosen)
            (lists / f"{quality}_{role}.list").write_text(names)
    return root, lists


def test_toefl_accuracy_by_prompt_on_the_published_folds(seamline, toefl, tmp_path):
    root, folds = toefl
    words = ["compare", root, "--label", "Score Level", "--per", "Prompt", "--folds", folds, *PAPER]
    words += ["--model", "averaged", "--model", "length", "--measure", "accuracy"]
    record = seamline.record(*words, "--param", "epochs=1", "-o", tmp_path / "rows.jsonl")
    assert (record["n"], record["folds"]) == (40, 5)
    for model in record["models"]:
        assert [(part["name"], part["n"]) for part in model["parts"]] == [("P1", 20), ("P2", 20)]
        assert list(model["parts"][0]["levels"]) == ["low", "medium", "high"]
    assert record["models"][1]["test"]["accuracy"]["mean"] > 0.8
    assert '"id": "107", "per": "P1", "model": "length", "seed": 0, "fold": 2,' in (
        (tmp_path / "rows.jsonl").read_text()
    )


def test_toefl_trees_and_centres(seamline, toefl):
    record = seamline.record("describe", toefl[0], "--by", "Score Level", "--by", "Prompt", *PAPER)
    levels, prompts = record["by"]
    assert [group["name"] for group in levels["groups"]] == ["low", "medium", "high"]
    assert [len(group["centres"]["top"]) for group in prompts["groups"]] == [10, 10]
    assert record["settings"]["unit"] == "piece"


def test_nyt_articles_are_the_full_text_block(nyt):
    table = read_rows([nyt[0]], columns=["Quality"], lists=nyt[1])
    assert table.column("Quality") == ["typical"] * 10 + ["very good"] * 10
    assert all(text.startswith("Salt & pepper came first.\n\n") for text in table.texts)


def test_nyt_accuracy_on_the_published_split(seamline, nyt):
    words = ["compare", nyt[0], "--label", "quality", "--folds", nyt[1], *PAPER]
    settings = ["--param", "epochs=1", "--param", "batch=128", "--param", "learning_rate=0.001"]
    record = seamline.record(*words, "--model", "centering", "--model", "length", *settings)
    assert (record["n"], record["folds"], record["measure"]) == (20, 1, "accuracy")
    assert record["models"][1]["test"]["accuracy"]["mean"] >= 0.75


def test_the_longest_nyt_article_is_read_whole(seamline, nyt, essays):
    [long] = essays([750], noise=0)
    (nyt[0] / "data/2003/09/03/1000.xml").write_text(ARTICLE.format(long))
    words = ["describe", nyt[0], "--folds", nyt[1], "--by", "article", "--only", "1000", *PAPER]
    [article] = seamline.record(*words)["by"][0]["groups"]
    assert article["most_tokens"] > 18_728
    assert article["sentences"]["mean"] == long.count(".") + 1


def test_an_incomplete_corpus_says_what_it_lacks(toefl, nyt, tmp_path):
    (toefl[0] / "data/text/responses/original/105.txt").unlink()
    with pytest.raises(SeamlineError, match=r"1 of the 40 listed files.*105\.txt"):
        read_rows([toefl[0]])
    with pytest.raises(SeamlineError, match="--folds"):
        read_rows([nyt[0]])
    with pytest.raises(SeamlineError, match="'article', 'quality'"):
        read_rows([nyt[0]], columns=["score"], lists=nyt[1])
    (nyt[0] / "data/2003/09/03/1001.xml").write_text("<nitf><body>")
    with pytest.raises(SeamlineError, match=r"1001\.xml is damaged"):
        read_rows([nyt[0]], lists=nyt[1])
    with pytest.raises(SeamlineError, match="neither TOEFL11"):
        read_rows([tmp_path])
