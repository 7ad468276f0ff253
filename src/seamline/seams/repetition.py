"""Sentences that say again what the text has said."""

import numpy as np

from seamline.seams.evidence import REACH, Passage, stems

_SHORTEST = 4  # words; "Thank you." may well come twice
_SAME_MEANING = 0.9
_SAME_WORDS = 0.75
_REFRAIN = 0.15  # a text may echo this share of its sentences for effect, if not straight away


def find_repeats(passage: Passage) -> dict[int, int]:
    """Map each repeating sentence to the earlier one that it repeats."""
    sentences = passage.sentences
    earlier = np.nan_to_num(passage.similarities[:, :REACH])
    first_seen: dict[str, int] = {}
    repeats = {}
    for index, sentence in enumerate(sentences):
        letters = "".join(filter(str.isalnum, sentence.plain.lower()))
        source = first_seen.get(letters)
        first_seen[letters] = index
        if source is None and earlier[index].max() > _SAME_MEANING:
            source = index - REACH + int(earlier[index].argmax())
            if not _adds_nothing(passage, index, source):
                source = None
        if source is not None:
            repeats[index] = source
    if len(repeats) > _REFRAIN * len(sentences) and len(repeats) > 2:
        return repeats
    return {
        index: source
        for index, source in repeats.items()
        if len(sentences[index].words) >= _SHORTEST
        and not sentences[index].dialogue
        and (index - source <= REACH // 2 or index - 1 in repeats or index + 1 in repeats)
    }


def _adds_nothing(passage: Passage, index: int, source: int) -> bool:
    """Parallel sentences ("In 2019 it rose", "In 2020 it fell") each bring a word of their own."""
    new, old = passage.sentences[index], passage.sentences[source]
    figures = [set(filter(str.isdigit, x.plain.replace(".", " ").split())) for x in (new, old)]
    words, known = stems(new), stems(old)
    return figures[0] <= figures[1] and words <= known and len(words) >= _SAME_WORDS * len(known)
