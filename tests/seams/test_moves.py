from importlib.resources import files
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import seamline
from seamline.records import Move
from seamline.seams.moves import Trial, apply_move
from seamline.text import damage
from seamline.text.parse import parse
from tests.texts import BEES, BRIDGE

ESSAY = (files("seamline") / "examples" / "essay.txt").read_text(encoding="utf-8")
LAYOUTS = [
    ESSAY,
    ESSAY.replace("\n", "\r\n"),
    "# Bees 🐝\n\n- Our school keeps bees.\n- They live on the roof.\n\nWe sell honey. It is good.",
]


@settings(max_examples=80, derandomize=True, deadline=None)
@given(st.sampled_from(LAYOUTS), st.data())
def test_a_move_changes_the_order_and_nothing_else(text, data):
    document = parse(text)
    plains = [sentence.plain for sentence in document.sentences]
    source, target = data.draw(st.permutations(range(len(plains))))[:2]
    for to, expected in [
        (target, damage.move(plains, source, target)),
        (None, plains[:source] + plains[source + 1 :]),
    ]:
        moved = parse(apply_move(document, Move(source, to, 0, "")))
        assert [sentence.plain for sentence in moved.sentences] == expected


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(3, 30), st.data())
def test_a_trials_excerpts_hold_every_new_seam(count, data):
    source = data.draw(st.integers(0, count - 1))
    gaps = [None, *(gap for gap in range(count + 1) if gap not in (source, source + 1))]
    trial = Trial(source, data.draw(st.sampled_from(gaps)))
    read = {x[at : at + 2] for _, x in trial.excerpts(count) for at in range(len(x) - 1)}
    order = [x for x in damage.insert(range(count), ["it"], trial.gap or 0) if x != source]
    order = [source if x == "it" else x for x in order[trial.gap is None :]]
    assert set(pairwise(order)) - set(pairwise(range(count))) <= read <= set(pairwise(order))


@pytest.mark.parametrize(("source", "target"), [(3, 8), (7, 1)])
def test_the_top_move_mends_a_moved_sentence(source, target):
    analysis = seamline.check(" ".join(damage.move(BRIDGE, source, target)), moves=True)
    assert apply_move(analysis.document, analysis.moves[0]) == " ".join(BRIDGE)


def test_a_stray_sentence_belongs_nowhere():
    analysis = seamline.check(ESSAY, moves=True)
    [move] = analysis.moves
    assert move.to is None
    assert "Octopuses" in move.message
    assert not seamline.check(apply_move(analysis.document, move)).flagged


def test_a_stray_is_not_offered_the_place_of_a_misplaced_sentence():
    example = (files("seamline") / "server" / "static" / "example.txt").read_text(encoding="utf-8")
    moves = seamline.check(example, moves=True).moves
    assert [move.to for move in moves if "Octopuses" in move.message] == [None]


def test_moves_come_only_on_request_and_leave_good_text_alone():
    assert "moves" not in seamline.check(BEES).to_dict()
    assert seamline.check(" ".join(BRIDGE), moves=True).to_dict()["moves"] == []
