"""The paper's analyses: the shape of a text's tree, and a corpus's commonest centres."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from seamline.centering.segments import Segment
from seamline.centering.structure import Structure
from seamline.errors import SeamlineError

MARKED = ("the", "a", "an", ",", "at", "on")


@dataclass(frozen=True, slots=True)
class TreeStatistics:
    """Nodes are segments, numbered from 1 under a virtual root 0. Ratios are per segment."""

    segments: int
    height: int
    normalised_height: float
    leaf_proportion: float
    mean_arc_length: float
    max_arc_length: float
    top_level_proportion: float
    small: bool


@dataclass(frozen=True, slots=True)
class CentreStatistics:
    """Shares are of all sentences. The mean and deviation are None if there is no centre."""

    top: tuple[tuple[str, float], ...]
    marked: dict[str, float]
    distinct: int
    mean_share: float | None
    sd_share: float | None


def tree_statistics(segments: Sequence[Segment]) -> TreeStatistics:
    """Measure one text's tree. Most ratios fall with length, so compare texts of like length."""
    if not segments:
        raise SeamlineError("a text without sentences has no tree")
    count = len(segments)
    parents = [0 if segment.parent is None else segment.parent + 1 for segment in segments]
    depths = [0]
    for parent in parents:
        depths.append(depths[parent] + 1)
    height = max(depths)
    arcs = [(child - parent) / count for child, parent in enumerate(parents, 1)]
    return TreeStatistics(
        segments=count,
        height=height,
        normalised_height=height / count,
        leaf_proportion=(count - len(set(parents) - {0})) / count,
        mean_arc_length=sum(arcs) / count,
        max_arc_length=max(arcs),
        top_level_proportion=parents.count(0) / count,
        small=height / count < 0.2 and height < 3,
    )


def centre_statistics(structures: Iterable[Structure], top: int = 10) -> CentreStatistics:
    """Count the preferred centres of every sentence, in lower case."""
    counts: Counter[str] = Counter()
    sentences = 0
    for structure in structures:
        sentences += len(structure.preferred)
        counts.update(centre.text.lower() for centre in structure.preferred if centre)
    shares = {text: count / sentences for text, count in counts.items()}
    ranked = sorted(shares.items(), key=lambda item: (-item[1], item[0]))
    values = np.array(list(shares.values()))
    return CentreStatistics(
        top=tuple(ranked[:top]),
        marked={text: shares.get(text, 0.0) for text in MARKED},
        distinct=len(shares),
        mean_share=float(values.mean()) if shares else None,
        sd_share=float(values.std()) if shares else None,
    )
