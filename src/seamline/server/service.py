"""What the routes share: the server's options, its scorer and its threads."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from seamline.server.workers import Workers

if TYPE_CHECKING:
    from seamline.models.scorer import Scorer


@dataclass(frozen=True)
class Service:
    """`language` and `fast` are as in `seamline.check`."""

    language: str | None = None
    fast: bool = False
    scorer: "Scorer | None" = None
    workers: Workers = field(default_factory=Workers)
