"""Everything that training produces."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seamline.models.part import Part
from seamline.models.protocol import Setup


@dataclass(frozen=True)
class Fitted:
    """`identity` is a hash of the training rows and choices. `fingerprints` hash each row."""

    name: str
    pairs: bool
    setup: Setup
    parts: dict[str | None, Part]
    fingerprints: NDArray[np.int64]
    identity: str
    notes: list[str]
    columns: dict[str, str]
    parameters: dict[str, Any]
