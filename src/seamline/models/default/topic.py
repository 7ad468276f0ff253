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
_LEAST_BODY = 6  # fewer sentences say too little of their topic
_REACH = 0.12  # how much a longer ending is preferred, so that no padding is left behind


def relatedness(vectors: Floats, words: NDArray[np.int64]) -> Floats:
    """Each unit vector's cosine with the others' main topic.

    Sentences count towards that topic as far as they are related to it, so a stray passage cannot
    vouch for itself.
    """
    sizes = _sizes(words)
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
        if np.average(cosines[run], weights=_sizes(words[run])) > digression:
            unrelated[run] = False
    return unrelated


def find_appended(
    vectors: Floats, words: NDArray[np.int64], *, threshold: float
) -> NDArray[np.bool_]:
    """An ending with a topic of its own, such as a piece of another essay.

    Each of its sentences may pass alone, since all essays sound somewhat alike. So the mean cosine
    across a cut is measured against the mean cosines on its two sides: near 1 within one topic.
    """
    count, places = len(vectors), np.arange(len(vectors))
    shares = np.cumsum(words[::-1])[::-1] / max(words.sum(), 1)
    cuts = places[_LEAST_BODY : count - 1]
    cuts = cuts[(shares[cuts] > 0.08) & (shares[cuts] < 0.5)]
    if not len(cuts):
        return np.zeros(count, bool)
    sizes = _sizes(words)
    totals = [np.cumsum(x, 0) for x in (vectors * sizes[:, None], sizes, sizes**2)]
    body, ending = [x[cuts - 1] for x in totals], [x[-1] - x[cuts - 1] for x in totals]
    across = np.vecdot(body[0], ending[0]) / (body[1] * ending[1])
    likeness = across / np.sqrt(_mean_cosine(*body) * _mean_cosine(*ending))
    if max(likeness.min(), 0) >= threshold:
        return np.zeros(count, bool)
    return places >= int(cuts[np.argmin(likeness - _REACH * np.log(count - cuts))])


def _sizes(words: NDArray[np.int64]) -> NDArray[np.float64]:
    """How much each sentence counts towards a topic."""
    return np.minimum(words, _MOST_WORDS) + 1.0


def _mean_cosine(total: np.ndarray, size: np.ndarray, squared_sizes: np.ndarray) -> np.ndarray:
    """Between different sentences of a group, from the sums of its weighted unit vectors."""
    mean: np.ndarray = (np.vecdot(total, total) - squared_sizes) / (size**2 - squared_sizes)
    return mean.clip(0.05)
