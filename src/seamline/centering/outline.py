"""The outline that readers see: cuts where the topic changes, and nesting."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from seamline.centering.segments import Segment, segments_from
from seamline.centering.terms import Terms
from seamline.encoders.protocol import Floats
from seamline.encoders.vectors import cosines, unit
from seamline.text.document import Document, Sentence
from seamline.text.function_words import CONNECTIVES, NO_WORDS, PRONOUNS

# The log-odds that a topic starts at a sentence. Fitted by `python -m benchmarks.tune_centering`
# on the paragraph breaks of GUM's training documents, and on splices of their paragraphs.
WEIGHTS = {
    "bias": -0.4,
    "near": -0.6,  # the cosine across the gap
    "forward": 2.3,  # how much more the sentence resembles what follows than what precedes
    "backward": 2.0,  # the reverse, for the sentence before
    "shared": -0.5,  # whether a content word crosses the gap
    "pronoun": -0.6,
    "connective": -0.7,
    "label": 2.9,  # a heading that was given as a sentence
}
_WEIGHTS = np.array(list(WEIGHTS.values()), np.float32)
_SIDE = 3
_LONGEST = 40  # sentences
# Added to the log-odds of a cut, by the length of the segment that it ends and by the layout.
_EAGERNESS = 0.4
_TOO_SHORT = {1: -2.0, 2: -0.5}
_AT_HEADING, _AT_PARAGRAPH, _IN_PARAGRAPH, _IN_LIST_OR_DIALOGUE = 100.0, 2.0, -2.0, -1.0
_LONG_PARAGRAPH = 12  # sentences
# An essay without paragraphs often announces its parts.
_AT_SIGNPOST = 2.5
_SIGNPOST = re.compile(
    r"(?:(?:the|my|a) )?(?:(?:first|second|third|last|final)(?:ly|,| of all| off| reason)"
    r"|another (?:reason|point|argument)|in (?:conclusion|summary)|to (?:conclude|sum|begin with))",
    re.IGNORECASE,
)
# The cosine that makes a segment part of an earlier one, and what each further level asks on top.
_RELATED, _DEEPER, _DEPTH = 0.35, 0.15, 3


def gap_features(document: Document, terms: Sequence[Terms], vectors: Floats) -> Floats:
    """A row for each sentence but the first, in the order of `WEIGHTS`."""
    count = len(vectors)
    vectors = unit(vectors)
    totals = np.concatenate([np.zeros_like(vectors[:1]), vectors.cumsum(0)])
    gaps = np.arange(1, count)

    def window(start: int, stop: int) -> Floats:
        return totals[np.clip(gaps + stop, 0, count)] - totals[np.clip(gaps + start, 0, count)]

    before, after = window(-_SIDE, 0), window(0, _SIDE)
    near = cosines(vectors[:-1], vectors[1:])
    forward = cosines(vectors[1:], window(1, _SIDE + 1)) - cosines(vectors[1:], before)
    backward = cosines(vectors[:-1], window(-_SIDE - 1, -1)) - cosines(vectors[:-1], after)
    forward[-1] = backward[0] = 0
    pronouns = PRONOUNS.get(document.language or "", NO_WORDS)
    connectives = CONNECTIVES.get(document.language or "", NO_WORDS)
    cues = [
        (
            not set(terms[at].stems).isdisjoint(terms[at - 1].stems),
            not pronouns.isdisjoint(terms[at].tokens[:3]),
            not connectives.isdisjoint(terms[at].tokens[:1]),
            _is_label(document.sentences[at]),
        )
        for at in range(1, count)
    ]
    return np.column_stack([np.ones(count - 1), near, forward, backward, np.array(cues)]).astype(
        np.float32
    )


def _is_label(sentence: Sentence) -> bool:
    plain = sentence.plain
    return len(sentence.words) <= 10 and not plain[:1].islower() and plain[-1:].isalnum()


def find_topics(document: Document, terms: Sequence[Terms], vectors: Floats) -> list[Segment]:
    """Cut the text into topics, at its own paragraphs and headings where it has them."""
    if len(vectors) < 2:
        return segments_from([0], [None], 1) if len(vectors) else []
    odds = gap_features(document, terms, vectors) @ _WEIGHTS + _layout(document.sentences)
    starts = _best_cuts(odds + np.float32(_EAGERNESS))
    centroids = unit(np.add.reduceat(unit(vectors), starts))
    headed = [document.sentences[start].after_heading for start in starts]
    return segments_from(starts, _nest(centroids, headed), len(vectors))


def _layout(sentences: Sequence[Sentence]) -> Floats:
    sizes = Counter(sentence.paragraph for sentence in sentences)
    odds = np.zeros(len(sentences) - 1, np.float32)
    for gap, sentence in enumerate(sentences[1:]):
        previous = sentences[gap]
        if sentence.after_heading:
            odds[gap] = _AT_HEADING
        elif sentence.list_item or (sentence.dialogue and previous.dialogue):
            odds[gap] = _IN_LIST_OR_DIALOGUE
        elif sentence.paragraph != previous.paragraph:
            odds[gap] = _AT_PARAGRAPH
        elif len(sizes) > 1 and sizes[sentence.paragraph] < _LONG_PARAGRAPH:
            odds[gap] = _IN_PARAGRAPH
        elif _SIGNPOST.match(sentence.plain):
            odds[gap] = _AT_SIGNPOST
    return odds


def _best_cuts(odds: Floats) -> list[int]:
    """The segment starts with the highest total, where very short segments cost extra."""
    count = len(odds) + 1
    costs = np.array([_TOO_SHORT.get(length, 0.0) for length in range(_LONGEST, 0, -1)])
    gains = np.append(odds, 0.0)
    best = np.zeros(count + 1)  # of the first sentences, with a cut after them
    origins = [0] * (count + 1)
    for stop in range(1, count + 1):
        earliest = max(0, stop - _LONGEST)
        totals = best[earliest:stop] + costs[earliest - stop :]
        choice = int(totals.argmax())
        origins[stop], best[stop] = earliest + choice, totals[choice] + gains[stop - 1]
    starts = [origins[count]]
    while starts[-1]:
        starts.append(origins[starts[-1]])
    return starts[::-1]


def _nest(centroids: Floats, headed: list[bool]) -> list[int | None]:
    """Put each segment under the open one that it most resembles. A heading closes them all."""
    parents: list[int | None] = []
    stack: list[int] = []
    for index, centroid in enumerate(centroids):
        candidates = [] if headed[index] else stack[: _DEPTH - 1]
        merits = centroids[candidates] @ centroid - _DEEPER * np.arange(len(candidates))
        depth = int(merits.argmax()) + 1 if candidates and merits.max() > _RELATED else 0
        if candidates and headed[stack[0]]:
            depth = max(depth, 1)
        parents.append(stack[depth - 1] if depth else None)
        stack[depth:] = [index]
    return parents
