"""The default pair model: a ridge regression over a transformer's judgement and shared words."""

from pathlib import Path
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from seamline.encoders.cache import Cache
from seamline.encoders.catalogue import EncoderSpec
from seamline.encoders.protocol import Floats
from seamline.models.calibration import Odds, Stretch
from seamline.models.pairs.evidence import Evidence, Witness, seam_spec
from seamline.models.pairs.pair import Pair
from seamline.models.protocol import Examples, Model, Output, Progress, Row, Setup
from seamline.models.scale import Scale

_PENALTY = 5.0
_MOST_DEVIATIONS = 5.0
_REGRESSION = "regression.safetensors"


class DefaultPairModel(Model[Evidence]):
    # How freely each view may be weighted. The pretrained odds cost least, so with few rows the
    # model stays close to them, and the wide state comes into play as rows are added.
    freedom: ClassVar = {"odds": 1.0, "state": 0.4, "wording": 0.2}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._witness = Witness(setup.encoders["main"], setup.language, setup.device)

    @classmethod
    def encoders(cls, language: str) -> dict[str, EncoderSpec]:
        return {"main": seam_spec(language)}

    def prepare(self) -> None:
        _ = self._witness.judge

    def read(self, row: Row, cache: Cache) -> Evidence:
        return self._witness.of_pair(Pair.of(row.context, row.text, self.setup.language), cache)

    def fit(
        self,
        train: Examples[Evidence],
        validation: Examples[Evidence] | None,
        scale: Scale,
        progress: Progress,
    ) -> None:
        from sklearn.linear_model import Ridge
        from sklearn.model_selection import KFold, cross_val_predict

        rows = np.array([x.vector for x in train.features])
        self._mean, spread = rows.mean(0), rows.std(0)
        self._factor = (spread > 1e-5) / spread.clip(1e-5)
        widths = {name: len(view) for name, view in train.features[0].views.items()}
        freedom = np.concatenate([np.full(n, self.freedom[x] / n**0.5) for x, n in widths.items()])
        design = self._standard(rows) * freedom
        targets = train.targets[:, None]
        wanted = targets if scale.ordered else (targets == scale.points).astype(np.float64)

        ridge = Ridge(_PENALTY).fit(design, wanted)
        self._weights = np.atleast_2d(ridge.coef_) * freedom
        self._intercept = np.atleast_1d(ridge.intercept_)
        folds = KFold(min(5, len(rows)), shuffle=True, random_state=self.setup.seed)
        unseen = cross_val_predict(ridge, design, wanted, cv=folds).reshape(wanted.shape)
        self._head: Odds | Stretch
        if scale.categorical:
            self._head = Odds.fit(unseen, scale.indices(train.targets), len(scale.points))
        else:
            self._head = Stretch.fit(unseen[:, 0], train.targets)

    def predict(self, features: Evidence) -> Output:
        raw = (self._weights * self._standard(features.vector)).sum(1) + self._intercept
        return self._head(raw) if isinstance(self._head, Odds) else float(self._head(raw[0]))

    def flags(self, features: Evidence) -> list[str]:
        return features.flags

    def save(self, folder: Path) -> None:
        parts = {f"head.{name}": value for name, value in vars(self._head).items()}
        parts |= {"mean": self._mean, "factor": self._factor}
        parts |= {"weights": self._weights, "intercept": self._intercept}
        save_file({name: np.array(x, order="C") for name, x in parts.items()}, folder / _REGRESSION)
        self._witness.save(folder)

    def restore(self, folder: Path, scale: Scale) -> None:
        parts = load_file(folder / _REGRESSION)
        self._mean, self._factor = parts["mean"], parts["factor"]
        self._weights, self._intercept = parts["weights"], parts["intercept"]
        if scale.categorical:
            self._head = Odds(parts["head.weights"], parts["head.biases"])
        else:
            self._head = Stretch(parts["head.slope"].item(), parts["head.intercept"].item())
        self._witness.restore(folder)

    def _standard(self, rows: Floats) -> NDArray[np.float64]:
        deviations = (rows.astype(np.float64) - self._mean) * self._factor
        return deviations.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
