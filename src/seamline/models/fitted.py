"""Everything that training produces."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seamline.errors import SeamlineError
from seamline.models.groups import part_name
from seamline.models.part import Part
from seamline.models.prediction import Prediction
from seamline.models.protocol import Row, Setup
from seamline.models.reading import obstacle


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

    def name_of(self, per: object) -> str | None:
        """The key in `parts` for a `per` value, in whatever case it was typed."""
        if None in self.parts:
            return None
        wanted = part_name(per)
        for name in self.parts:
            if str(name).casefold() == wanted.casefold():
                return name
        known = ", ".join(map(str, self.parts))
        if per is None:
            raise SeamlineError(
                f"This scorer has a model for each of {known}: give a table, and the column that "
                "says which with --per."
            )
        raise SeamlineError(f"This scorer has no model for {wanted!r}, only for {known}.")

    def part(self, per: object) -> Part:
        return self.parts[self.name_of(per)]

    def part_for(self, row: Row, per: object) -> Part | Prediction:
        """The part that scores the row, or the record that says why none does."""
        if found := obstacle(row):
            return Prediction(status=found[0], reason=found[1])
        if self.pairs and row.context is None:
            raise SeamlineError("This scorer judges (context, text) pairs: give --context.")
        if not self.pairs and row.context is not None:
            raise SeamlineError("This scorer judges single texts: leave out --context.")
        try:
            return self.part(per)
        except SeamlineError as unknown:
            if per is None:
                raise
            return Prediction(status="no_model", reason=str(unknown))
