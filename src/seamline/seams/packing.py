"""How several sentences share one pass of the reader."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

# A seam is decided near the join; the sentence encoder reads what lies between.
OPENING_PIECES = 34
CLOSING_PIECES = 14


@dataclass(frozen=True)
class Packed:
    """`[CLS] a [SEP] b [SEP] ...`, with segment ids that alternate by sentence."""

    ids: NDArray[np.int64]
    segments: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    def pooling(self) -> NDArray[np.float32]:
        """A matrix that turns token states into each sentence's separator and mean states."""
        matrix = np.zeros((len(self.starts), 2, len(self.ids)), np.float32)
        for rows, start, end in zip(matrix, self.starts, self.ends, strict=True):
            rows[0, end - 1] = 1
            rows[1, start:end] = 1 / (end - start)
        return matrix.reshape(-1, len(self.ids))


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
