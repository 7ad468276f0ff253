"""The floor: a score from the number of words alone."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seamline.encoders.cache import Cache
from seamline.models.calibration import Odds, Stretch
from seamline.models.protocol import Examples, Model, Output, Progress, Row
from seamline.models.scale import Scale


def count_words(text: str) -> int:
    return len(text.split())


class Length(Model[int]):
    """A line through the log of the word count, fitted to the raters' spread."""

    def read(self, row: Row, cache: Cache) -> int:
        return count_words(row.text)

    def fit(
        self,
        train: Examples[int],
        validation: Examples[int] | None,
        scale: Scale,
        progress: Progress,
    ) -> None:
        logs = _logs(train.features)
        self._head: Odds | Stretch
        if scale.categorical:
            self._head = Odds.fit(logs[:, None], scale.indices(train.targets), len(scale.points))
        else:
            sign = 1 if np.cov(logs, train.targets)[0, 1] >= 0 else -1
            line = Stretch.fit(sign * logs, train.targets)
            self._head = Stretch(sign * line.slope, line.intercept)

    def predict(self, features: int) -> Output:
        if isinstance(self._head, Odds):
            return self._head(_logs([features]))
        return float(self._head(_logs(features)))

    def save(self, folder: Path) -> None:
        numbers = {name: np.asarray(x).tolist() for name, x in vars(self._head).items()}
        (folder / "length.json").write_text(json.dumps(numbers))

    def restore(self, folder: Path, scale: Scale) -> None:
        numbers = json.loads((folder / "length.json").read_bytes())
        if scale.categorical:
            self._head = Odds(np.array(numbers["weights"]), np.array(numbers["biases"]))
        else:
            self._head = Stretch(**numbers)


def _logs(counts: ArrayLike) -> NDArray[np.float64]:
    return np.log1p(np.asarray(counts, np.float64))
