import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from seamline import Scorer
from seamline.cli.app import main
from seamline.formats.writers import write_rows
from seamline.models.pairs.pair import Pair

CONTEXT = "My aunt grows tomatoes. This summer her plants caught a fungus."
NEXT, STRAY = "She had to burn the sick plants.", "The ferry to Malta leaves at noon."
ITALIAN = [
    "La scuola alleva api. Le api vivono in due arnie sul tetto.|Ogni arnia dà molto miele.",
    "Marta ha perso il treno. È tornata a casa a piedi.|Marta è arrivata a casa molto tardi.",
    "Il ponte è chiuso da maggio. Ci sono delle crepe.|La riparazione del ponte durerà due anni.",
    "Il fiume è straripato. L'acqua ha coperto i campi.|I contadini hanno perso il raccolto.",
    "Saturno ha grandi anelli. Sono fatti di ghiaccio.|Alcune lune tengono in forma gli anelli.",
    "La squadra ha perso la gara. L'allenatore è cambiato.|Poi la squadra ha vinto tre partite.",
    "La biblioteca apre alle nove. Gli studenti fanno la fila.|Tutti vogliono un tavolo libero.",
    "Una volpe vive nel bosco. Esce al tramonto.|Di notte la volpe caccia i topi.",
]


@pytest.fixture(scope="module")
def scorer(pairs):
    return Scorer().fit(*pairs)


@pytest.fixture(scope="module")
def italian():
    true = [tuple(row.split("|")) for row in ITALIAN]
    false = [(context, true[index - 3][1]) for index, (context, _) in enumerate(true)]
    return Scorer().fit(true + false, ["sì"] * 8 + ["no"] * 8)


def test_it_tells_the_next_sentence_from_a_stray_one(scorer):
    assert scorer.predict([(CONTEXT, NEXT), (CONTEXT, STRAY)]).tolist() == [1, 0]


def test_italian_uses_the_multilingual_encoder(italian):
    context = "Mia zia coltiva pomodori. Quest'estate le piante si sono ammalate."
    texts = "Ha dovuto bruciare le piante malate.", "Il parlamento ha votato la legge sul debito."
    rows = [(context, text) for text in texts]
    assert italian.predict(rows).tolist() == ["sì", "no"]
    assert "bert-base-multilingual-cased" in italian.signature_


def test_a_result_depends_on_the_row_alone_and_not_on_its_layout(scorer, pairs):
    alone = scorer.assess_one((CONTEXT, NEXT))
    wrapped = CONTEXT.replace("grows ", "grows\r\n").replace(". ", ".\n"), f" {NEXT}\n"
    assert list(scorer.assess([pairs[0][0], (CONTEXT, NEXT), wrapped]))[1:] == [alone, alone]


@pytest.mark.parametrize("name", ["scorer", "italian"])
def test_a_long_context_keeps_its_end(name, request):
    model = request.getfixturevalue(name)
    end = "The cat sat on the warm mat all day. " * 40 + CONTEXT
    first, second = model.assess([(x * 200 + end, NEXT) for x in ("Rain fell. ", "Tax is due. ")])
    assert first == second
    assert first.flags == ()
    assert model.assess_one((end + " Copper conducts heat.", NEXT)).value != first.value


@pytest.mark.parametrize("name", ["scorer", "italian"])
def test_odd_rows_get_a_result_or_a_status(name, request):
    rows = [("", NEXT), (CONTEXT, " "), ("?!", "123"), (CONTEXT, f"{NEXT} " * 60)]
    results = list(request.getfixturevalue(name).assess(rows))
    assert [(x.status, x.flags) for x in results] == [
        ("ok", ("empty_context",)),
        ("empty", ()),
        ("ok", ()),
        ("ok", ("partly_read",)),
    ]
    assert all(0 <= x.value <= 1 for x in results if x.status == "ok")


@pytest.mark.parametrize("name", ["scorer", "italian"])
def test_a_saved_model_gives_the_same_results(name, request, tmp_path):
    model, rows = request.getfixturevalue(name), [(CONTEXT, NEXT), ("", STRAY)]
    model.save(tmp_path)
    assert list(Scorer.load(tmp_path).assess(rows)) == list(model.assess(rows))


