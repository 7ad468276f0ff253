"""The ONNX Runtime back end: int8, one sequence a call, one single-threaded call a core.

Dynamic int8 takes its scales from its whole input, so batching would tie a text's result to its
neighbours.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from seamline.encoders.checkpoint import first_position, read_config
from seamline.encoders.leanings import members
from seamline.encoders.protocol import States, Tokens
from seamline.encoders.workers import ordered_map

PROBE_WIDTH = 64


def open_session(model: Path | bytes, *, unsigned: bool = False) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it keeps a plan for every length it has seen
    options.log_severity_level = 3
    options.add_session_config_entry("session.x64quantprecision", str(int(unsigned)))
    return onnxruntime.InferenceSession(
        model,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # the fused operator is three times slower
    )


def feeder(session: onnxruntime.InferenceSession) -> Callable[[Tokens], dict[str, np.ndarray]]:
    """What turns a sequence into the inputs that this graph takes."""
    leans = any(each.name == "members" for each in session.get_inputs())

    def feed(tokens: Tokens) -> dict[str, np.ndarray]:
        inputs: dict[str, np.ndarray] = {"ids": tokens.ids, "segments": tokens.segments}
        return inputs | {"members": members(tokens.segments)} if leans else inputs

    return feed


def saturates(probe: Path) -> bool:
    """Whether this CPU clips sums of int8 products, as x86 does without VNNI.

    Such a CPU needs unsigned weights, which would nearly halve the speed of the others.
    """
    ones = np.ones((4, PROBE_WIDTH), np.float32)
    [sums] = open_session(probe).run(None, {"ones": ones})
    return not np.allclose(sums, PROBE_WIDTH * 127, rtol=0.01)


def read_tokenizer(serialised: str) -> Tokenizer:
    """A tokenizer that keeps every piece, and reads `[SEP]` in a user's text as text."""
    tokenizer = Tokenizer.from_str(serialised)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


class OnnxEncoder:
    """Runs a folder written by `compile_encoder`."""

    def __init__(self, folder: Path, name: str) -> None:
        config = read_config(folder)
        self.signature = f"{name}|int8"
        self.tokenizer = read_tokenizer((folder / "tokenizer.json").read_text(encoding="utf-8"))
        self.width: int = config["hidden_size"]
        self.window: int = config["max_position_embeddings"] - first_position(config)
        self._session = open_session(
            folder / "model.onnx", unsigned=saturates(folder / "probe.onnx")
        )
        self._feed = feeder(self._session)

    def run(self, sequences: Sequence[Tokens]) -> list[States]:
        return list(ordered_map(self._run_one, sequences))

    def _run_one(self, tokens: Tokens) -> States:
        layers, *attention = self._session.run(None, self._feed(tokens))
        return States(layers, attention[0].diagonal().copy() if attention else None)
