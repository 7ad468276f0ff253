"""What a trainable model implements. `Scorer` does the rest: labels, validation and saving."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from seamline.encoders.cache import Cache
from seamline.encoders.catalogue import STANDARD, EncoderSpec
from seamline.encoders.checkpoint import is_supported
from seamline.models.scale import Scale
from seamline.text.document import Document

F = TypeVar("F")
Progress = Callable[[str, int, int], None]  # stage, done, total
Output = float | NDArray[Any]


@dataclass(frozen=True, slots=True)
class Row:
    """An essay with its parsed `document`, or a pair with its `context`."""

    text: str
    context: str | None = None
    document: Document | None = None


@dataclass(frozen=True)
class Setup:
    """Everything that was decided before training. All but the device is saved."""

    options: dict[str, Any]
    encoders: dict[str, EncoderSpec]
    language: str
    seed: int = 0
    device: str = "cpu"


@dataclass(frozen=True)
class Examples(Generic[F]):
    """Labelled rows. `targets` lie on the scale's number axis. Related rows share a group."""

    features: Sequence[F]
    targets: NDArray[np.float64]
    groups: NDArray[Any] | None = None


class Model(ABC, Generic[F]):
    """Reads each row into features of type F once, then learns from those alone."""

    defaults: ClassVar[Mapping[str, Any]] = {}
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    refits: ClassVar[bool] = True  # `fit` needs no validation rows, so it ends on all the rows
    needs: ClassVar[tuple[str, ...]] = ()  # an extra, then the modules that it brings

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @classmethod
    def encoders(cls, language: str) -> dict[str, EncoderSpec]:
        """The encoders by role. A user's own encoder replaces the role `main`."""
        return {}

    @classmethod
    def preset_encoder(cls, preset: str) -> str | None:
        """The name of the main encoder that a preset asks for."""
        return None

    @classmethod
    def adapted(cls, setup: Setup, sample: Iterable[Document]) -> Setup:
        """The set-up that suits texts like these. It is settled before any label is seen."""
        return setup

    @cached_property
    def signature(self) -> list[str]:
        """The encoders, each with the back end that runs it."""
        device = self.setup.device
        parts = []
        for spec in dict.fromkeys(self.setup.encoders.values()):
            in_onnx = device == "cpu" and (spec in STANDARD or is_supported(spec.folder()))
            in_torch = f"torch-{device if device.startswith('cuda') else 'cpu'}"
            parts.append(f"encoder:{spec}|{'int8' if in_onnx else in_torch}")
        return parts

    def prepare(self) -> None:
        """Load what `read` needs, and refuse bad options, before worker threads start."""

    def check_scale(self, scale: Scale) -> None:
        """Refuse labels that the model cannot learn, before any row is read."""

    @abstractmethod
    def read(self, row: Row, cache: Cache) -> F:
        """The row's features. They depend on nothing else, so every fold shares them."""

    @abstractmethod
    def fit(
        self, train: Examples[F], validation: Examples[F] | None, scale: Scale, progress: Progress
    ) -> None: ...

    @abstractmethod
    def predict(self, features: F) -> Output:
        """A number on the scale's axis, or probabilities over its points.

        A categorical scale takes only probabilities.
        """

    def flags(self, features: F) -> list[str]:
        """The model's own reasons for a person to review the row."""
        return []

    def details(self) -> dict[str, Any]:
        """Facts about the fit, as JSON, for the card and reports."""
        return {}

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write arrays, JSON or text into an empty folder."""

    @abstractmethod
    def restore(self, folder: Path, scale: Scale) -> None:
        """Take up what `save` wrote."""
