"""What a text shares with the end of its context, in wording and in meaning."""

from itertools import pairwise

import numpy as np

from seamline.encoders.cache import Cache
from seamline.encoders.protocol import Encoder, Floats
from seamline.models.pairs.pair import Pair, words_of
from seamline.models.pairs.similarity import cosines, sentence_vectors
from seamline.text.function_words import FUNCTION_WORDS, NO_WORDS

_NEAR = 3  # sentences on each side of the seam
_STEM = 5  # letters
_GRAM = 4


def shared_wording(pair: Pair, language: str) -> Floats:
    """Stems, letter sequences and word pairs that recur, from the last sentence and from three."""
    function_words = FUNCTION_WORDS.get(language, NO_WORDS)

    def units(sentences: tuple[str, ...]) -> list[set[str]]:
        words = words_of(" ".join(sentences))
        content = [word for word in words if word not in function_words]
        return [
            {word[:_STEM] for word in content},
            {f" {x} "[i : i + _GRAM] for x in content for i in range(max(1, len(x) + 3 - _GRAM))},
            set(map(" ".join, pairwise(words))),
        ]

    text = units(pair.sentences[:_NEAR])
    cues: list[float] = []
    for context in pair.context[-1:], pair.context[-_NEAR:]:
        for new, old in zip(text, units(context), strict=True):
            shared = len(new & old)
            cues += [shared / (len(new) + 1), shared / (len(old) + 1), shared > 0]
    return np.array(cues, np.float32)


def shared_meaning(pair: Pair, encoder: Encoder, cache: Cache) -> Floats:
    """The paper's sentence cosines, and one with the context's mean vector."""
    if not pair.context:
        return np.zeros(5, np.float32)
    vectors = sentence_vectors(encoder, [*pair.context[-_NEAR:], pair.sentences[0]], cache)
    close = cosines(vectors[:-1], vectors[-1])
    with_mean = cosines(vectors[:-1].mean(0), vectors[-1])
    return np.array([close[-1], close.max(), close.mean(), close.min(), with_mean], np.float32)
