"""Score how coherent a text is, see where a reader will stumble, and learn your raters' scores."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from seamline.errors import SeamlineError
from seamline.version import __version__

if TYPE_CHECKING:
    from seamline.analysis import Checker, check, check_many, download, follows
    from seamline.models.pairs.transformer import GallettiFeatures
    from seamline.models.scorer import Scorer
    from seamline.records import Analysis

__all__ = [
    "Analysis",
    "Checker",
    "GallettiFeatures",
    "Scorer",
    "SeamlineError",
    "__version__",
    "check",
    "check_many",
    "download",
    "follows",
]

# Imported on first use, so that a command pays only for what it runs.
_HOMES = {
    "Analysis": "records",
    "GallettiFeatures": "models.pairs.transformer",
    "Scorer": "models.scorer",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'seamline' has no attribute {name!r}")
    return getattr(import_module(f"seamline.{_HOMES.get(name, 'analysis')}"), name)
