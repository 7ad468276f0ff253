"""The wording that a text shares with the end of its context."""

from itertools import pairwise

import numpy as np

from seamline.encoders.protocol import Floats
from seamline.models.pairs.pair import Pair, words_of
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
