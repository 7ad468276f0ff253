from itertools import permutations
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seamline import Scorer
from seamline.models.default import order, ridge
from seamline.models.default.topic import find_appended, find_unrelated
from seamline.models.repetition import find_repetition
from seamline.text import damage
from seamline.text.parse import parse

STRONG = (
    "The empty lot should become a swimming pool. Our town lies beside a river, yet half of its "
    "children cannot swim. Lessons would protect those children, but the nearest pool is an hour "
    "away. A pool beside the station would put lessons within everyone's reach. Although it would "
    "be costly to heat, entrance fees could cover much of that cost. For these reasons, the "
    "council should build it."
)
WEAK = "pool is good i like swim the lot it have nothing and my frend he dont swim so ya"
UNRELATED = "Saturn has rings of ice. Copper conducts heat well. The violin has four strings."


def value(scorer, text):
    return scorer.assess_one(text).number


def test_it_learns_what_length_cannot(default_scorer):
    part = default_scorer.parts_[None]
    assert part.validation.qwk > 0.8 > part.baseline_validation.qwk
    assert "seams" not in part.model.setup.encoders  # these texts are too long to count as passages
    assert value(default_scorer, STRONG) > 3.5 > 2.5 > value(default_scorer, WEAK)


@pytest.mark.parametrize(
    ("gamed", "flag"),
    [
        (f"{STRONG}\n\n{STRONG}", "repeated"),
        (f"{STRONG} {STRONG.replace('should', 'must')}", "repeated"),
        (f"{STRONG} {UNRELATED}", "unrelated_passage"),
        (f"{UNRELATED}\n\n{STRONG}", "unrelated_passage"),
    ],
    ids=["twice", "twice with edits", "padded", "padded first"],
)
def test_padding_lowers_the_score_and_is_flagged(default_scorer, gamed, flag):
    result = default_scorer.assess_one(gamed)
    assert result.number < value(default_scorer, STRONG)
    assert flag in result.flags


@pytest.mark.parametrize("seed", range(5))
def test_an_ending_with_its_own_topic_is_found_though_each_sentence_passes(seed):
    rng = np.random.default_rng(seed)
    style, topic, other = np.eye(384)[:3]

    def essay(topics):
        vectors = style + 1.3 * np.array(topics) + rng.normal(0, 0.07, (len(topics), 384))
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.full(len(topics), 15)

    spliced = essay([topic] * 16 + [other] * 4)
    assert not find_unrelated(*spliced, threshold=0.28, digression=0.14).any()
    assert find_appended(*spliced, threshold=0.6).tolist() == [False] * 16 + [True] * 4
    assert not find_appended(*spliced, threshold=0).any()
    assert not find_appended(*essay([topic] * 20), threshold=0.6).any()


def test_a_digression_that_returns_to_the_topic_is_kept_but_padding_is_not():
    def essay(*cosines):
        """Sentences that each share so much with one topic, and nothing else with each other."""
        shares = np.array(cosines, np.float32)
        vectors = np.column_stack([shares, np.diag(np.sqrt(1 - shares**2))])
        words = np.full(len(shares), 20)
        return find_unrelated(vectors, words, threshold=0.28, digression=0.14).tolist()

    topic, anecdote, padding = [0.9] * 4, [0.18] * 5, [0.03] * 5
    assert not any(essay(*topic, *anecdote, *topic))
    assert essay(*topic, *padding, *topic) == [False] * 4 + [True] * 5 + [False] * 4
    assert essay(*topic, *anecdote) == [False] * 4 + [True] * 5


def test_a_text_without_full_stops_gains_nothing_from_a_copy(default_scorer):
    text = f"{WEAK} the town is boring in summer"
    assert value(default_scorer, f"{text} {text}") <= value(default_scorer, text)


def test_shuffling_lowers_the_score(default_scorer):
    sentences = [sentence.plain for sentence in parse(STRONG).sentences]
    shuffled = [" ".join(damage.shuffle(sentences, Random(seed))) for seed in range(5)]
    assert np.mean([x.number for x in default_scorer.assess(shuffled)]) < value(
        default_scorer, STRONG
    )


