"""Choosing a back end for an encoder, and loading it once a process."""

import hashlib
import re
import tempfile
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from seamline.encoders.catalogue import EncoderSpec, digest
from seamline.encoders.checkpoint import depth, is_supported, read_config
from seamline.encoders.hub import cache_folder
from seamline.encoders.protocol import Encoder
from seamline.encoders.runtime import OnnxEncoder
from seamline.errors import SeamlineError, require_extra

# Raise this whenever the compiled graph changes. Saved scorers rely on its outputs, so a change may
# alter no more than their rounding.
_GRAPH_VERSION = 2
_locks: dict[EncoderSpec, threading.Lock] = {}


def load_encoder(
    spec: EncoderSpec,
    *,
    layers: Sequence[int] = (-1,),
    salience: bool = False,
    device: str = "cpu",
    changes: Path | None = None,
) -> Encoder:
    """Load an encoder that returns the given layers: 0 is the embeddings, and -1 the last.

    `cpu` is int8 ONNX wherever the architecture allows; `cuda` and `torch` (on the CPU) are float.
    `changes` is a file of fine-tuned changes to the weights.
    """
    check_device(device)
    with _locks.setdefault(spec, threading.Lock()):
        return _load(spec, tuple(layers), salience, device, changes and digest(changes), changes)


def check_device(device: str) -> None:
    if not re.fullmatch(r"cpu|torch|cuda(:\d+)?", device):
        raise SeamlineError(f"unknown device {device!r}: choose cpu, cuda, cuda:N or torch")


@cache
def _load(
    spec: EncoderSpec,
    layers: tuple[int, ...],
    salience: bool,
    device: str,
    changes_digest: str | None,
    changes: Path | None,
) -> Encoder:
    key = repr((_GRAPH_VERSION, spec.revision, layers, salience, changes_digest))
    compiled = cache_folder() / "graphs" / hashlib.sha256(key.encode()).hexdigest()[:24]
    if device == "cpu" and compiled.is_dir():
        return OnnxEncoder(compiled, str(spec))
    source = spec.folder()
    layers = _from_start(layers, source)
    if device == "cpu" and is_supported(source):
        _compile(source, compiled, layers, salience, changes)
        return OnnxEncoder(compiled, str(spec))
    require_extra("train", f"Running {spec.name} with torch", "torch", "transformers")
    from seamline.encoders.torch_backend import TorchEncoder

    device = device if device.startswith("cuda") else "cpu"
    return TorchEncoder(
        source, str(spec), layers, salience=salience, changes=changes, device=device
    )


def _from_start(layers: tuple[int, ...], source: Path) -> tuple[int, ...]:
    count = depth(read_config(source))
    if not all(-count <= layer <= count for layer in layers):
        raise SeamlineError(f"the encoder has {count} layers: choose among those, not {layers}")
    return tuple(layer % (count + 1) for layer in layers)


def _compile(
    source: Path, target: Path, layers: tuple[int, ...], salience: bool, changes: Path | None
) -> None:
    """Only a finished folder gets the target's name, and only one process writes it."""
    from filelock import FileLock

    from seamline.encoders.compiler import compile_encoder

    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if target.is_dir():
                return
            with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
                draft = Path(scratch) / "draft"
                draft.mkdir()
                compile_encoder(source, draft, layers, salience=salience, changes=changes)
                draft.rename(target)
    except OSError as error:
        raise SeamlineError(
            f"cannot write to {target.parent} ({error.strerror}): set SEAMLINE_CACHE to a folder "
            "with room"
        ) from error
