"""What the judge knows about each sentence and the seam before it, as one row of numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from seamline.encoders.protocol import Floats
from seamline.seams.reader import Join, Reading, sound_odds
from seamline.text.document import Sentence

REACH = 24  # sentences on each side that count as the rest of the text
NEAR = 5
_STEM = 5  # letters, which is enough to match most inflections in every supported language
_SUREST = 9.0  # log-probabilities beyond this say nothing more


@dataclass(frozen=True)
class Passage:
    """Consecutive sentences with their unit vectors."""

    sentences: Sequence[Sentence]
    vectors: Floats

    def __len__(self) -> int:
        return len(self.sentences)

    @property
    def plains(self) -> list[str]:
        return [sentence.plain for sentence in self.sentences]

    @property
    def opens_paragraph(self) -> np.ndarray:
        numbers = [sentence.paragraph for sentence in self.sentences]
        return np.diff(numbers, prepend=numbers[0]) != 0

    @cached_property
    def similarities(self) -> Floats:
        """Column `REACH + k` has the cosine with the sentence k later; NaN where there is none."""
        padded = np.full((len(self) + 2 * REACH, self.vectors.shape[1]), np.nan, np.float32)
        padded[REACH:-REACH] = self.vectors
        around = sliding_window_view(padded, 2 * REACH + 1, axis=0).transpose(0, 2, 1)
        band: Floats = np.vecdot(around, self.vectors[:, None])
        band[:, REACH] = np.nan
        return band


def stems(sentence: Sentence) -> set[str]:
    return {
        sentence.plain[word.plain_start : word.plain_end][:_STEM].lower()
        for word in sentence.words
        if word.content
    }


def gather(passage: Passage, reading: Reading | None) -> Floats:
    """One row a sentence. Without a reading, nothing in it tells which way the text runs."""
    columns = [*_topic(passage), *_shared_words(passage.sentences), *_shape(passage)]
    if reading is not None:
        columns += _opinion(reading.joins, reading.roles, reading.opens)
        if reading.pair_joins is not None:
            columns += _opinion(reading.pair_joins)
    return np.column_stack(columns).astype(np.float32)


def _opinion(joins: Floats, *of_sentences: Floats) -> list[np.ndarray]:
    padded = np.vstack([np.zeros((1, len(Join))), joins])
    odds = sound_odds(padded)
    odds[0] = np.nan
    logs = np.hstack([padded, *of_sentences]).clip(-_SUREST)
    return [_known(odds), _mean(_around(odds)), *logs.T, *np.exp(logs.T)]


def _topic(passage: Passage) -> list[np.ndarray]:
    band = passage.similarities
    near = band[:, REACH - NEAR : REACH + NEAR + 1]
    previous, fit = band[:, REACH - 1], _mean(near)
    before, after = _mean(band[:, REACH - 3 : REACH]), _mean(band[:, REACH + 1 : REACH + 4])
    best = np.sort(_known(band), axis=1)
    return [
        *_known(band[:, REACH - 3 : REACH].T),
        before,
        after,
        _mean(band[:, :REACH]),
        _mean(band[:, REACH:]),
        fit,
        _mean(band),
        _known(near).max(1),
        best[:, -1],
        best[:, -2],
        _mean(_around(previous)),
        _mean(_around(fit)),
        np.nanmin(_around(fit), axis=1, initial=1.0) - fit,
    ]


def _shared_words(sentences: Sequence[Sentence]) -> list[np.ndarray]:
    """How many of a sentence's content words occur beside it, near it, and within reach."""
    words = [stems(sentence) for sentence in sentences]
    counts = np.zeros((len(words), 2, 3))
    for side, order in enumerate((range(len(words)), reversed(range(len(words))))):
        seen: dict[str, int] = {}
        for index in order:
            gaps = [abs(index - seen[word]) for word in words[index] if word in seen]
            counts[index, side] = [sum(gap <= most for gap in gaps) for most in (1, NEAR, REACH)]
            seen.update(dict.fromkeys(words[index], index))
    flat = counts.reshape(len(words), -1).T
    sizes = np.array([len(x) for x in words])
    return [*np.log1p(flat), *(flat / (sizes + 1)), np.log1p(sizes)]


def _shape(passage: Passage) -> list[np.ndarray]:
    index = np.arange(len(passage))
    opens = passage.opens_paragraph.astype(float)
    return [
        np.log1p([min(len(sentence.words), 60) for sentence in passage.sentences]),
        np.array([sentence.dialogue for sentence in passage.sentences]),
        opens,
        _mean(_around(opens)),
        index == 0,
        np.log1p(np.minimum(index, NEAR)),
        np.log1p(np.minimum(index[::-1], NEAR)),
    ]


def _around(values: np.ndarray) -> np.ndarray:
    """For each position, the values of its neighbours, NaN past the ends."""
    padded = np.concatenate([[np.nan] * NEAR, values, [np.nan] * NEAR])
    return np.delete(sliding_window_view(padded, 2 * NEAR + 1), NEAR, axis=1)


def _mean(rows: np.ndarray) -> np.ndarray:
    """Each row's mean without its NaNs, or 0."""
    known = ~np.isnan(rows)
    mean: np.ndarray = np.where(known, rows, 0).sum(1) / np.maximum(known.sum(1), 1)
    return mean


def _known(values: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), 0, values)
