"""How likely each content word is to be what its sentence is about."""

from collections import Counter
from collections.abc import Sequence
from math import log

import numpy as np

from seamline.centering.terms import CUES, Terms
from seamline.encoders.protocol import Floats
from seamline.encoders.sentences import EncodedSentence
from seamline.encoders.vectors import unit
from seamline.text.document import Word

# Fitted on GUM's training documents by `python -m benchmarks.tune_centering`.
WEIGHTS = {
    "order": -0.5,
    "after_determiner": 0.8,
    "after_preposition": -0.2,
    "after_subject": -1.8,
    "after_auxiliary": -1.8,
    "before_auxiliary": 0.8,
    "before_determiner": -1.5,
    "modifier": -1.1,
    "before_verb_form": 1.3,
    "verb_form": -1.5,
    "capital": 0.7,
    "light": -1.2,  # fitted at -0.6, but `thing` tells a writer nothing even where it is right
    "in_previous": 1.0,  # the previous sentence has the word too
    "spread": 0.5,  # log of the number of sentences that have it
    "central": 0.4,  # its share in the sentence's vector, standardised
}
_WEIGHTS = np.array(
    [WEIGHTS[name] for name in (*CUES, "in_previous", "spread", "central")], np.float32
)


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
    rows = [
        (*cues, stem in previous, log(spread[stem]), 0)
        for cues, stem in zip(terms[index].cues, terms[index].stems, strict=True)
    ]
    features = np.array(rows, np.float32).reshape(-1, len(WEIGHTS))
    if rows:
        pull = states @ unit(vector)  # the word's share in the sentence's vector
        features[:, -1] = (pull - pull.mean()) / (pull.std() + 1e-6)
    return features


def rank_words(features: Floats) -> Floats:
    """Each word's salience, as log-odds."""
    return features @ _WEIGHTS
