"""The system of Galletti, Gravino and Prevedello (2023): LightGBM over 23 features."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from seamline.encoders.cache import Cache
from seamline.encoders.catalogue import MULTILINGUAL_MINILM, EncoderSpec
from seamline.encoders.loading import load_encoder
from seamline.encoders.protocol import Encoder
from seamline.errors import SeamlineError
from seamline.models.pairs.annotation import load_pipeline
from seamline.models.pairs.features import NAMES, FeatureSpace, Measured, measure
from seamline.models.pairs.pair import Pair
from seamline.models.protocol import Examples, Model, Output, Progress, Row, Setup
from seamline.models.scale import Scale

PAPER_SEED = 42
# A depth of 0 has no limit.
GRID: dict[str, tuple[float, ...]] = {
    "num_leaves": (24, 25, 26),
    "max_depth": (5, 6, 0),
    "learning_rate": (0.009, 0.01, 0.011),
    "n_estimators": (185, 190, 195),
}
Settings = dict[str, Any]


class Galletti(Model[Measured]):
    """The paper's winning settings are lost, so the defaults are the centre of its grid."""

    defaults: ClassVar = {name: values[1] for name, values in GRID.items()} | {
        "search": False,
        "folds": 10,
    }
    presets: ClassVar = {"paper": {"search": True}}
    needs = ("galletti", "lightgbm", "spacy", "umap")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._settings: Settings = {name: setup.options[name] for name in GRID}
        self._search_accuracy: float | None = None

    @classmethod
    def encoders(cls, language: str) -> dict[str, EncoderSpec]:
        return {"main": MULTILINGUAL_MINILM}

    def prepare(self) -> None:
        for name, least in {"num_leaves": 2, "n_estimators": 1, "folds": 2}.items():
            if not least <= self.setup.options[name] <= 100_000:
                raise SeamlineError(f"The parameter {name} must be from {least} to 100,000.")
        if not self.setup.options["learning_rate"]:
            raise SeamlineError("The parameter learning_rate must be above 0.")
        load_pipeline(self.setup.language)
        self._encoder()

    def check_scale(self, scale: Scale) -> None:
        if self.setup.options["search"] and not scale.categorical:
            raise SeamlineError("The grid search is for classes: set --param search=false.")

    def read(self, row: Row, cache: Cache) -> Measured:
        pair = Pair.of(row.context, row.text, self.setup.language)
        return measure(pair, self._encoder(), self.setup.language, cache)

    def fit(
        self,
        train: Examples[Measured],
        validation: Examples[Measured] | None,
        scale: Scale,
        progress: Progress,
    ) -> None:
        self._scale = scale
        if self.setup.options["search"] and self._search_accuracy is None:  # a refit keeps it
            self._search(train, progress)
        progress("Fitting UMAP and the trees", 0, 1)
        self._space = FeatureSpace.fit(train.features, self._seed)
        table = self._space.transform(train.features)
        self._trees = self._grow(table, train.targets, self._settings)
        progress("Fitting UMAP and the trees", 1, 1)

    def predict(self, features: Measured) -> Output:
        [output] = self._outputs(self._trees, self._space.transform([features]))
        return output if self._scale.categorical else float(output)

    def flags(self, features: Measured) -> list[str]:
        return features.pair.flags

    def details(self) -> dict[str, Any]:
        gains = zip(NAMES, self._trees.feature_importance("gain").tolist(), strict=True)
        return {
            "gains": dict(sorted(gains, key=lambda item: -item[1])),
            "settings": self._settings,
            "search_accuracy": self._search_accuracy,
        }

    def save(self, folder: Path) -> None:
        self._space.save(folder)
        (folder / "trees.txt").write_bytes(self._trees.model_to_string().encode())

    def restore(self, folder: Path, scale: Scale) -> None:
        from lightgbm import Booster

        self._scale = scale
        self._space = FeatureSpace.restore(folder)
        self._trees = Booster(model_str=(folder / "trees.txt").read_bytes().decode())

    @property
    def _seed(self) -> int:
        return (PAPER_SEED + self.setup.seed) % 2**31

    def _encoder(self) -> Encoder:
        return load_encoder(self.setup.encoders["main"], device=self.setup.device)

    def _grow(self, table: NDArray[Any], targets: NDArray[Any], settings: Mapping[str, Any]) -> Any:
        import lightgbm

        classes = len(self._scale.points)
        task: Settings = {"objective": "regression"}
        if self._scale.categorical:
            targets = self._scale.indices(targets)
            many = {"objective": "multiclass", "num_class": classes}
            task = {"objective": "binary"} if classes == 2 else many
        fixed = {"seed": self._seed, "num_threads": 1, "deterministic": True, "verbosity": -1}
        rows = lightgbm.Dataset(table, targets, feature_name=list(NAMES))
        return lightgbm.train({**task, **fixed, "force_col_wise": True, **settings}, rows)

    def _outputs(self, trees: Any, table: NDArray[Any], rounds: int | None = None) -> NDArray[Any]:
        raw = trees.predict(table, num_iteration=rounds, num_threads=1)
        return np.column_stack([1 - raw, raw]) if len(self._scale.points) == 2 else raw

    def _search(self, train: Examples[Measured], progress: Progress) -> None:
        """Stratified cross-validation on accuracy, with TF-IDF and UMAP fitted in each fold."""
        from sklearn.model_selection import StratifiedGroupKFold

        classes = self._scale.indices(train.targets)
        groups = np.arange(len(classes)) if train.groups is None else train.groups
        count = self.setup.options["folds"]
        if count > min(len(set(groups)), np.bincount(classes).max()):
            raise SeamlineError(f"Too few rows or groups for {count} folds: lower --param folds.")
        folds = StratifiedGroupKFold(count, shuffle=True, random_state=self._seed)
        *shapes, rounds = GRID.values()
        right = dict.fromkeys(product(*GRID.values()), 0)
        for done, sides in enumerate(folds.split(classes, classes, groups)):
            progress("Searching the grid", done, count)
            learn, check = sides
            if not len(check):
                continue
            learnt, unseen = ([train.features[index] for index in side] for side in sides)
            space = FeatureSpace.fit(learnt, self._seed)
            table, unseen_table = space.transform(learnt), space.transform(unseen)
            for shape in product(*shapes):
                # A shorter run is the start of the longest, so that one serves for all three.
                settings = dict(zip(GRID, (*shape, max(rounds)), strict=True))
                trees = self._grow(table, train.targets[learn], settings)
                for length in rounds:
                    guesses = self._outputs(trees, unseen_table, int(length)).argmax(1)
                    right[*shape, length] += int((guesses == classes[check]).sum())
        progress("Searching the grid", count, count)
        best = max(right, key=right.__getitem__)
        self._settings = dict(zip(GRID, best, strict=True))
        self._search_accuracy = right[best] / len(classes)
