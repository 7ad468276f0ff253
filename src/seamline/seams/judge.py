"""The second stage of the seam model: a small network weighs each seam among its neighbours."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from seamline.encoders.protocol import Floats
from seamline.seams.evidence import Passage, gather
from seamline.seams.reader import Join, Reading, log_softmax, sound_odds

LAYERS = 2  # each sees one sentence further on both sides


@dataclass(frozen=True, slots=True)
class Verdict:
    """Log-probabilities: `joins[i]` for the seam after sentence i, `roles[i]` for the sentence."""

    joins: np.ndarray
    roles: np.ndarray
    reading: Reading | None

    @property
    def odds(self) -> np.ndarray:
        """The log-odds that each seam is sound."""
        return sound_odds(self.joins)


class Judge:
    """A residual convolution over the rows of evidence, as a few members whose votes are summed."""

    def __init__(self, weights: Path) -> None:
        self._arrays = load_file(weights)

    def __call__(self, passage: Passage, reading: Reading | None) -> Verdict:
        rows = (gather(passage, reading) - self._arrays["centre"]) / self._arrays["spread"]
        hidden = np.maximum(self._linear("embed", rows[None]), 0)
        for layer in range(LAYERS):
            edge = np.zeros_like(hidden[:, :1])
            padded = np.concatenate([edge, hidden, edge], axis=1)
            three = np.concatenate([padded[:, :-2], hidden, padded[:, 2:]], axis=2)
            hidden = hidden + np.maximum(self._linear(f"mix{layer}", three), 0)
        logits = self._linear("decide", hidden).mean(0, dtype=np.float64)
        joins, roles = logits[1:, : len(Join)], logits[:, len(Join) :]
        return Verdict(log_softmax(joins), log_softmax(roles), reading)

    def _linear(self, name: str, rows: Floats) -> Floats:
        weight, bias = self._arrays[f"{name}.weight"], self._arrays[f"{name}.bias"]
        # vecdot stays on this thread; a matrix product would start BLAS's own beside the workers.
        result: Floats = np.vecdot(rows[:, :, None], weight[:, None]) + bias[:, None]
        return result
