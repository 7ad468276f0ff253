import json

import pytest

from seamline.cli.app import main


def run(capsys, *words):
    status = main(list(map(str, words)))
    return status, *capsys.readouterr()


def test_train_then_score(capsys, example_table, tmp_path):
    status, out, _ = run(capsys, "train", example_table, "--label", "Score", "-o", tmp_path / "m")
    assert status == 0
    assert [line.split()[0] for line in out.splitlines() if "1:5:1" in line] == [
        "default",
        "length",
    ]
    table = tmp_path / "new.csv"
    table.write_text("id,essay\n007,The lot should be a garden.\n008,\n")
    status, out, _ = run(capsys, "score", tmp_path / "m", table, "--json")
    first, second = map(json.loads, out.splitlines())
    assert (status, first["id"], type(first["prediction"]), second["status"]) == (
        0,
        "007",
        int,
        "empty",
    )
    assert first["signature"].endswith("int8")


def test_decimal_commas_blank_labels_and_prompts(capsys, tmp_path):
    rows = [
        f"{prompt};{'Bees fly far. ' * 2 ** (n % 3)}Essay {n}.;{labels[n % 3]}"
        for prompt, labels in (("a", ["1", "1,5", "2"]), ("b", ["0", "1", "2"]))
        for n in range(12)
    ]
    table = tmp_path / "essays.csv"
    table.write_text("\n".join(["prompt;essay;mark", *rows, "a;Not rated yet.;"]))
    options = ["--label", "mark", "--per", "prompt", "--model", "length", "--json"]
    status, out, err = run(capsys, "train", table, *options, "-o", tmp_path / "m")
    assert status == 0
    assert [part["scale"] for part in json.loads(out)["parts"]] == ["1:2:0.5", "0:2:1"]
    assert "Left out 1 row with a blank label" in err
    records = run(capsys, "score", tmp_path / "m", table, "--json")[1].splitlines()
    assert [json.loads(records[n])["prediction"] for n in (1, 12)] == [1.5, 0]


def test_an_italian_table_is_trained_on_scored_and_evaluated(capsys, tmp_path):
    essays = {
        "Insufficiente": "la {0} e brutta non mi piace perche si",
        "buono": "La {0} dovrebbe aprire più tardi. Così gli studenti dormirebbero di più.",
        "ottimo ": "La {0} dovrebbe aprire più tardi. Infatti, chi dorme a sufficienza impara "
        "meglio. Per questo motivo il nuovo orario gioverebbe a tutta la città.",
    }
    places = ["scuola", "biblioteca", "palestra", "mensa", "piscina", "segreteria", "stazione"]
    for name, chosen in ("train.csv", places[:5]), ("test.csv", places[5:]):
        rows = [f"{x.format(place)};{mark}" for place in chosen for mark, x in essays.items()]
        (tmp_path / name).write_text("\n".join(["tema;giudizio", *rows]), encoding="cp1252")
    model, test, label = tmp_path / "m", tmp_path / "test.csv", ["--label", "giudizio", "--json"]
    trained = json.loads(run(capsys, "train", tmp_path / "train.csv", *label, "-o", model)[1])
    assert trained["parts"][0]["scale"] == "Insufficiente < buono < ottimo"
    assert "bert-base-multilingual-cased" in trained["signature"]
    records = list(map(json.loads, run(capsys, "score", model, test, "--json")[1].splitlines()))
    assert [x["prediction"] for x in records] == ["Insufficiente", "buono", "ottimo"] * 2
    assert not any("other_language" in x["flags"] for x in records)
    evaluation = json.loads(run(capsys, "evaluate", model, test, *label, "--probes", 1)[1])
    assert (evaluation["n"], evaluation["qwk"]) == (6, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--label", "scroe"], "score"),
        (["--label", "id"], "not known"),
        (["--label", "essay", "--text", "essay"], "column of texts"),
        (["--label", "score", "--text", "essay", "--context", "essay"], "column of texts"),
        (["--label", "score", "--param", "ngrams"], "KEY=VALUE"),
        (["--label", "score", "--scale", "1:3:1"], "outside the scale"),
        (["--label", "score", "--per", "id"], "Only 1 row"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_nothing(
    capsys, example_table, tmp_path, options, message
):
    status, out, err = run(capsys, "train", example_table, *options, "-o", tmp_path / "m")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err
    assert not list(tmp_path.iterdir())


def test_another_folder_is_refused_before_training(capsys, example_table, tmp_path, monkeypatch):
    monkeypatch.delattr("seamline.models.scorer.Scorer.fit")
    (tmp_path / "thesis.txt").write_text("Mine")
    status, _, err = run(capsys, "train", example_table, "--label", "score", "-o", tmp_path)
    assert status == 2
    assert "not a Seamline model" in err


def test_the_torch_device_trains_and_scores_like_onnx(capsys, example_table, tmp_path):
    options = ["--label", "score", "--encoder", "all-MiniLM-L6-v2", "--device", "torch"]
    assert run(capsys, "train", example_table, *options, "-o", tmp_path / "m")[0] == 0
    essay = tmp_path / "essay.txt"
    essay.write_text("The lot should be a garden. People can grow food there. It is nice.")
    in_torch, in_onnx = (
        json.loads(run(capsys, "score", tmp_path / "m", essay, "--json", "--device", device)[1])
        for device in ("torch", "cpu")
    )
    assert in_torch["signature"].endswith("torch-cpu")
    assert in_torch["value"] == pytest.approx(in_onnx["value"], abs=0.1)
