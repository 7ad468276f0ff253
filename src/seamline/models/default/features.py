"""What the default model sees of an essay, once copies and unrelated passages are set aside."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from seamline.encoders.cache import Arrays, Cache
from seamline.encoders.protocol import Encoder, Floats
from seamline.encoders.sentences import encode_sentences
from seamline.encoders.vectors import unit
from seamline.encoders.workers import ordered_map
from seamline.models.default.ngrams import Counts, count_ngrams
from seamline.models.default.surface import surface_measures
from seamline.models.pairs.evidence import Witness
from seamline.models.repetition import find_repetition
from seamline.text.document import Document, Sentence

Halves = NDArray[np.float16]  # as the cache holds them, so that cached and fresh results agree

_WORDS_A_PASS = 200
_SENTENCES_A_CALL = 64


@dataclass(frozen=True, slots=True)
class Features:
    """`repeated` and `unrelated` are the shares of the words that were set aside."""

    language_use: Halves  # the main encoder's mean state, layer by layer
    meaning: Floats  # the mean sentence vector, at unit length
    sentences: Halves  # unit vectors, in order
    ngrams: Counts
    surface: Floats
    seams: dict[str, Floats]  # the evidence on a passage's seams, by view; an essay has none
    repeated: float
    unrelated: float


def extract(
    document: Document,
    *,
    main: Encoder,
    layers: Sequence[int],
    sentence_encoder: Encoder,
    find_unrelated: Callable[[Floats, NDArray[np.int64]], NDArray[np.bool_]],
    witness: Witness | None,
    cache: Cache,
) -> Features:
    repetition = find_repetition(document.sentences)
    plains = [sentence.plain for sentence in repetition.fresh]
    vectors = cache.fetch(
        ["sentences", sentence_encoder.signature, *plains],
        lambda: _sentence_vectors(sentence_encoder, plains),
    )["vectors"]
    related = ~find_unrelated(vectors.astype(np.float32), repetition.words)
    kept, words = list(compress(repetition.fresh, related)), repetition.words[related]
    text = running_text(kept)
    states = cache.fetch(
        ["states", main.signature, str(list(layers)), text], lambda: _mean_state(main, text)
    )
    meaning = (words + 1).astype(np.float32) @ vectors[related].astype(np.float32)
    return Features(
        states["mean"].ravel(),
        unit(meaning),
        vectors[related],
        count_ngrams(text),
        surface_measures(kept, int(words.sum())),
        witness.of_passage([x.plain for x in kept], cache).views if witness else {},
        repetition.share,
        1 - words.sum() / repetition.words.sum(),
    )


def running_text(sentences: Sequence[Sentence]) -> str:
    """The sentences with a paragraph a line. Those that the writer ran together stay so."""
    pieces = [sentences[0].plain]
    for before, sentence in pairwise(sentences):
        gap = " " if sentence.start > before.end else ""
        pieces += ["\n" if sentence.paragraph != before.paragraph else gap, sentence.plain]
    return "".join(pieces)


def _sentence_vectors(encoder: Encoder, texts: Sequence[str]) -> Arrays:
    vectors = [
        encoded.vector
        for start in range(0, len(texts), _SENTENCES_A_CALL)
        for encoded in encode_sentences(encoder, texts[start : start + _SENTENCES_A_CALL])
    ]
    return {"vectors": unit(vectors).astype(np.float16)}


def _mean_state(encoder: Encoder, text: str) -> Arrays:
    """The text is read in equal passes, and only their sums are kept."""
    words = text.split(" ")
    passes = math.ceil(len(words) / _WORDS_A_PASS)
    cuts = [len(words) * index // passes for index in range(passes + 1)]

    def read(span: tuple[int, int]) -> tuple[int, NDArray[np.float64]]:
        (encoded,) = encode_sentences(encoder, [" ".join(words[slice(*span)])])
        states = encoded.layers if encoded.special.all() else encoded.layers[:, ~encoded.special]
        return states.shape[1], states.sum(1, np.float64)

    counts, sums = zip(*ordered_map(read, pairwise(cuts)), strict=True)
    return {"mean": (np.sum(sums, 0) / sum(counts)).astype(np.float16)}
