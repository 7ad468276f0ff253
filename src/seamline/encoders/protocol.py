"""What every encoder back end offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Tokens:
    """One sequence, special tokens included, no longer than the encoder's window."""

    ids: Ints
    segments: Ints


@dataclass(frozen=True, slots=True)
class States:
    """`layers` is (layer, token, width); `salience` is each token's last attention to itself."""

    layers: Floats
    salience: Floats | None = None


class Encoder(Protocol):
    """A frozen transformer. A sequence's states never depend on the others in the call."""

    signature: str
    tokenizer: Tokenizer  # never pads or truncates
    width: int
    window: int

    def run(self, sequences: Sequence[Tokens]) -> list[States]: ...
