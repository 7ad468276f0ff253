"""Analyses with chosen flags and moves, so that these tests do not depend on a model."""

import re
from collections.abc import Callable

import pytest

from seamline.records import Analysis, JudgedSentence, Move, Seam, Segment
from seamline.text.document import Block, Document, Sentence


def _analysis(text: str, flags: dict | None = None, **fields) -> Analysis:
    """Sentences end at full stops, and each one's focus is its last word."""
    spans = [match.span() for match in re.finditer(r"[^.\s][^.]*\.", text)]
    sentences = tuple(Sentence(a, b, " ".join(text[a:b].split()), (), 0) for a, b in spans)
    blocks = (Block("paragraph", spans[0][0], spans[-1][1]),)
    judged = []
    for start, end in spans:
        focus = text[start:end].split()[-1][:-1]
        judged.append(JudgedSentence(start, end, 0, focus, None, end - 1 - len(focus), end - 1))
    flags = flags or {}
    seams = tuple(
        Seam(i, 0.05, flags[i], f"Mend seam {i}.") if i in flags else Seam(i, 0.9)
        for i in range(1, len(spans))
    )
    defaults = {
        "id": "essay.txt",
        "status": "ok",
        "score": 71.4,
        "band": "smooth",
        "coverage": 1.0,
        "language": "en",
        "sentences": tuple(judged),
        "seams": seams,
        "segments": (Segment(0, len(spans) - 1, None, ("bees",)),),
        "signature": "seamline:test",
        "document": Document(text, blocks, sentences, "en", 1.0),
    }
    return Analysis(**defaults | fields)


@pytest.fixture(scope="session")
def analysis_of() -> Callable[..., Analysis]:
    return _analysis


@pytest.fixture
def stray() -> Analysis:
    return _analysis(
        "Our school keeps bees. They live on the roof. Tax forms are due in April. "
        "Each hive gives honey. We sell the honey.",
        {2: "off_topic"},
        moves=(Move(2, None, 0.4, "It fits nowhere in this text."),),
        segments=(
            Segment(0, 1, None, ("bees", "roof")),
            Segment(2, 2, 0, ("tax",)),
            Segment(3, 4, None, ("honey",)),
        ),
    )
