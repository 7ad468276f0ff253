"""A BERT-like model's weights, under one set of names whatever its family."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from seamline.encoders.leanings import COLUMNS
from seamline.encoders.protocol import Floats

_ACTIVATIONS = {"gelu": "BiasGelu", "gelu_new": "FastGelu"}
_STEPS = {"change": "step", "up": "up_step"}  # what an int8 matrix is multiplied by
_BERT_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "contract_norm": "output.LayerNorm",
}
_ALBERT_PARTS = {
    "query": "attention.query",
    "key": "attention.key",
    "value": "attention.value",
    "mix": "attention.dense",
    "mix_norm": "attention.LayerNorm",
    "expand": "ffn",
    "contract": "ffn_output",
    "contract_norm": "full_layer_layer_norm",
}


def read_config(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    return config


def is_supported(folder: Path) -> bool:
    """Whether Seamline can build this model's graph itself."""
    config = read_config(folder)
    return (
        config.get("model_type") in ("bert", "albert", "roberta", "xlm-roberta")
        and config.get("hidden_act") in _ACTIVATIONS
        and config.get("position_embedding_type", "absolute") == "absolute"
        and config.get("num_hidden_groups", 1) == config.get("inner_group_num", 1) == 1
        and all((folder / name).is_file() for name in ("model.safetensors", "tokenizer.json"))
    )


def depth(config: dict[str, Any]) -> int:
    """How many layers a model has, under any family's name for that."""
    return next(config[x] for x in ("num_hidden_layers", "n_layer", "n_layers") if x in config)


def first_position(config: dict[str, Any]) -> int:
    """RoBERTa numbers its positions from after the padding id."""
    return config["pad_token_id"] + 1 if "roberta" in config["model_type"] else 0


def read_changes(path: Path) -> dict[str, Floats]:
    """What fine-tuning added to each weight: a whole matrix, or two thin ones to multiply."""
    arrays = load_file(path)

    def read(kind: str, name: str) -> Floats:
        step = arrays.get(f"{_STEPS[kind]}.{name}", np.float32(1))
        values: Floats = arrays[f"{kind}.{name}"] * step
        return values

    names = [key.removeprefix("change.") for key in arrays if key.startswith("change.")]
    changes = {name: read("change", name) for name in names}
    return {x: read("up", x) @ y if f"up.{x}" in arrays else y for x, y in changes.items()}


def read_leanings(path: Path | None) -> Floats | None:
    """A table for each layer and head, if fine-tuning gave attention any leanings."""
    leanings = load_file(path).get("leanings") if path else None
    return None if leanings is None else leanings[:, :, COLUMNS]


class Checkpoint:
    """The weights of a supported model, with fine-tuned `changes` added."""

    def __init__(self, folder: Path, changes: Path | None = None) -> None:
        self.config = read_config(folder)
        self.shares_layers = self.config["model_type"] == "albert"
        self.activation = _ACTIVATIONS[self.config["hidden_act"]]
        self.leanings = read_leanings(changes)
        self.arrays = {
            name.removeprefix("bert.")
            .removeprefix("albert.")
            .removeprefix("roberta.")
            .replace(".gamma", ".weight")
            .replace(".beta", ".bias"): array
            for name, array in load_file(folder / "model.safetensors").items()
        }
        for name, change in (read_changes(changes) if changes else {}).items():
            self.arrays[name] = self.arrays[name] + change

    def part(self, layer: int, role: str) -> str:
        """The name of one module of a layer, counted from 0."""
        if self.shares_layers:
            return f"encoder.albert_layer_groups.0.albert_layers.0.{_ALBERT_PARTS[role]}"
        return f"encoder.layer.{layer}.{_BERT_PARTS[role]}"

    def weight(self, *modules: str) -> Floats:
        return np.concatenate([self.arrays[f"{x}.weight"] for x in modules], dtype=np.float32)

    def bias(self, *modules: str) -> Floats:
        return np.concatenate([self.arrays[f"{x}.bias"] for x in modules], dtype=np.float32)
