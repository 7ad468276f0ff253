"""Which sentences have nothing to do with the rest of their text."""

import numpy as np
from numpy.typing import NDArray

from seamline.encoders.protocol import Floats

_ROUNDS = 5
_TYPICAL_WORDS, _MOST_WORDS = 15, 40
_SHARPNESS = 20.0  # log-odds for a unit of cosine, in a sentence of typical length
# The log-odds that it costs to leave the topic, or to come back. An aside must pay for both;
# padding at the end pays once.
_SWITCH = 3.5


def relatedness(vectors: Floats, words: NDArray[np.int64]) -> Floats:
    """Each unit vector's cosine with the others' main topic.

    Sentences count towards that topic as far as they are related to it, so a stray passage cannot
    vouch for itself.
    """
    sizes = np.minimum(words, _MOST_WORDS) + 1.0
    cosines = np.ones(len(vectors), np.float32)
    for _ in range(_ROUNDS):
        weighted = vectors * (sizes * np.maximum(cosines, 0.02) ** 2)[:, None]
        others = weighted.sum(0) - weighted
        cosines = (vectors * others).sum(1) / (np.linalg.norm(others, axis=1) + 1e-9)
    return cosines


def find_unrelated(
    vectors: Floats, words: NDArray[np.int64], *, threshold: float, digression: float
) -> NDArray[np.bool_]:
    """The likeliest runs of sentences below the threshold. Something is always left.

    Examples and anecdotes leave the topic too, but come back to it. A run that does so stays in
    if its mean cosine is above `digression`.
    """
    none = np.zeros(len(vectors), bool)
    if len(vectors) < 2:
        return none
    weight = _SHARPNESS * np.sqrt(np.minimum(words, _MOST_WORDS) / _TYPICAL_WORDS)
    cosines = relatedness(vectors, words)
    evidence = weight * (threshold - cosines)
    # Viterbi over two states, kept as the lead of "unrelated" over "related".
    leads, lead = [], -_SWITCH / 2
    for value in evidence.tolist():
        lead = min(max(lead, -_SWITCH), _SWITCH) + value
        leads.append(lead)
    unrelated, state = none.copy(), lead > -_SWITCH / 4
    for index in reversed(range(len(leads))):
        state = leads[index] > 0 if abs(leads[index]) > _SWITCH else state
        unrelated[index] = state
    if unrelated.all():
        return none
    runs = np.split(np.arange(len(vectors)), np.flatnonzero(np.diff(unrelated)) + 1)
    for run in runs[:-1]:
        if np.average(cosines[run], weights=np.minimum(words[run], _MOST_WORDS) + 1) > digression:
            unrelated[run] = False
    return unrelated
