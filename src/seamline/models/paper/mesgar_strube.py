"""Mesgar and Strube (2018): how the closest words of neighbouring sentences change along a text."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from seamline.errors import SeamlineError
from seamline.models.paper.layers import pad
from seamline.models.paper.neural import PAPER_TRAINING
from seamline.models.paper.words import WORDS, Lexicon, WordModel, Words


def continuities(states: Tensor, lengths: Sequence[int]) -> Tensor:
    """From one text's word states, a number for each run of three sentences."""
    if len(lengths) < 3:
        return states[:0, 0]
    positions = torch.arange(sum(lengths)).split(list(lengths))
    where, mask = pad(positions, states.device)
    with torch.no_grad():
        products = states[where[:-1]] @ states[where[1:]].mT
        real = mask[:-1, :, None] & mask[1:, None]
        closest = products.masked_fill(~real, -torch.inf).flatten(1).argmax(1, keepdim=True)
    left = where[:-1].gather(1, closest // where.shape[1])[:, 0]
    right = where[1:].gather(1, closest % where.shape[1])[:, 0]
    relations = (states[left] + states[right]) / 2
    return (relations[:-1] * relations[1:]).mean(1).relu()


class MesgarStrubeNetwork(nn.Module):
    def __init__(
        self, lexicon: Lexicon, outputs: int, hidden: int, window: int, dropout: float
    ) -> None:
        super().__init__()
        self.lexicon, self.window = lexicon, window
        self.lstm = nn.LSTM(lexicon.dimensions, hidden, batch_first=True)
        self.patterns = nn.Sequential(
            nn.Dropout(dropout),
            nn.Conv1d(1, 1, 4, padding=1),
            nn.LeakyReLU(),
            nn.Linear(window - 1, 100),
            nn.Tanh(),
            nn.Linear(100, outputs),
        )

    def forward(self, windows: Sequence[Words]) -> Tensor:
        words, _ = self.lexicon([[word for x in window for word in x] for window in windows])
        rows = []
        for states, window in zip(self.lstm(words)[0], windows, strict=True):
            changes = continuities(states, [len(sentence) for sentence in window])
            rows.append(nn.functional.pad(changes, (0, self.window - len(changes))))
        return self.patterns(torch.stack(rows)[:, None])[:, 0]


class MesgarStrube(WordModel):
    """Its linear layer has a weight for each position, hence the short window."""

    defaults: ClassVar[Mapping[str, Any]] = WORDS | {"hidden": 50, "window": 100}
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {"paper": PAPER_TRAINING | {"hidden": 300}}

    def prepare(self) -> None:
        super().prepare()
        if self.setup.options["window"] < 3:
            raise SeamlineError("The parameter window must be at least 3.")

    def build(self, outputs: int, **surveyed: Any) -> nn.Module:
        sizes = (self.setup.options[name] for name in ("hidden", "window", "dropout"))
        return MesgarStrubeNetwork(Lexicon(**surveyed), outputs, *sizes)
