"""The segment parser, graph and statistics, on vectors whose cosines are known."""

from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seamline.centering.graph import adjacency, edges, sentence_parents
from seamline.centering.segments import Segment, parse_segments
from seamline.centering.statistics import tree_statistics
from seamline.errors import SeamlineError


def letters(text):
    """Mutually orthogonal unit vectors; a dash is the zero vector."""
    return np.array([[letter == axis for axis in "ABCZ"] for letter in text], "f").reshape(-1, 4)


def angles(*degrees):
    turns = [
        (0, 0) if x is None else (np.cos(np.radians(x)), np.sin(np.radians(x))) for x in degrees
    ]
    return np.array(turns, np.float32)


def parsed(backward, preferred, compare="stack", cut="after"):
    return parse_segments(backward, preferred, 0.945, compare=compare, cut=cut)


def spans(segments):
    return [astuple(segment)[:3] for segment in segments]


RETURN = angles(None, 90, 90, 0, 15, -15, -15), angles(*[180] * 7)


@pytest.mark.parametrize(
    ("centres", "segments", "links"),
    [
        (
            (letters("-AAAAA"), letters("ZZZAAZ")),
            [(0, 2, None), (3, 5, 0)],
            [(0, 1), (0, 3), (1, 2), (3, 4), (4, 5)],
        ),
        (
            (letters("-AAAABB"), letters("ZZZAZZZ")),
            [(0, 2, None), (3, 4, 0), (5, 5, None), (6, 6, 2)],
            [(0, 1), (0, 3), (0, 5), (1, 2), (3, 4), (5, 6)],
        ),
        (
            RETURN,
            [(0, 2, None), (3, 3, None), (4, 4, 1), (5, 5, 1), (6, 6, 3)],
            [(0, 1), (0, 3), (1, 2), (3, 4), (3, 5), (4, 5), (5, 6)],
        ),
    ],
)
def test_worked_examples(centres, segments, links):
    found = parsed(*centres)
    assert spans(found) == segments
    assert edges(found) == links


def test_algorithm_1_cannot_return_to_an_ancestor():
    assert spans(parsed(*RETURN, compare="previous"))[3] == (5, 5, None)


@pytest.mark.parametrize("compare", ["previous", "stack"])
def test_cutting_before_starts_a_segment_at_the_change(compare):
    found = parsed(letters("-AAAABB"), letters("AAAZABB"), compare, "before")
    assert spans(found) == [(0, 2, None), (3, 4, 0), (5, 6, None)]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from("AABC-"), st.sampled_from("AABZ-")), max_size=20),
    st.sampled_from(["previous", "stack"]),
    st.sampled_from(["before", "after"]),
)
def test_segments_cover_the_text_and_form_a_connected_graph(centres, compare, cut):
    found = parsed(letters([x for x, _ in centres]), letters([x for _, x in centres]), compare, cut)
    covered = [index for x in found for index in range(x.first, x.last + 1)]
    assert covered == list(range(len(centres)))
    assert all(x.first <= x.last for x in found)
    assert all(x.parent is None or x.parent < index for index, x in enumerate(found))
    matrix, parents = adjacency(found), sentence_parents(found)
    assert (matrix == matrix.T).all()
    assert not matrix.diagonal().any()
    assert all(parents[at] < at and matrix[at, parents[at]] for at in range(1, len(centres)))


def test_tree_statistics():
    # Arcs: 0-1, 0-2, 2-3, 2-4, 4-5.
    assert astuple(tree_statistics(parsed(*RETURN))) == pytest.approx(
        (5, 3, 3 / 5, 3 / 5, 7 / 25, 2 / 5, 2 / 5, False)
    )
    assert tree_statistics([Segment(at, at, None) for at in range(6)]).small
    with pytest.raises(SeamlineError, match="no tree"):
        tree_statistics([])
