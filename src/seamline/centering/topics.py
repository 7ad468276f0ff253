"""A few words that name each segment."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import log

import numpy as np

from seamline.centering.segments import Segment
from seamline.centering.terms import LIGHT_WORDS, Terms
from seamline.encoders.protocol import Floats
from seamline.text.document import Document

_MOST = 3
_WEAKEST = 0.3  # of the best word's merit


def name_topics(
    document: Document,
    terms: Sequence[Terms],
    salience: Sequence[Floats],
    segments: Sequence[Segment],
) -> list[Segment]:
    """Give each segment its most salient words, preferring those that few earlier ones had."""
    seen: Counter[str] = Counter()
    named = []
    for index, segment in enumerate(segments):
        weights: dict[str, float] = defaultdict(float)
        spellings: dict[str, str] = {}
        for at in range(segment.first, segment.last + 1):
            found, plain = terms[at], document.sentences[at].plain
            chances = (1 / (1 + np.exp(-salience[at]))).tolist()
            for word, stem, chance in zip(found.words, found.stems, chances, strict=True):
                spelt = plain[word.plain_start : word.plain_end]
                if spelt.lower() not in LIGHT_WORDS:
                    weights[stem] += chance
                    if spelt.islower() and not spellings.get(stem, "").islower():
                        spellings[stem] = spelt  # its capital only opened a sentence
                    spellings.setdefault(stem, spelt)
        merits = {x: weights[x] * log(1 + (index + 1) / (seen[x] + 1)) for x in weights}
        best = sorted(merits, key=merits.__getitem__, reverse=True)[:_MOST]
        topic = tuple(spellings[x] for x in best if merits[x] >= _WEAKEST * merits[best[0]])
        named.append(replace(segment, topic=topic))
        seen.update(weights.keys())
    return named
