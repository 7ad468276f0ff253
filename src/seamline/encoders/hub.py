"""Fetching models from the Hugging Face hub, and where Seamline keeps what it makes of them."""

import os
from pathlib import Path

from seamline.errors import SeamlineError

_SETTINGS = [
    "config.json",
    "tokenizer*",
    "special_tokens_map.json",
    "spiece.model",
    "vocab.*",
    "merges.txt",
]
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_PATIENCE = 15  # seconds


def cache_folder() -> Path:
    """`SEAMLINE_CACHE`, or a folder beside the hub's own cache, so that both move together."""
    from huggingface_hub import constants

    default = Path(constants.HF_ASSETS_CACHE) / "seamline"
    return Path(os.environ.get("SEAMLINE_CACHE") or default).expanduser()


def fetch(name: str, revision: str) -> Path:
    """Return the model's snapshot folder. The network is used only if files are missing."""
    from huggingface_hub import model_info, snapshot_download, try_to_load_from_cache

    def cached(*files: str) -> Path | None:
        found = (try_to_load_from_cache(name, file, revision=revision) for file in files)
        return next((Path(path).parent for path in found if isinstance(path, str)), None)

    try:
        folder = cached(*_WEIGHTS)
        if folder and cached("config.json") and cached("tokenizer.json"):
            return folder
        # Unlike a download, this call is not retried, so a dead network fails at once.
        listing = model_info(name, revision=revision, timeout=_PATIENCE).siblings or []
        weights = [x for x in _WEIGHTS if any(file.rfilename == x for file in listing)]
        if weights:
            patterns = [*_SETTINGS, weights[0]]
            return Path(snapshot_download(name, revision=revision, allow_patterns=patterns))
    except Exception as error:  # the hub client passes on its HTTP library's own errors
        raise SeamlineError(
            f"could not fetch the encoder {name} ({type(error).__name__}): check its name and "
            "the network; `seamline download --scorers` fetches the standard ones for use offline"
        ) from error
    raise SeamlineError(f"{name} has no {' or '.join(_WEIGHTS)}: choose another encoder")
