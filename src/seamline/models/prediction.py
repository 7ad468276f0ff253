"""What a scorer says about one row."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from seamline.models.labels import Label
from seamline.models.protocol import Output
from seamline.models.scale import Scale
from seamline.text.document import Status


@dataclass(frozen=True, slots=True)
class Prediction:
    """Where `prediction` is None, `status` and `reason` say why.

    `value` is the unrounded number, or the upper class's probability where there are two, or the
    predicted class's where there are more. `number` and `rounded` lie on the scale's number axis.
    """

    id: str | None = None
    status: Status | Literal["no_model"] = "ok"
    reason: str | None = None
    prediction: Label | None = None
    value: float | None = None
    flags: tuple[str, ...] = ()
    signature: str | None = None
    number: float | None = None
    rounded: float | None = None
    probabilities: tuple[float, ...] | None = None

    @classmethod
    def from_output(cls, output: Output, scale: Scale) -> "Prediction":
        """Put a model's number or probabilities on the scale."""
        probabilities = None
        if np.ndim(output) == 0:
            value = number = scale.trim(float(output))
            rounded = float(scale.round(number))
        else:
            shares = np.asarray(output, np.float64)
            probabilities = tuple(shares.tolist())
            rounded = float(scale.points[shares.argmax()])
            value = number = float(shares @ scale.points)
            if len(shares) == 2:
                value = float(shares[1])
            elif not scale.ordered:
                value, number = float(shares.max()), rounded
        return cls(
            prediction=scale.label(rounded),
            value=round(value, 4),
            number=number,
            rounded=rounded,
            probabilities=probabilities,
        )

    def to_dict(self) -> dict[str, Any]:
        """The JSON record."""
        return {
            "id": self.id,
            "status": self.status,
            "reason": self.reason,
            "prediction": self.prediction,
            "value": self.value,
            "flags": list(self.flags),
            "signature": self.signature,
        }
