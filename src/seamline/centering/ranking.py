"""How likely each content word is to be what its sentence is about."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from seamline.centering.terms import CUES, Terms
from seamline.centering.vectors import unit
from seamline.encoders.protocol import Floats
from seamline.encoders.sentences import EncodedSentence
from seamline.text.document import Word

# Fitted on GUM's training documents by `python -m benchmarks.tune_centering`.
WEIGHTS = dict.fromkeys(CUES, 0.0) | {
    "order": -1.0,
    "in_previous": 1.0,
    "in_next": 0.5,
    "spread": 0.5,
    "central": 1.0,
}
_WEIGHTS = np.array(list(WEIGHTS.values()), np.float32)


def pool_words(words: Sequence[Word], encoded: EncodedSentence, values: Floats) -> Floats:
    """Average `values`, which has a row for each piece, over each word's pieces."""
    spans = np.array([(word.plain_start, word.plain_end) for word in words]).reshape(-1, 2)
    real = np.flatnonzero(~encoded.special)
    first = np.searchsorted(encoded.offsets[real, 1], spans[:, 0], side="right")
    stop = np.searchsorted(encoded.offsets[real, 0], spans[:, 1], side="left")
    totals = np.zeros((len(real) + 1, values.shape[1]), np.float32)
    np.cumsum(values[real], axis=0, out=totals[1:])
    return (totals[stop] - totals[first]) / np.maximum(stop - first, 1)[:, None].astype(np.float32)


def word_features(
    terms: Sequence[Terms], spread: Counter[str], index: int, states: Floats, vector: Floats
) -> Floats:
    """A row for each content word of sentence `index`, in the order of `WEIGHTS`."""
    previous = set(terms[index - 1].stems) if index else set()
    following = set(terms[index + 1].stems) if index + 1 < len(terms) else set()
    rows = [
        (*cues, stem in previous, stem in following, spread[stem] - 1, 0)
        for cues, stem in zip(terms[index].cues, terms[index].stems, strict=True)
    ]
    features = np.array(rows, np.float32).reshape(-1, len(WEIGHTS))
    features[:, [0, -2]] = np.log1p(features[:, [0, -2]])
    if rows:
        pull = states @ unit(vector)  # the word's share in the sentence's vector
        features[:, -1] = (pull - pull.mean()) / (pull.std() + 1e-6)
    return features


def rank_words(features: Floats) -> Floats:
    """Each word's salience, as log-odds."""
    return features @ _WEIGHTS
