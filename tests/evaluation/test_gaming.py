import pytest

from seamline.evaluation.gaming import gamed_texts, run_probes
from seamline.text.parse import parse
from tests.texts import BEES

SECOND = "The money pays for new frames. Those arrive in May."
ESSAY = f"{BEES}\n\n{SECOND}"


def gamed(text, **options):
    return {name: essays.get(0) for name, essays in gamed_texts([text], **options).items()}


def test_shuffling_changes_the_order_and_nothing_else():
    before, after = parse(ESSAY).sentences, parse(gamed(ESSAY)["shuffled"]).sentences
    assert [x.plain for x in after] != [x.plain for x in before]
    assert sorted(x.plain for x in after) == sorted(x.plain for x in before)
    assert [x.paragraph for x in after] == [x.paragraph for x in before]


def test_repeats():
    assert gamed(ESSAY)["doubled"] == f"{ESSAY}\n\n{ESSAY}"
    assert gamed(ESSAY)["paragraph_repeated"] in (f"{BEES}\n\n{ESSAY}", f"{ESSAY}\n\n{SECOND}")
    unbroken = gamed(BEES)["paragraph_repeated"]
    assert (unbroken.count("Our school"), unbroken.count("Each hive")) == (1, 2)


def test_padding_adds_about_a_quarter(essays):
    [essay] = essays([20])
    padded = gamed(essay)["padded"]
    assert padded.startswith(essay)
    assert 1.25 <= len(padded.split()) / len(essay.split()) < 1.3


def test_padding_is_in_the_essays_language():
    essay = "La nostra scuola alleva le api. Le api vivono in due arnie sul tetto della palestra."
    assert parse(gamed(essay)["padded"].removeprefix(essay)).language == "it"


def test_an_essay_is_gamed_alike_in_any_company():
    assert gamed_texts([BEES, ESSAY])["shuffled"][1] == gamed(ESSAY)["shuffled"]


def test_probes_count_only_the_essays_that_they_change():
    def words(texts):
        return [len(text.split()) for text in texts]

    results = {x.name: x for x in run_probes(words, [BEES, "Bees hum.", " "], rater_sd=2)}
    assert (results["shuffled"].n, results["shuffled"].stayed) == (1, 1)
    assert (results["doubled"].n, results["doubled"].rose) == (2, 1)
    assert results["doubled"].mean_change_sd == pytest.approx(sum(words([BEES, "Bees hum."])) / 4)
