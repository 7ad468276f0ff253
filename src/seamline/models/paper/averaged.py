"""The baseline with no order at all: the mean of the sentence vectors."""

from collections.abc import Sequence
from typing import Any

from torch import Tensor, nn

from seamline.models.paper.layers import head
from seamline.models.paper.sentences import Intake, SentenceModel, Window


class AveragedNetwork(nn.Module):
    def __init__(self, intake: Intake, outputs: int, dropout: float) -> None:
        super().__init__()
        self.intake = intake
        self.head = head(intake.width, outputs, dropout)

    def forward(self, windows: Sequence[Window]) -> Tensor:
        states, mask = self.intake(windows)
        return self.head(states.sum(1) / mask.sum(1, keepdim=True))


class Averaged(SentenceModel):
    def build(self, outputs: int, **surveyed: Any) -> nn.Module:
        width, dropout = self.setup.options["width"], self.setup.options["dropout"]
        return AveragedNetwork(Intake(surveyed["encoded"], width, dropout), outputs, dropout)