def test_copies_cannot_pay_even_where_raters_rewarded_them(essays):
    texts = essays[0][:20]
    rewarded = [f"{text} {text}" if n % 2 else text for n, text in enumerate(texts)]
    scorer = Scorer().fit(rewarded, [n % 2 * 2 + n % 3 // 2 for n in range(20)])
    assert value(scorer, f"{STRONG} {STRONG}") <= value(scorer, STRONG)


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        ("Garden.", "too_short"),
        ("Volcanoes form where plates meet. Magma rises and erupts as lava and ash.", "off_prompt"),
        (
            "Il terreno vuoto dovrebbe diventare un giardino, perché non ne abbiamo.",
            "other_language",
        ),
        ("1 2 3 4 5 6 7 8 9 10 11 12 13 14", "not_prose"),
    ],
)
def test_odd_essays_get_a_prediction_and_a_flag(default_scorer, text, flag):
    result = default_scorer.assess_one(text)
    assert flag in result.flags
    assert result.prediction in range(1, 6)


def test_a_result_depends_on_its_text_alone(default_scorer, vectors_folder):
    alone = default_scorer.assess_one(STRONG)
    assert not alone.flags
    retyped = STRONG.replace("'", "’").replace(" would ", "\u00a0would  ") + "\r\n"
    assert list(default_scorer.assess([WEAK, retyped]))[1] == alone
    entries = set(vectors_folder.glob("*/*"))
    default_scorer.read([STRONG])
    assert len(set(vectors_folder.glob("*/*")) - entries) == 2  # scoring had kept neither
    assert default_scorer.assess_one(default_scorer.read([STRONG])[0]) == alone


def test_classes_without_an_order(essays):
    kinds = {"garden": "green", "library": "books", "market": "food"}
    rows = [(x, kind) for x in essays[0] for word, kind in kinds.items() if word in x.lower()[:70]]
    scorer = Scorer(scale="classes").fit(*zip(*rows, strict=True))
    assert scorer.predict(["We need a library with books on the lot."]).tolist() == ["books"]


def test_other_languages_get_multilingual_encoders():
    things = ["einen Garten", "eine Bibliothek", "einen Markt", "ein Schwimmbad", "einen Park"]
    texts = [
        text
        for thing in things
        for text in (
            f"Die Stadt sollte {thing} bauen, weil es an Treffpunkten fehlt. Das hilft allen.",
            f"ich wil {thing} weil is gut und so und die stadt hat nix",
        )
    ]
    scorer = Scorer(encoder="paraphrase-multilingual-MiniLM-L12-v2", params={"layers": "12"})
    scorer.fit(texts, ["pass", "fail"] * 5)
    assert scorer.language_ == "de"
    assert "all-MiniLM" not in scorer.signature_
    unseen = [text.replace("einen Garten", "ein Kino") for text in texts[:2]]
    assert scorer.predict(unseen).tolist() == ["pass", "fail"]


def test_leave_one_out_predictions_match_refitting():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(30, 8))
    targets = rows[:, :1] + rng.normal(size=(30, 1))
    kernel = rows @ rows.T
    duals, left_out = ridge.solve(kernel.astype(np.float32), targets)
    kernel += kernel.diagonal().mean() - kernel.mean()
    penalty = np.median((targets - kernel @ duals) / duals)
    refitted = kernel[0, 1:] @ np.linalg.solve(kernel[1:, 1:] + penalty * np.eye(29), targets[1:])
    assert left_out[0] == pytest.approx(refitted, abs=1e-3)


def test_a_table_larger_than_a_shard_is_learnt_whole(essays, monkeypatch):
    monkeypatch.setattr(ridge, "_LARGEST_SHARD", 20)
    assert Scorer().fit(*essays).parts_[None].validation.qwk > 0.7


def test_order_evidence_is_a_z_score_over_shuffles():
    rng = np.random.default_rng(0)
    vectors, direction = rng.normal(size=(6, 5)), rng.normal(size=5).astype(np.float32)
    orders = [vectors[list(x)] for x in permutations(range(6))]
    for scores in map(order.continuity, orders), (order.progression(x, direction) for x in orders):
        found = np.array(list(scores))
        assert (found.mean(), found.std()) == pytest.approx((0, 1), abs=1e-3)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.sampled_from([x.plain for x in parse(STRONG).sentences]), min_size=1))
def test_a_second_copy_adds_no_fresh_sentence(sentences):
    once, twice = (find_repetition(parse(" ".join(sentences * n)).sentences) for n in (1, 2))
    assert [x.plain for x in twice.fresh] == [x.plain for x in once.fresh]
    assert twice.share >= 0.5
