"""Dong, Zhang and Yang (2017): filters over words, an LSTM over sentences, attention on both."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from torch import Tensor, nn

from seamline.models.paper.layers import weighted_mean
from seamline.models.paper.neural import PAPER_TRAINING
from seamline.models.paper.words import WORDS, Lexicon, WordModel, Words


class AttentionPool(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Sequential(
            nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1, bias=False)
        )

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        return weighted_mean(states, self.score(states)[..., 0], mask)


class DongNetwork(nn.Module):
    def __init__(self, lexicon: Lexicon, outputs: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.lexicon = lexicon
        self.dropout = nn.Dropout(dropout)
        self.filters = nn.Conv1d(lexicon.dimensions, hidden, 5, padding=2)
        self.over_words = AttentionPool(hidden)
        self.lstm = nn.LSTM(hidden, hidden, batch_first=True)
        self.over_sentences = AttentionPool(hidden)
        self.output = nn.Linear(hidden, outputs)

    def forward(self, windows: Sequence[Words]) -> Tensor:
        sentences, mask = self.lexicon.each_sentence(windows, self._sentence)
        return self.output(self.over_sentences(self.lstm(sentences)[0], mask))

    def _sentence(self, words: Tensor, mask: Tensor) -> Tensor:
        return self.over_words(self.filters(self.dropout(words).mT).mT, mask)


class Dong(WordModel):
    defaults: ClassVar[Mapping[str, Any]] = WORDS | {"hidden": 100, "dropout": 0.5}
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {"paper": PAPER_TRAINING}

    def build(self, outputs: int, **surveyed: Any) -> nn.Module:
        options = self.setup.options
        return DongNetwork(Lexicon(**surveyed), outputs, options["hidden"], options["dropout"])
