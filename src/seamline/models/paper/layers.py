"""Small layers that several networks use. A mask is true at real positions."""

from collections.abc import Iterable, Iterator, Sequence, Sized

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence


def passes(rows: Sequence[Sized], indices: Iterable[int], room: int = 512) -> Iterator[list[int]]:
    """Split a batch into runs of similar length, each within `room` positions once padded."""
    order = sorted(indices, key=lambda index: -len(rows[index]))
    while order:
        size = max(1, room // len(rows[order[0]]))
        yield order[:size]
        order = order[size:]


def pad(rows: Sequence[Tensor], device: torch.device) -> tuple[Tensor, Tensor]:
    """Rows of different lengths as one tensor, and its mask."""
    padded = pad_sequence(list(rows), batch_first=True).to(device)
    lengths = torch.tensor([len(row) for row in rows], device=device)
    return padded, torch.arange(padded.shape[1], device=device) < lengths[:, None]


def weighted_mean(states: Tensor, scores: Tensor, mask: Tensor) -> Tensor:
    """Average (row, position, width) states by the softmax of their scores."""
    weights = scores.masked_fill(~mask, -torch.inf).softmax(1)
    return (weights[:, None] @ states)[:, 0]


def head(width: int, outputs: int, dropout: float) -> nn.Module:
    """Three linear maps, each half as wide as the last."""
    return nn.Sequential(
        nn.Linear(width, width // 2),
        nn.LeakyReLU(),
        nn.Dropout(dropout),
        nn.Linear(width // 2, width // 4),
        nn.LeakyReLU(),
        nn.Dropout(dropout),
        nn.Linear(width // 4, outputs),
    )
