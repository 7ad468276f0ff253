"""Plain counts that an average of encoder states cannot show. None depends on sentence order."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from seamline.encoders.protocol import Floats
from seamline.text.document import Sentence


def surface_measures(sentences: Sequence[Sentence], fresh_words: int) -> Floats:
    """Amounts of text, then rates. The amounts count only words that are not copies."""
    words = [x.plain[w.plain_start : w.plain_end].casefold() for x in sentences for w in x.words]
    contents = sum(word.content for sentence in sentences for word in sentence.words)
    kinds, total = Counter(words), max(1, len(words))
    lengths = np.array([len(sentence.words) for sentence in sentences])
    marks = Counter("".join(sentence.plain for sentence in sentences))
    letters = sum(map(len, words)) / total
    amounts = [
        fresh_words,
        fresh_words * letters,
        len(kinds),
        sum(len(word) >= 7 for word in kinds),
        sum(count == 1 for count in kinds.values()),
        len(sentences),
        len({sentence.paragraph for sentence in sentences}),
        marks[","],
    ]
    rates = [
        letters,
        len(kinds) / np.sqrt(total),
        contents / total,
        marks[","] / total,
        marks["."] / total,
        np.log1p(lengths.mean()),
        np.log1p(lengths.std()),
        np.mean([sentence.plain[:1].isupper() for sentence in sentences]),
    ]
    return np.array([*np.log1p(amounts), *np.sqrt(amounts[:3]), *rates], np.float32)
