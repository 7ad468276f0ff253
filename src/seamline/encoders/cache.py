"""Arrays that training has computed, kept so that no text is encoded twice."""

import hashlib
import json
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Cache:
    """One file an entry, renamed into place whole, so runs can be killed or share a folder.

    Without a folder it keeps nothing, which is how scoring runs.
    """

    folder: Path | None = None

    def fetch(self, key: Sequence[str], compute: Callable[[], Arrays]) -> Arrays:
        """The arrays under `key`, which must name everything that they depend on."""
        if self.folder is None:
            return compute()
        name = hashlib.sha256(json.dumps(list(key)).encode()).hexdigest()
        path = self.folder / name[:2] / name[2:40]
        try:
            return load(path.read_bytes())
        except (FileNotFoundError, SafetensorError):  # a power cut can leave an entry short
            arrays = compute()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # vectors reveal their text
        path.parent.mkdir(exist_ok=True)
        unfinished = path.with_suffix(f".{uuid.uuid4().hex}")
        try:
            unfinished.write_bytes(save({name: x.copy(order="C") for name, x in arrays.items()}))
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
        return arrays
