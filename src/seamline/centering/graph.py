"""Segments as a graph over sentences, for the structure-aware transformer.

A segment's head is its first sentence. Siblings form a clique, so the graph can be quadratic in
the text's length, and is built only on request.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from seamline.centering.segments import Segment
from seamline.encoders.protocol import Ints


def edges(segments: Sequence[Segment]) -> list[tuple[int, int]]:
    """Join neighbours in a segment, a parent's head to its child's, and the heads of siblings."""
    found: list[tuple[int, int]] = []
    siblings = defaultdict(list)
    for segment in segments:
        found += pairwise(range(segment.first, segment.last + 1))
        siblings[segment.parent].append(segment.first)
        if segment.parent is not None:
            found.append((segments[segment.parent].first, segment.first))
    for heads in siblings.values():
        found += combinations(heads, 2)
    return sorted(found)


def adjacency(segments: Sequence[Segment]) -> NDArray[np.bool_]:
    """The undirected graph as a matrix in text order, with an empty diagonal."""
    count = segments[-1].last + 1 if segments else 0
    matrix = np.zeros((count, count), bool)
    earlier, later = np.array(edges(segments), np.int64).reshape(-1, 2).T
    matrix[earlier, later] = matrix[later, earlier] = True
    return matrix


def sentence_parents(segments: Sequence[Segment]) -> Ints:
    """A spanning tree of the graph: each sentence's parent, and -1 for the first."""
    parents = np.arange(segments[-1].last + 1 if segments else 0) - 1
    top_head = -1
    for segment in segments:
        if segment.parent is None:
            parents[segment.first], top_head = top_head, segment.first
        else:
            parents[segment.first] = segments[segment.parent].first
    return parents
