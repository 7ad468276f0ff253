"""`check` on the texts that break comparable tools."""

import json
import textwrap
import unicodedata

import pytest

import seamline
from seamline import SeamlineError, check
from seamline.text.parse import MAX_CHARACTERS
from tests.texts import BEES, BRIDGE, UNRELATED

STORY = " ".join(BRIDGE)
TAXES = "Tax forms are due in April. They can be filed online. Late filers pay a fine."


def flags(text, **options):
    return {seam.sentence: seam.flag for seam in check(text, **options).flagged}


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("", "empty"),
        (" \n\u00a0", "empty"),
        ("Bees make honey.", "too_short"),
        ("```\nx = 1\ny = 2\n```", "not_prose"),
        ("12 34 56\n78 90 12", "not_prose"),
        ("Наша школа держит пчёл. Пчёлы живут в двух ульях на крыше.", "unsupported_language"),
        ("a" * (MAX_CHARACTERS + 1), "too_long"),
    ],
    ids=lambda value: value[:12],
)
def test_no_score_comes_with_a_reason(text, status):
    record = json.loads(json.dumps(check(text).to_dict(), allow_nan=False))
    assert (record["status"], record["score"]) == (status, None)
    assert record["reason"]


def test_the_record_has_the_documented_shape():
    record = check(BEES, id="bees").to_dict()
    assert json.loads(json.dumps(record, allow_nan=False)) == record
    assert (record["id"], record["language"], record["coverage"]) == ("bees", "en", 1)
    assert record["band"] == "flows well"
    assert BEES[record["sentences"][0]["start"] : record["sentences"][0]["end"]] == BEES[:22]
    assert [seam["sentence"] for seam in record["seams"]] == [1, 2, 3]
    assert all(0 <= seam["strength"] <= 1 and not seam["flag"] for seam in record["seams"])
    assert record["signature"].endswith("|seams:en-2|encoder:albert-base-v2@8e2f239|int8")


def test_two_sentences_get_a_score():
    assert check("Bees make honey. They store it in combs.").score > 50


@pytest.mark.parametrize(
    "text",
    [
        textwrap.fill(BEES, 40),
        textwrap.fill(BEES, 40).replace("\n", "\r\n"),
        unicodedata.normalize("NFD", BEES),
        BEES.replace(" ", "\u00a0"),
        f"Sam Reed\n4 May 2026\n\nOur Bees\n\n{BEES}",
        f"Dear Sir,\n\n{BEES}\n\nYours faithfully,\nSam Reed",
        f"# Bees\n\n{BEES}\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n```\nx = 1\n```\n",
    ],
)
def test_layout_and_framing_do_not_move_the_score(text):
    assert check(text).score == check(BEES).score


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize(
    "padding",
    [
        " Saturn has rings. Copper conducts heat.",
        "\n\n" + "\n".join(f"- {x}" for x in UNRELATED),
        "".join(f"\n\n## Part {number}\n\n{x}" for number, x in enumerate(UNRELATED)),
        f" {BEES}" * 3,
    ],
    ids=["strays", "bullets", "headings", "repeats"],
)
def test_padding_lowers_the_score(padding, fast):
    assert check(BEES + padding, fast=fast).score < check(BEES, fast=fast).score - 3


def test_a_repeated_stretch_gets_one_flag():
    [seam] = check(" ".join([BEES] * 4)).flagged
    assert (seam.flag, seam.about) == ("repetition", (4, 15))


def test_parallel_sentences_are_not_repetition():
    text = (
        "Prices vary. In 2019 a jar cost 4 pounds. In 2020 a jar cost 5 pounds. They keep rising."
    )
    assert "repetition" not in flags(text).values()


