"""The structure-aware transformer: attention between sentences, damped along a graph's links."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from seamline.models.paper.layers import head, weighted_mean
from seamline.models.paper.sentences import Intake, Window

# A window's edges, and for each sentence the earlier one whose link to it enters the prior.
Wiring = Callable[[Window], tuple[NDArray[np.int64], NDArray[np.int64]]]
_TINY = 1e-9


class Links(nn.Module):
    """How strongly each sentence and its parent choose each other among their neighbours."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.query, self.key = nn.Linear(width, width), nn.Linear(width, width)

    def forward(self, states: Tensor, adjacent: Tensor, parents: Tensor) -> Tensor:
        normed = self.norm(states)
        scores = self.query(normed) @ self.key(normed).mT / (states.shape[-1] / 2)
        choices = scores.masked_fill(~adjacent, -1e9).softmax(-1) * adjacent
        mutual = (choices * choices.mT).gather(2, parents[..., None])[..., 0]
        return (mutual + _TINY).sqrt()


def prior(strengths: Tensor, lineage: Tensor) -> Tensor:
    """For each pair of sentences, the product of the link strengths on the path between them.

    `lineage[b, i, k]` is 1 where the link above k lies between i and the root. A path is the two
    lineages less what they share. On a chain this is the paper's product over consecutive links.
    """
    logs = lineage * (strengths + _TINY).log()[:, None]
    depth = logs.sum(-1)
    return (depth[:, :, None] + depth[:, None] - 2 * logs @ lineage.mT).clamp(max=0).exp()


class Block(nn.Module):
    """One pre-norm layer. Its attention is multiplied by the prior and not renormalised."""

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.links = Links(width)
        self.norm = nn.LayerNorm(width)
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.dropout = nn.Dropout(dropout)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, width),
            nn.GELU(),
            nn.Dropout(dropout),
            nn.Linear(width, width),
        )

    def forward(self, states: Tensor, damping: Tensor, mask: Tensor) -> Tensor:
        normed = self.norm(states)
        query, key, value = (
            part(normed).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        scores = query @ key.mT / math.sqrt(query.shape[-1])
        weights = scores.masked_fill(~mask[:, None, None], -1e9).softmax(-1) * damping[:, None]
        attended = (self.dropout(weights) @ value).transpose(1, 2).flatten(2)
        states = states + self.dropout(self.mix(attended))
        return states + self.dropout(self.feed_forward(states))


class StructuredTransformer(nn.Module):
    """The blocks, document attention and the head."""

    def __init__(
        self, intake: Intake, wiring: Wiring, outputs: int, layers: int, heads: int, dropout: float
    ) -> None:
        super().__init__()
        self.intake, self.wiring = intake, wiring
        self.blocks = nn.ModuleList(Block(intake.width, heads, dropout) for _ in range(layers))
        self.norm = nn.LayerNorm(intake.width)
        self.attention = nn.Linear(intake.width, 1, bias=False)
        self.head = head(intake.width, outputs, dropout)
        for parameter in self.blocks.parameters():
            if parameter.dim() == 2:
                nn.init.xavier_uniform_(parameter)

    def forward(self, windows: Sequence[Window]) -> Tensor:
        states, mask = self.intake(windows)
        states = states + _positions(*states.shape[1:]).to(states)
        adjacent, parents, lineage = (
            torch.from_numpy(x).to(states.device) for x in wire(windows, self.wiring)
        )
        strengths = torch.zeros_like(mask, dtype=states.dtype)
        for block in self.blocks:
            assert isinstance(block, Block)
            # The hierarchical constraint: a link can only grow stronger with depth.
            strengths = strengths + (1 - strengths) * block.links(states, adjacent, parents)
            states = block(states, prior(strengths, lineage), mask)
        states = self.norm(states)
        return self.head(weighted_mean(states, self.attention(states)[..., 0].tanh(), mask))


def wire(windows: Sequence[Window], wiring: Wiring) -> tuple[NDArray, NDArray, NDArray]:
    """Padded adjacency, parents and lineages. A parent always comes before its child."""
    rows, longest = np.arange(len(windows)), max(map(len, windows))
    adjacent = np.zeros((len(windows), longest, longest), bool)
    parents = np.zeros((len(windows), longest), np.int64)
    for row, window in enumerate(windows):
        edges, above = wiring(window)
        adjacent[row, edges[:, 0], edges[:, 1]] = adjacent[row, edges[:, 1], edges[:, 0]] = True
        parents[row, 1 : len(window)] = above[1:]
    lineage = np.zeros(adjacent.shape, np.float32)
    for sentence in range(1, longest):
        lineage[:, sentence] = lineage[rows, parents[:, sentence]]
        lineage[:, sentence, sentence] = 1
    return adjacent, parents, lineage


def _positions(length: int, width: int) -> Tensor:
    angles = torch.arange(length)[:, None] / 10_000 ** (torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], -1).flatten(1)
