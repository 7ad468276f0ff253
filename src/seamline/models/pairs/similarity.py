"""How close a text is to each sentence of its context."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from seamline.encoders.cache import Arrays, Cache
from seamline.encoders.protocol import Encoder, Floats
from seamline.encoders.sentences import encode_sentences


def sentence_vectors(encoder: Encoder, sentences: Sequence[str], cache: Cache) -> Floats:
    """One row a sentence. Rows of a table share sentences, so each is cached alone."""

    def compute(sentence: str) -> Arrays:
        return {"vector": encode_sentences(encoder, [sentence])[0].vector}

    keys = [("sentence vector", encoder.signature, sentence) for sentence in sentences]
    return np.stack([cache.fetch(key, partial(compute, key[-1]))["vector"] for key in keys])


def cosines(first: Floats, second: Floats) -> Floats:
    """Along the last axis. NaN where a vector is zero."""
    lengths = np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1)
    with np.errstate(invalid="ignore"):
        found: Floats = (first * second).sum(-1) / lengths
    return found