@pytest.mark.parametrize(
    "text",
    [
        STORY,
        f"# Bees\n\n{BEES}\n\n# Taxes\n\n{TAXES}",
        "Our skool keeps bees. The bees liv in two hivs on the roof. "
        "Each hive givs ten jars of huney. We sell the jars at the sprng fair.",
        'Mara found her brother in the shed.\n\n"Where is the key?" she asked.\n\n'
        '"It rained all night."\n\n"That is no answer."\n\n"Ask the dog, then," he said.',
    ],
    ids=["prose", "heading", "misspelt", "dialogue"],
)
def test_sound_text_gets_no_flag(text):
    assert flags(text) == {}


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize("position", [0, 4, 9, 10])
def test_a_stray_sentence_is_flagged_once_where_it_stands(position, fast):
    sentences = [*BRIDGE[:position], "Camels store fat in their humps.", *BRIDGE[position:]]
    [seam] = check(" ".join(sentences), fast=fast).flagged
    assert (seam.flag, seam.about) == ("off_topic", (position, position))
    assert "Camels" in seam.message


def test_a_stray_paragraph_is_flagged():
    text = "\n\n".join([" ".join(BRIDGE[:4]), BEES, " ".join(BRIDGE[4:])])
    assert flags(text) == {4: "off_topic"}


def test_the_end_of_a_long_text_is_read():
    days = [
        f"On day {day}, the crew poured {day * 7} tonnes of concrete into the new bridge."
        for day in range(1, 46)
    ]
    sentences = [*BRIDGE[:6], *days, *BRIDGE[6:-1], "Tax forms are due in April.", BRIDGE[-1]]
    assert flags(" ".join(sentences))[len(sentences) - 2] == "off_topic"


def test_order_counts_except_in_fast_mode_which_says_so():
    shuffled = " ".join(BRIDGE[index] for index in (7, 2, 9, 4, 0, 8, 3, 6, 1, 5))
    assert check(shuffled).score < check(STORY).score - 25
    fast = check(shuffled, fast=True)
    assert "out_of_order" not in {seam.flag for seam in fast.seams}
    assert "cannot see order" in fast.notes[0]


def test_a_result_depends_on_its_text_alone(monkeypatch):
    alone = check(BEES)
    assert list(seamline.check_many([STORY * 4, BEES, ""]))[1] == alone
    remembering = seamline.Checker(remember=True)
    remembering.check(f"{BEES} {STORY}")
    assert remembering.check(BEES) == remembering.check(BEES) == alone
    monkeypatch.setenv("SEAMLINE_THREADS", "1")
    assert check(BEES) == alone


def test_given_sentences_are_kept():
    assert check(sentences=BRIDGE).seams == check(STORY).seams
    assert len(check(sentences=[BEES, "We keep the rest"]).sentences) == 2


def test_a_list_or_a_string_in_the_wrong_place_points_to_the_right_call():
    with pytest.raises(SeamlineError, match="check_many"):
        check([BEES, BEES])
    with pytest.raises(SeamlineError, match=r"check\(text\)"):
        seamline.check_many(BEES)


def test_follows_prefers_the_true_next_sentence():
    context = " ".join(BRIDGE[:3])
    assert seamline.follows(context, BRIDGE[3]) > 0.5 > seamline.follows(context, UNRELATED[0])
    assert seamline.follows("", BRIDGE[3]) is seamline.follows(context, " ") is None


def test_follows_keeps_the_end_of_a_long_context():
    short = " ".join(BRIDGE[:9])
    assert seamline.follows(f"{BEES} " * 50 + short, BRIDGE[9]) == seamline.follows(
        short, BRIDGE[9]
    )


def test_a_run_on_lowers_the_score_and_is_named():
    clauses = [sentence.rstrip(".") for sentence in BRIDGE]
    run_on = check(" and ".join(clauses) + ".")
    assert run_on.score < check(STORY).score - 20
    assert [note for note in run_on.notes if " ".join(clauses[0].split()[:3]) in note]
    assert not check(STORY).notes
    long = check(f"{' and '.join(clauses[:4])}. {BRIDGE[4]}")
    assert [x.runs_on for x in long.document.sentences] == [False, True, False]
    assert not long.notes  # one long sentence is no run-on
    assert not check(sentences=clauses).notes  # the boundaries were given
