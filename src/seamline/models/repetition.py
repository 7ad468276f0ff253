"""What a text says twice."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seamline.text.document import Sentence

_ECHO = 3  # words in a row that count towards a sentence's being a near copy
_ECHOED_SHARE = 0.9
_COPY = 20  # words in a row that are a copy wherever they stand


@dataclass(frozen=True, slots=True)
class Repetition:
    """The sentences that say something new, with their new words and the share that are copies."""

    fresh: tuple[Sentence, ...]
    words: NDArray[np.int64]
    share: float


def find_repetition(sentences: Sequence[Sentence]) -> Repetition:
    """Find copies of earlier sentences, with or without small edits, and long copied runs."""
    spelt = [
        tuple(x.plain[w.plain_start : w.plain_end].casefold() for w in x.words) or (x.plain,)
        for x in sentences
    ]
    words = [word for sentence in spelt for word in sentence]
    echoed, copied = _seen_before(words, _ECHO), _seen_before(words, _COPY)
    fresh, counts, seen, start = [], [], set(), 0
    for sentence, spelling in zip(sentences, spelt, strict=True):
        span = slice(start, start + len(spelling))
        if not start or (spelling not in seen and echoed[span].mean() < _ECHOED_SHARE):
            fresh.append(sentence)
            counts.append(int((~copied[span]).sum()))
        seen.add(spelling)
        start = span.stop
    return Repetition(tuple(fresh), np.array(counts, np.int64), 1 - sum(counts) / len(words))


def _seen_before(words: list[str], run: int) -> NDArray[np.bool_]:
    """The words that lie in a run which has occurred earlier."""
    covered = np.zeros(len(words), bool)
    first: dict[tuple[str, ...], int] = {}
    for start in range(len(words) - run + 1):
        if first.setdefault(tuple(words[start : start + run]), start) != start:
            covered[start : start + run] = True
    return covered
