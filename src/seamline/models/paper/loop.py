"""The training loop: Adam, clipping, and the epoch that does best on validation rows."""

from collections.abc import Callable, Mapping, Sequence, Sized
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn

from seamline.errors import SeamlineError
from seamline.models.paper.layers import passes
from seamline.models.protocol import Progress

_DIVERGED = "Training diverged: lower --param learning_rate."


def train(
    network: nn.Module,
    windows: Sequence[Sized],
    targets: Tensor,
    loss: Callable[[Tensor, Tensor], Tensor],
    validate: Callable[[], float],
    options: Mapping[str, Any],
    progress: Progress,
) -> int:
    """Leave the network at its best epoch, and return that epoch. `loss` sums over rows."""
    optimiser = torch.optim.Adam(
        network.parameters(), options["learning_rate"], eps=options["epsilon"], fused=True
    )
    epochs, best, best_epoch, best_state = options["epochs"], -float("inf"), 0, {}
    for epoch in range(1, epochs + 1):
        network.train()
        batches = torch.randperm(len(windows)).split(options["batch"])
        for step, batch in enumerate(batches, 1):
            optimiser.zero_grad()
            for indices in passes(windows, batch.tolist()):
                outputs = network([windows[index] for index in indices])
                cost = loss(outputs, targets[indices]) / len(batch)
                if not cost.isfinite():
                    raise SeamlineError(_DIVERGED)
                cost.backward()
            if options["clip"]:
                nn.utils.clip_grad_norm_(network.parameters(), options["clip"])
            optimiser.step()
            progress("Training", (epoch - 1) * len(batches) + step, epochs * len(batches))
        network.eval()
        if (result := validate()) > best:
            best, best_epoch, best_state = result, epoch, deepcopy(network.state_dict())
    if not best_epoch:
        raise SeamlineError(_DIVERGED)
    network.load_state_dict(best_state)
    return best_epoch
