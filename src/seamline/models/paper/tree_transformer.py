"""The baseline that tests the paper's claim: the same transformer on the plain chain."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from torch import nn

from seamline.models.paper.sentences import (
    PAPER_SENTENCES,
    SENTENCES,
    Intake,
    SentenceModel,
    Window,
)
from seamline.models.paper.transformer import StructuredTransformer

TRANSFORMER = SENTENCES | {"layers": 2, "heads": 4}
PAPER_TRANSFORMER = PAPER_SENTENCES | {"layers": 4}


class TreeTransformer(SentenceModel):
    defaults: ClassVar[Mapping[str, Any]] = TRANSFORMER
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {"paper": PAPER_TRANSFORMER}

    def wiring(self, window: Window) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        previous = np.arange(len(window)) - 1
        return np.stack([previous[1:], previous[1:] + 1], 1), previous

    def build(self, outputs: int, **surveyed: Any) -> nn.Module:
        width, layers, heads, dropout = (
            self.setup.options[name] for name in ("width", "layers", "heads", "dropout")
        )
        intake = Intake(surveyed["encoded"], width, dropout)
        return StructuredTransformer(intake, self.wiring, outputs, layers, heads, dropout)
