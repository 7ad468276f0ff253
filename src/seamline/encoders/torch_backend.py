"""The torch back end: any hub encoder, in float, on the CPU or a GPU."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from seamline.encoders.checkpoint import first_position, read_changes, read_config, read_leanings
from seamline.encoders.leanings import members
from seamline.encoders.protocol import States, Tokens
from seamline.encoders.runtime import read_tokenizer
from seamline.errors import SeamlineError

_TOKENS_A_BATCH = 8192
_WINDOW_WITHOUT_LIMIT = 512  # for XLNet, whose positions are relative


class TorchEncoder:
    """Runs padded batches of sequences of similar length."""

    def __init__(
        self,
        folder: Path,
        name: str,
        layers: Sequence[int],
        *,
        salience: bool,
        changes: Path | None,
        device: str,
    ) -> None:
        if device.startswith("cuda") and not torch.cuda.is_available():
            raise SeamlineError("torch finds no CUDA device: leave out --device to use the CPU")
        logging.set_verbosity_error()  # the report of unused pretraining heads is noise here
        logging.disable_progress_bar()
        attention = "eager" if salience else None  # the faster kinds return no weights
        model = AutoModel.from_pretrained(
            folder, dtype=torch.float32, attn_implementation=attention
        )
        for key, change in (read_changes(changes) if changes else {}).items():
            model.get_parameter(key).data += torch.from_numpy(change)
        self._model = model.to(device).eval()
        self._leanings = read_leanings(changes)
        self._layers, self._salience = layers, salience
        self._lock = threading.Lock()  # torch spreads one call over the cores itself
        config = read_config(folder)
        self._has_segments = config.get("type_vocab_size", 0) > 1
        self.signature = f"{name}|torch-{device}"
        self.tokenizer = read_tokenizer(
            AutoTokenizer.from_pretrained(folder).backend_tokenizer.to_str()
        )
        self.width: int = model.config.hidden_size
        positions = config.get("max_position_embeddings", _WINDOW_WITHOUT_LIMIT)
        self.window: int = positions - first_position(config)

    def run(self, sequences: Sequence[Tokens]) -> list[States]:
        results: dict[int, States] = {}
        for batch in _batches(sequences):
            with self._lock, torch.inference_mode():
                states = self._run_batch([sequences[index] for index in batch])
            results.update(zip(batch, states, strict=True))
        return [results[index] for index in range(len(sequences))]

    def _run_batch(self, batch: list[Tokens]) -> list[States]:
        def padded(rows: list[torch.Tensor]) -> torch.Tensor:
            return pad_sequence(rows, batch_first=True).to(self._model.device)

        inputs = {
            "input_ids": padded([torch.tensor(x.ids) for x in batch]),
            "attention_mask": padded([torch.ones(len(x.ids), dtype=torch.long) for x in batch]),
        }
        if self._has_segments:
            inputs["token_type_ids"] = padded([torch.tensor(x.segments) for x in batch])
        with ExitStack() as hooks:
            if self._leanings is not None:
                slots = padded([torch.tensor(members(x.segments)) for x in batch])[:, None]
                for layer, table in zip(self._model.encoder.layer, self._leanings, strict=False):
                    lean = partial(_lean, slots, slots.new_tensor(table))
                    hooks.enter_context(layer.register_forward_pre_hook(lean))
            output = self._model(
                **inputs, output_hidden_states=True, output_attentions=self._salience
            )
        layers = torch.stack([output.hidden_states[layer] for layer in self._layers], 1).cpu()
        salience = None
        if self._salience:
            attention = output.attentions[max(self._layers) - 1]
            salience = attention.mean(1).diagonal(dim1=1, dim2=2).cpu().numpy()
        return [
            States(
                layers[row, :, : len(x.ids)].numpy().copy(),
                None if salience is None else salience[row, : len(x.ids)].copy(),
            )
            for row, x in enumerate(batch)
        ]


def _lean(
    slots: torch.Tensor, table: torch.Tensor, layer: torch.nn.Module, inputs: tuple[Any, ...]
) -> tuple[Any, ...]:
    """Replace a layer's attention mask with its leanings. Padding belongs to no slot."""
    padding = ~slots.any(-1)[:, :, None]
    return inputs[0], (slots @ table @ slots.mT).masked_fill(padding, -torch.inf), *inputs[2:]


def _batches(sequences: Sequence[Tokens]) -> Iterator[list[int]]:
    order = sorted(range(len(sequences)), key=lambda index: -len(sequences[index].ids))
    start = 0
    while start < len(order):
        size = max(1, _TOKENS_A_BATCH // len(sequences[order[start]].ids))
        yield order[start : start + size]
        start += size
