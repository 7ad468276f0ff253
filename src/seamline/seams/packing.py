"""How several sentences share one pass of the reader."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# A seam is decided near the join; the sentence encoder reads what lies between.
OPENING_PIECES = 34
CLOSING_PIECES = 14
WINDOW_SENTENCES = 13
WINDOW_PIECES = 350


@dataclass(frozen=True)
class Packed:
    """`[CLS] a [SEP] b [SEP] ...`, with segment ids that alternate by sentence."""

    ids: NDArray[np.int64]
    segments: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    def means(self, states: NDArray[np.float32]) -> NDArray[np.float32]:
        """Each sentence's mean token state."""
        lengths = (self.ends - self.starts).astype(np.float32)
        return np.asarray(np.add.reduceat(states, self.starts) / lengths[:, None], np.float32)


def ends_of(pieces: Sequence[int]) -> tuple[int, ...]:
    """A sentence's word pieces, less the middle of a very long one."""
    if len(pieces) <= OPENING_PIECES + CLOSING_PIECES:
        return tuple(pieces)
    return (*pieces[:OPENING_PIECES], *pieces[-CLOSING_PIECES:])


def pack(sentences: Sequence[Sequence[int]], *, opener: int, separator: int) -> Packed:
    """Lay consecutive sentences out as one sequence."""
    lengths = np.array([len(pieces) + 1 for pieces in sentences], np.int64)
    ends = 1 + np.cumsum(lengths)
    ids = [opener, *(piece for pieces in sentences for piece in (*pieces, separator))]
    segments = np.concatenate([[0], np.repeat(np.arange(len(sentences)) % 2, lengths)])
    return Packed(np.array(ids, np.int64), segments.astype(np.int64), ends - lengths, ends)


def windows(sentences: Sequence[Sequence[int]]) -> list[range]:
    """Cover the sentences with windows that share two, so each is read with both neighbours.

    Where a window ends depends on the words there, not on a count from the start. An edit
    therefore changes the windows around it and leaves the rest as they were.
    """
    result: list[range] = []
    start = 0
    while True:
        stop, pieces = start, 0
        while stop < len(sentences) and stop - start < WINDOW_SENTENCES:
            pieces += len(sentences[stop]) + 1
            if pieces > WINDOW_PIECES:
                break
            stop += 1
        if stop == len(sentences):
            return [*result, range(start, stop)]
        stop = min(range(stop - 2, stop + 1), key=lambda end: sum(sentences[end - 1]) % 251)
        result.append(range(start, stop))
        start = stop - 2
