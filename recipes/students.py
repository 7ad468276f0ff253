"""The two encoders that `tune_reader` trains, in bfloat16. Each gives a window's token states."""

from collections.abc import Callable

import numpy as np
import torch
from torch.nn import Module, ModuleDict, ModuleList, Parameter
from torch.nn.functional import gelu, layer_norm, linear, pad
from transformers import AlbertModel

from seamline.encoders.catalogue import ALBERT, MBERT
from seamline.encoders.checkpoint import Checkpoint
from seamline.encoders.leanings import COLUMNS, REACH, members
from seamline.seams.packing import Packed

Arrays = dict[str, np.ndarray]
HALF = torch.bfloat16


def int8(matrix: torch.Tensor) -> tuple[np.ndarray, np.ndarray]:
    """A matrix as whole numbers, and the step that each row is counted in."""
    values = matrix.detach().numpy()
    step = np.abs(values).max(1, keepdims=True) / 127 + 1e-12
    return np.rint(values / step).astype(np.int8), step


class AlbertStudent(Module):
    """ALBERT has one shared layer, which is small enough to train and to ship whole."""

    spec = ALBERT
    depth = 10  # the last two passes of the pretrained model serve word prediction, not order

    def __init__(self) -> None:
        super().__init__()
        self.albert = AlbertModel.from_pretrained(
            ALBERT.folder(),
            num_hidden_layers=self.depth,
            hidden_act="gelu_pytorch_tanh",
            add_pooling_layer=False,
        ).requires_grad_(False)
        self.albert.encoder.albert_layer_groups.requires_grad_(True)
        tuned = ((name, x) for name, x in self.albert.named_parameters() if x.requires_grad)
        self.original = {name: x.detach().clone() for name, x in tuned}

    def forward(self, window: Packed) -> torch.Tensor:
        ids, segments = (torch.from_numpy(x)[None] for x in (window.ids, window.segments))
        with torch.autocast("cpu", dtype=HALF):
            return self.albert(ids, token_type_ids=segments).last_hidden_state[0].float()

    def groups(self) -> list[dict]:
        return [{"params": [*map(self.albert.get_parameter, self.original)], "lr": 2e-5}]

    def arrays(self) -> Arrays:
        arrays = {}
        for name, start in self.original.items():
            change = self.albert.get_parameter(name).detach() - start
            if change.ndim == 2:
                arrays[f"change.{name}"], arrays[f"step.{name}"] = int8(change)
            else:
                arrays[f"change.{name}"] = change.numpy()
        return arrays


class Product(Module):
    """Frozen linear maps, side by side, plus `up @ down` (Hu et al., LoRA)."""

    rank = 16

    def __init__(self, checkpoint: Checkpoint, layer: int, *roles: str) -> None:
        super().__init__()
        self.names = [checkpoint.part(layer, role) for role in roles]
        self.weight = torch.from_numpy(checkpoint.weight(*self.names)).to(HALF)
        self.bias = torch.from_numpy(checkpoint.bias(*self.names)).to(HALF)
        outputs, inputs = self.weight.shape
        self.down = Parameter((2 * torch.rand(self.rank, inputs) - 1) / inputs**0.5)
        self.up = Parameter(torch.zeros(outputs, self.rank))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        states = states.to(HALF)
        narrow = linear(states, self.down.to(HALF))
        return linear(states, self.weight, self.bias).addmm_(narrow, self.up.to(HALF).T)

    def arrays(self) -> Arrays:
        arrays = {}
        for module, up in zip(self.names, self.up.chunk(len(self.names)), strict=True):
            name = f"{module}.weight"
            arrays[f"change.{name}"], arrays[f"step.{name}"] = int8(self.down)
            arrays[f"up.{name}"], arrays[f"up_step.{name}"] = (x.T.copy() for x in int8(up.T))
        return arrays


def norm_of(checkpoint: Checkpoint, module: str) -> Callable[[torch.Tensor], torch.Tensor]:
    weight, bias = map(torch.from_numpy, (checkpoint.weight(module), checkpoint.bias(module)))
    return lambda x: layer_norm(x, weight.shape, weight, bias, checkpoint.config["layer_norm_eps"])


class Layer(Module):
    def __init__(self, checkpoint: Checkpoint, number: int) -> None:
        super().__init__()
        self.products = ModuleDict(
            {role: Product(checkpoint, number, role) for role in ("mix", "expand", "contract")}
            | {"project": Product(checkpoint, number, "query", "key", "value")}
        )
        self.mix_norm = norm_of(checkpoint, checkpoint.part(number, "mix_norm"))
        self.contract_norm = norm_of(checkpoint, checkpoint.part(number, "contract_norm"))

    def forward(self, states: torch.Tensor, bias: torch.Tensor) -> torch.Tensor:
        projected = self.products["project"](states).view(len(states), 3, len(bias), -1)
        query, key, value = projected.permute(1, 2, 0, 3).contiguous()
        # On a CPU these plain products are several times faster than torch's fused attention.
        weights = (query * query.shape[-1] ** -0.5 @ key.mT + bias).softmax(-1)
        attended = (weights @ value).transpose(0, 1).flatten(1)
        states = self.mix_norm(states + self.products["mix"](attended))
        expanded = gelu(self.products["expand"](states))
        return self.contract_norm(states + self.products["contract"](expanded))


class BertStudent(Module):
    """Multilingual BERT is too large to ship, so it gets low-rank changes.

    It was pretrained on two segments, so each head starts out leaning to its own sentence and the
    two beside it, and learns its leanings from there.
    """

    spec, depth = MBERT, 12
    frozen = 3  # the lowest layers
    padded_to = 16  # each new length costs the matrix library a new kernel

    def __init__(self) -> None:
        super().__init__()
        checkpoint = Checkpoint(MBERT.folder())
        self.layers = ModuleList(Layer(checkpoint, number) for number in range(self.depth))
        self.layers[: self.frozen].requires_grad_(False)
        start = [-3.0 * (abs(offset) > 1) for offset in range(-REACH, REACH + 1)] + [0.0]
        heads = checkpoint.config["num_attention_heads"]
        self.leanings = Parameter(torch.tensor(start).repeat(self.depth, heads, 1))
        self.tables = [
            torch.from_numpy(checkpoint.weight(f"embeddings.{kind}_embeddings"))
            for kind in ("word", "position", "token_type")
        ]
        self.norm = norm_of(checkpoint, "embeddings.LayerNorm")

    def forward(self, window: Packed) -> torch.Tensor:
        (words, positions, segments), length = self.tables, len(window.ids)
        states = self.norm(words[window.ids] + positions[:length] + segments[window.segments])
        rows = 0, 0, 0, -length % self.padded_to
        states, slots = pad(states, rows), pad(torch.from_numpy(members(window.segments)), rows)
        slots, padding = slots.to(HALF), (-1e4 * ~slots.any(1)).to(HALF)
        for number, layer in enumerate(self.layers):
            with torch.set_grad_enabled(torch.is_grad_enabled() and number >= self.frozen):
                table = self.leanings[number][:, COLUMNS].to(HALF)
                states = layer(states, slots @ table @ slots.T + padding)
        return states[:length]

    def groups(self) -> list[dict]:
        return [
            {"params": [*self.layers[self.frozen :].parameters()], "lr": 6e-4},
            {"params": [self.leanings], "lr": 2e-2},
        ]

    def arrays(self) -> Arrays:
        products = (x for layer in self.layers[self.frozen :] for x in layer.products.values())
        arrays = {name: x for product in products for name, x in product.arrays().items()}
        return arrays | {"leanings": self.leanings.detach().numpy()}