def test_scoring_needs_no_extra_and_no_shipped_weights(scorer, tmp_path):
    scorer.save(tmp_path)
    script = f"""
import pathlib, sys, seamline.seams.reader
seamline.seams.reader.WEIGHTS = pathlib.Path("upgraded")
print(seamline.Scorer.load(sys.argv[1]).assess_one({(CONTEXT, NEXT)!r}).value)
assert not {{"torch", "spacy", "umap", "lightgbm"}} & set(sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script, tmp_path])
    assert float(printed) == scorer.assess_one((CONTEXT, NEXT)).value


def test_it_learns_ratings_and_several_classes(scorer, pairs):
    rows, labels = pairs
    probes = [(CONTEXT, NEXT), (CONTEXT, STRAY)]
    ratings = [1 + 3 * label + index // 2 % 2 for index, label in enumerate(labels)]
    high, low = Scorer().fit(rows, ratings).predict(probes)
    assert high > low
    echoes = [(context, context.partition(". ")[2]) for context, _ in rows[::2]]
    names = [["stray", "next"][label] for label in labels] + ["echo"] * len(echoes)
    classes = Scorer(scale="classes").fit(rows + echoes, names)
    probes.append((CONTEXT, CONTEXT.partition(". ")[2]))
    assert classes.predict(probes).tolist() == ["next", "stray", "echo"]


def test_an_encoder_without_a_next_sentence_head_serves_too(pairs):
    # With no pretrained judgement, so few rows teach only a plain difference.
    strays = pairs[0][1::2]
    echoes = [(context, context.partition(". ")[2]) for context, _ in strays]
    other = Scorer(encoder="all-MiniLM-L6-v2").fit(echoes + strays, [1] * 12 + [0] * 12)
    probes = [(CONTEXT, CONTEXT.partition(". ")[2]), (CONTEXT, STRAY)]
    assert other.predict(probes).tolist() == [1, 0]


def test_the_commands_train_and_score_pairs(pairs, tmp_path, capsys):
    table, model = str(tmp_path / "pairs.csv"), str(tmp_path / "model")
    rows = [{"before": c, "after": t, "follows": y} for (c, t), y in zip(*pairs, strict=True)]
    write_rows(tmp_path / "pairs.csv", rows)
    columns = ["--context", "before", "--text", "after"]
    options = ["--label", "follows", "--group", "before", "-o", model]
    assert main(["train", table, *columns, *options]) == 0
    capsys.readouterr()
    assert main(["score", model, table, *columns, "--json"]) == 0
    predictions = [json.loads(x)["prediction"] for x in capsys.readouterr().out.splitlines()]
    assert np.mean(np.equal(predictions, pairs[1])) > 0.9


def test_the_seams_model_learns_ratings_of_passages(pairs, tmp_path):
    rows, labels = pairs
    Scorer("seams").fit([" ".join(x) for x in rows], [1.5 + 3 * x for x in labels]).save(tmp_path)
    good, bad, single = Scorer.load(tmp_path).assess(
        [f"{CONTEXT} {NEXT}", f"{CONTEXT} {STRAY}", NEXT]
    )
    assert (good.prediction, bad.prediction) == (4.5, 1.5)
    assert single.status == "ok"
    assert "no_seams" in single.flags


def test_the_default_scorer_reads_the_seams_of_short_passages(pairs, tmp_path):
    sound = [" ".join(x) for x, label in zip(*pairs, strict=True) if label]
    backwards = [". ".join(reversed(x.rstrip(".").split(". "))) + "." for x in sound]
    texts, labels = sound + backwards, [5] * len(sound) + [1] * len(sound)
    scorer = Scorer().fit(texts, labels)
    scorer.save(tmp_path)
    loaded, new = Scorer.load(tmp_path), [f"{CONTEXT} {NEXT}", f"{NEXT} {CONTEXT}"]
    good, bad = loaded.assess(new)
    assert good.number > bad.number + 1
    assert [good, bad] == list(scorer.assess(new))
    assert "albert" in loaded.signature_
    assert list(tmp_path.rglob("reader.safetensors"))  # an upgrade cannot move its predictions
    assert "albert" not in Scorer(params={"passage": 0}).fit(texts, labels).signature_


@seed(0)
@settings(max_examples=60, deadline=None)
@given(st.text(st.sampled_from(list("aB .!?\n1è")), max_size=40))
def test_splitting_a_pair_loses_nothing(text):
    pair = Pair.of(text, text, "it")
    assert "".join(pair.text.split()) == "".join(pair.joined.split()) == "".join(text.split())
