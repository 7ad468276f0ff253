"""The DisCoTeX organisers' baseline: a text follows if its words are near its context's."""

import json
from pathlib import Path
from typing import ClassVar

import numpy as np
from scipy.special import expit

from seamline.encoders.cache import Cache
from seamline.errors import SeamlineError
from seamline.models.pairs.pair import Pair, words_of
from seamline.models.protocol import Examples, Model, Output, Progress, Row
from seamline.models.scale import Scale

Distance = tuple[Pair, float]


class Overlap(Model[Distance]):
    """The mean distance between binary bags of words, cut at the training rows' median."""

    defaults: ClassVar = {"distance": "jaccard"}

    def prepare(self) -> None:
        if self.setup.options["distance"] not in ("jaccard", "hamming"):
            raise SeamlineError("The parameter distance takes jaccard or hamming.")

    def check_scale(self, scale: Scale) -> None:
        if len(scale.points) != 2:
            raise SeamlineError("The overlap model tells two classes apart: use the default model.")

    def read(self, row: Row, cache: Cache) -> Distance:
        pair = Pair.of(row.context, row.text, self.setup.language)
        text = set(words_of(pair.text))
        bags = [set(words_of(sentence)) for sentence in pair.context or [""]]
        if self.setup.options["distance"] == "hamming":
            return pair, float(np.mean([len(bag ^ text) for bag in bags]))
        return pair, 1 - float(np.mean([len(bag & text) / (len(bag | text) or 1) for bag in bags]))

    def fit(
        self,
        train: Examples[Distance],
        validation: Examples[Distance] | None,
        scale: Scale,
        progress: Progress,
    ) -> None:
        distances = np.array([distance for _, distance in train.features])
        # The labels say only which class is the near one.
        direction = 1 if np.cov(distances, train.targets)[0, 1] > 0 else -1
        self._median = float(np.median(distances))
        self._slope = direction / float(distances.std() or 1)

    def predict(self, features: Distance) -> Output:
        upper = expit(self._slope * (features[1] - self._median))
        return np.array([1 - upper, upper])

    def flags(self, features: Distance) -> list[str]:
        return features[0].flags

    def save(self, folder: Path) -> None:
        cut = {"median": self._median, "slope": self._slope}
        (folder / "overlap.json").write_text(json.dumps(cut))

    def restore(self, folder: Path, scale: Scale) -> None:
        cut = json.loads((folder / "overlap.json").read_bytes())
        self._median, self._slope = cut["median"], cut["slope"]
