"""A document's centres, transitions and segments."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from seamline.centering.centres import Candidate, Centre, Centres, find_centres
from seamline.centering.outline import find_topics
from seamline.centering.segments import Segment, parse_segments
from seamline.centering.settings import CenteringSettings
from seamline.centering.terms import read_terms
from seamline.centering.topics import name_topics
from seamline.encoders.protocol import Floats
from seamline.encoders.sentences import EncodedSentence
from seamline.encoders.vectors import cosines
from seamline.text.document import Document

Transition = Literal["continue", "retain", "shift"]

# Without a calibrated threshold, this share of a text's comparisons of centres fail.
_QUANTILE = 0.6


@dataclass(frozen=True, slots=True)
class Structure:
    """Every field but `segments` has an entry for each sentence.

    `forward` is Cf, best first; `preferred` is Cp and `backward` is Cb. Cp may be a pronoun, or
    the earlier word that one stands for. `focus`, the word to show, is always in its own sentence.
    """

    forward: tuple[tuple[Centre, ...], ...] = ()
    preferred: tuple[Centre | None, ...] = ()
    backward: tuple[Centre | None, ...] = ()
    focus: tuple[Centre | None, ...] = ()
    transitions: tuple[Transition | None, ...] = ()
    segments: tuple[Segment, ...] = ()


def analyse_structure(
    document: Document, encoded: Sequence[EncodedSentence], settings: CenteringSettings
) -> Structure:
    """Analyse a document, given the encoding of each sentence's `plain` text."""
    if not document.sentences:
        return Structure()
    terms, spread = read_terms(document)
    centres = list(find_centres(document, encoded, terms, spread, settings))
    vectors = np.stack([sentence.vector for sentence in encoded])
    preferred = [found.forward[0] if found.forward else None for found in centres]
    backward = [found.backward for found in centres]
    preferred_states, backward_states = _states(preferred, vectors), _states(backward, vectors)
    kept = _likeness(backward[1:], backward[:-1], backward_states[1:], backward_states[:-1])
    held = _likeness(backward, preferred, backward_states, preferred_states)[1:]
    threshold = settings.threshold
    if threshold is None:
        threshold = _own_threshold(np.concatenate([kept[1:], held]))
        vectors = vectors - vectors.mean(0)  # the outline's weights suit vectors that fill space
    if settings.outline == "topics":
        segments = find_topics(document, terms, vectors)
    else:
        segments = parse_segments(
            backward_states, preferred_states, threshold, compare=settings.compare, cut=settings.cut
        )
    return Structure(
        forward=tuple(tuple(x.centre for x in found.forward) for found in centres),
        preferred=tuple(x.centre if x else None for x in preferred),
        backward=tuple(x.centre if x else None for x in backward),
        focus=tuple(found.focus for found in centres),
        transitions=_transitions(centres, kept, held, threshold),
        segments=tuple(name_topics(document, terms, [x.salience for x in centres], segments)),
    )


def _states(candidates: Sequence[Candidate | None], like: Floats) -> Floats:
    missing = np.zeros_like(like[0])
    return np.stack([x.state if x else missing for x in candidates])


def _likeness(
    first: Sequence[Candidate | None],
    second: Sequence[Candidate | None],
    first_states: Floats,
    second_states: Floats,
) -> Floats:
    """Cosines, except that two forms of one word always match."""
    same = [
        bool(x and y and x.stem and x.stem == y.stem) for x, y in zip(first, second, strict=True)
    ]
    return np.where(same, np.float32(1), cosines(first_states, second_states))


def _own_threshold(similarities: Floats) -> float:
    return min(float(np.quantile(similarities, _QUANTILE)), 0.999) if len(similarities) else 0.999


def _transitions(
    centres: Sequence[Centres], kept: Floats, held: Floats, threshold: float
) -> tuple[Transition | None, ...]:
    """The paper's Table 1. As in centering theory, a Cb that follows none counts as kept."""
    transitions: list[Transition | None] = [None]
    was_linked = False
    for found, same_as_before, same_as_preferred in zip(centres[1:], kept, held, strict=True):
        linked = found.backward is not None and found.link > threshold
        if not linked or (was_linked and same_as_before <= threshold):
            transitions.append("shift")
        else:
            transitions.append("continue" if same_as_preferred > threshold else "retain")
        was_linked = linked
    return tuple(transitions)
