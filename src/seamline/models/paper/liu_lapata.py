"""Liu and Lapata (2018): attention that is a distribution over trees, for words and sentences."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from seamline.errors import SeamlineError
from seamline.models.paper.neural import PAPER_TRAINING
from seamline.models.paper.words import WORDS, Lexicon, WordModel, Words

_SCORE_LIMIT = 10.0  # keeps the Laplacian well enough conditioned to invert


def tree_marginals(edges: Tensor, roots: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
    """P(i is the parent of j) and P(j is the root), from scores, by the matrix-tree theorem."""
    own = torch.eye(mask.shape[1], dtype=torch.bool, device=mask.device)
    real = mask[:, :, None] & mask[:, None] & ~own
    weights = edges.clamp(-_SCORE_LIMIT, _SCORE_LIMIT).double().exp() * real
    rooted = roots.clamp(-_SCORE_LIMIT, _SCORE_LIMIT).double().exp() * mask
    laplacian = torch.diag_embed(weights.sum(1) + ~mask) - weights  # padding is an identity block
    inverse = torch.cat([rooted[:, None], laplacian[:, 1:]], 1).inverse()
    later = ~own[0]
    as_child = (inverse.diagonal(dim1=1, dim2=2) * later)[:, None]
    parents = weights * (as_child - inverse.mT * later[:, None])
    return parents.to(edges.dtype), (rooted * inverse[:, :, 0]).to(edges.dtype)


class StructuredLevel(nn.Module):
    """A bidirectional RNN, structured attention and max pooling: one vector for a sequence."""

    def __init__(self, inputs: int, hidden: int, semantic: int, gru: bool) -> None:
        super().__init__()
        cell, structural = nn.GRU if gru else nn.LSTM, 2 * hidden - semantic
        self.onward = cell(inputs, hidden, batch_first=True)
        self.backward = cell(inputs, hidden, batch_first=True)
        self.as_parent, self.as_child = (nn.Linear(structural, structural) for _ in range(2))
        self.pairing = nn.Linear(structural, structural, bias=False)
        self.as_root = nn.Linear(structural, 1, bias=False)
        self.root = nn.Parameter(torch.zeros(semantic))
        self.combine = nn.Sequential(nn.Linear(3 * semantic, semantic), nn.LeakyReLU())

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        halves = self.onward(inputs)[0], _flip(self.backward(_flip(inputs, mask))[0], mask)
        cut = len(self.root) // 2
        meaning = torch.cat([half[..., :cut] for half in halves], -1)
        structure = torch.cat([half[..., cut:] for half in halves], -1)
        edges = self.pairing(self.as_parent(structure).tanh()) @ self.as_child(structure).tanh().mT
        parents, roots = tree_marginals(edges, self.as_root(structure)[..., 0], mask)
        above = roots[..., None] * self.root + parents.mT @ meaning
        states = self.combine(torch.cat([meaning, above, parents @ meaning], -1))
        return states.masked_fill(~mask[..., None], -torch.inf).amax(1)


def _flip(states: Tensor, mask: Tensor) -> Tensor:
    """Reverse each row's real positions, so that padding is never read first."""
    order = (mask.sum(1, keepdim=True) - 1 - torch.arange(mask.shape[1]).to(mask.device)).clamp(0)
    return states[torch.arange(len(states))[:, None], order]


class LiuLapataNetwork(nn.Module):
    def __init__(
        self, lexicon: Lexicon, outputs: int, hidden: int, semantic: int, gru: bool, dropout: float
    ) -> None:
        super().__init__()
        self.lexicon = lexicon
        self.over_words = StructuredLevel(lexicon.dimensions, hidden, semantic, gru)
        self.over_sentences = StructuredLevel(semantic, hidden, semantic, gru)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(semantic, outputs)

    def forward(self, windows: Sequence[Words]) -> Tensor:
        sentences, mask = self.lexicon.each_sentence(windows, self.over_words)
        return self.output(self.dropout(self.over_sentences(self.dropout(sentences), mask)))


class LiuLapata(WordModel):
    defaults: ClassVar[Mapping[str, Any]] = WORDS | {"hidden": 40, "semantic": 50, "gru": False}
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": PAPER_TRAINING | {"hidden": 300, "semantic": 100, "clip": 0.0}
    }

    def prepare(self) -> None:
        super().prepare()
        semantic = self.setup.options["semantic"]
        if semantic % 2 or not 0 < semantic < 2 * self.setup.options["hidden"]:
            raise SeamlineError("The parameter semantic must be even, and below twice hidden.")

    def build(self, outputs: int, **surveyed: Any) -> nn.Module:
        sizes = (self.setup.options[name] for name in ("hidden", "semantic", "gru", "dropout"))
        return LiuLapataNetwork(Lexicon(**surveyed), outputs, *sizes)
