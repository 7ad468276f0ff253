"""Everything that training produces. It can score without importing scikit-learn, which is slow."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seamline.encoders.cache import Cache
from seamline.errors import SeamlineError
from seamline.models.groups import part_name
from seamline.models.part import Part
from seamline.models.prediction import Prediction
from seamline.models.protocol import Model, Row, Setup
from seamline.models.reading import as_row, obstacle, read, row_of
from seamline.version import __version__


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

    @property
    def reader(self) -> Model[Any]:
        """Any part's model: they all read a row alike."""
        return next(iter(self.parts.values())).model

    @property
    def signature(self) -> str:
        model = f"model:{self.name}@{self.identity}"
        return "|".join([f"seamline:{__version__}", model, *self.reader.signature])

    def assess(self, row: Any, *, per: object = None, id: str | None = None) -> Prediction:
        item = as_row(row)
        found = self.part_for(row_of(item), per)
        if isinstance(found, Part):
            found = found.predict(read(item, found.model, Cache()))
        return replace(found, id=id, signature=self.signature)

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
