"""`Scorer`: any of the models, as a scikit-learn estimator."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils import ClassifierTags, Tags

from seamline.encoders.cache import Cache
from seamline.encoders.hub import cache_folder
from seamline.encoders.loading import check_device
from seamline.encoders.workers import ordered_map
from seamline.errors import SeamlineError
from seamline.models import reading, registry, saved
from seamline.models.fitted import Fitted
from seamline.models.labels import is_blank
from seamline.models.length import count_words
from seamline.models.part import Agreement, Part, fit_part
from seamline.models.plan import entries_of, make_plans
from seamline.models.prediction import Prediction
from seamline.models.protocol import Model, Progress, Row
from seamline.models.reading import Reading, each_row, fingerprint, obstacle, row_of, with_columns
from seamline.models.scale import Scale
from seamline.text.language import language_code

Column = Iterable[Any] | None


class Scorer(BaseEstimator):
    """Learns raters' scores for essays, or for (context, text) pairs.

    `levels` orders named labels, lowest first. `scale` is "MIN:MAX:STEP", or "classes" for labels
    without an order. Both are read from the labels where those show them.
    """

    def __init__(
        self,
        model: str = "default",
        *,
        encoder: str | None = None,
        preset: str | None = None,
        params: Mapping[str, Any] | None = None,
        levels: Sequence[object] | None = None,
        scale: str | Scale | None = None,
        language: str | None = None,
        seed: int = 0,
        device: str = "cpu",
    ) -> None:
        self.model = model
        self.encoder = encoder
        self.preset = preset
        self.params = params
        self.levels = levels
        self.scale = scale
        self.language = language
        self.seed = seed
        self.device = device

    def read(
        self, X: Iterable[Any], *, progress: Progress | None = None, keep: bool = True
    ) -> list[Reading]:
        """Parse and encode rows once, to stand in for them in any number of fits and predictions.

        With `keep`, their vectors also go into the cache on disk.
        """
        items = list(each_row(X))
        if not items:
            return []
        model = self._fitted.reader if self.__sklearn_is_fitted__() else self.model_for(items)
        return _read_all(items, model, progress or _silent, keep)

    def fit(
        self,
        X: Iterable[Any],
        y: Iterable[Any],
        *,
        per: Column = None,
        groups: Column = None,
        validation: Sequence[Iterable[Any]] | None = None,
        progress: Progress | None = None,
    ) -> "Scorer":
        """Train a model for each value of `per`. Rows of one group are held out together.

        `validation` is (X, y) or (X, y, per), and is never trained on. Without it some rows are
        held out, and a model that needs no validation rows then learns from those too.
        """
        items = list(each_row(X))
        entries = entries_of(items, y, per, groups, validates=False)
        if validation is not None:
            if len(validation) != (2 if per is None else 3):
                raise SeamlineError("validation is (X, y), or (X, y, per) where per is given.")
            extra = list(each_row(validation[0]))
            extra_per = None if per is None else validation[2]
            entries += entries_of(extra, validation[1], extra_per, None, validates=True)
            items += extra
        infer = partial(Scale.infer, levels=self.levels, scale=self.scale)
        plans, notes = make_plans(entries, infer, self.seed, parted=per is not None)
        used = sorted(x.index for plan in plans.values() for x in (*plan.train, *plan.validation))
        model = self.model_for([items[index] for index in used])
        for plan in plans.values():
            model.check_scale(plan.scale)
        progress = progress or _silent
        read = _read_all([items[index] for index in used], model, progress, keep=True)
        readings = dict(zip(used, read, strict=True))
        setup = replace(model.setup, seed=int(self.seed))
        parts = {
            name: fit_part(type(model), setup, plan, readings, _for_part(progress, name))
            for name, plan in plans.items()
        }
        prints = np.array([fingerprint(x.row) for x in read], np.int64)
        history = repr((self.model, setup, plans)).encode() + prints.tobytes()
        self.fitted_ = Fitted(
            self.model,
            read[0].row.context is not None,
            setup,
            parts,
            np.unique(prints),
            hashlib.sha256(history).hexdigest()[:12],
            notes,
            {},
            self._saved_parameters(),
        )
        return self

    def assess(
        self, X: Iterable[Any], *, per: Column = None, ids: Column = None
    ) -> Iterator[Prediction]:
        """A full record for each row: lazily, in order, and on every core."""
        self._fitted.reader.prepare()
        rows = with_columns(each_row(X), per=per, ids=ids)
        return ordered_map(lambda x: self.assess_one(x[0], per=x[1], id=x[2]), rows)

    def assess_one(self, row: Any, *, per: object = None, id: str | None = None) -> Prediction:
        """The record for one text, document or pair. Safe to call from several threads."""
        return self._fitted.assess(row, per=per, id=id)

    def predict(self, X: Iterable[Any], *, per: Column = None) -> NDArray[Any]:
        """Labels on the raters' own scale; None where a text is empty or too long."""
        return np.array([x.prediction for x in self.assess(X, per=per)])

    def predict_proba(self, X: Iterable[Any]) -> NDArray[np.float64]:
        """Probabilities in the order of `classes_`; NaN where a text is empty or too long."""
        if not self.scale_of().categorical:
            raise SeamlineError("Only classes have probabilities: use assess for unrounded values.")
        missing = [np.nan] * len(self.classes_)
        return np.array([x.probabilities or missing for x in self.assess(X)])

    def score(self, X: Iterable[Any], y: Iterable[Any], *, per: Column = None) -> float:
        """QWK, or accuracy for classes, averaged over the values of `per`."""
        by_part = defaultdict(list)
        for item, label, value in with_columns(each_row(X), labels=y, per=per):
            if not is_blank(label) and not obstacle(row_of(item)):
                by_part[self._fitted.name_of(value)].append((item, label))
        figures = []
        for name, rows in by_part.items():
            (items, labels), scale = zip(*rows, strict=True), self.scale_of(name)
            results = list(self.assess(items, per=name))
            measured = Agreement.measure(results, scale.numbers(labels).tolist(), scale)
            figures.append(measured.accuracy if scale.categorical else measured.qwk)
        return float(np.mean(np.array(figures or [None], np.float64)))

    def baseline(self, X: Iterable[Any], *, per: Column = None) -> list[Prediction]:
        """What a model of length alone, fitted on the same rows, predicts."""
        results = []
        for row, value in with_columns(map(row_of, each_row(X)), per=per):
            part = self._fitted.part_for(row, value)
            if isinstance(part, Part):
                output = part.baseline.predict(count_words(row.text))
                part = Prediction.from_output(output, part.scale)
            results.append(part)
        return results

    def trained_on(self, X: Iterable[Any]) -> NDArray[np.bool_]:
        """Which of these rows took part in training or validation."""
        prints = np.array([fingerprint(row_of(item)) for item in each_row(X)], np.int64)
        return np.isin(prints, self._fitted.fingerprints)

    def scale_of(self, per: object = None) -> Scale:
        """The scale of the labels, for that value of `per`."""
        return self._fitted.part(per).scale

    def save(self, folder: str | Path) -> None:
        """Write a folder of JSON and arrays. It replaces a Seamline model, and nothing else."""
        saved.write(self._fitted, Path(folder))

    @classmethod
    def load(cls, folder: str | Path, *, device: str = "cpu") -> "Scorer":
        fitted = saved.read(Path(folder), device)
        scorer = cls(fitted.name, **fitted.parameters, seed=fitted.setup.seed, device=device)
        scorer.fitted_ = fitted
        return scorer

    @property
    def parts_(self) -> dict[str | None, Part]:
        return self._fitted.parts

    @property
    def pairs_(self) -> bool:
        return self._fitted.pairs

    @property
    def language_(self) -> str:
        return self._fitted.setup.language

    @property
    def notes_(self) -> list[str]:
        """What training left out, and why."""
        return self._fitted.notes

    @property
    def columns_(self) -> dict[str, str]:
        """The table's columns that `seamline train` used, by role."""
        return self._fitted.columns

    @property
    def classes_(self) -> NDArray[Any]:
        scale = self.scale_of(next(iter(self.parts_)))
        return np.array([scale.label(point) for point in scale.points])

    @property
    def signature_(self) -> str:
        return self._fitted.signature

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "fitted_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.target_tags.required = True
        if self.__sklearn_is_fitted__() and all(x.scale.categorical for x in self.parts_.values()):
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags

    @property
    def _fitted(self) -> Fitted:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This Scorer is not trained: call fit, or use Scorer.load.")
        return self.fitted_

    def model_for(self, items: Sequence[Row | Reading]) -> Model[Any]:
        """The untrained model, set up for these rows."""
        tasks = {row_of(item).context is not None for item in items}
        if len(tasks) > 1:
            raise SeamlineError("Some rows are texts and some are pairs: give one kind.")
        if not 0 <= self.seed < 2**31:
            raise SeamlineError(f"The seed must be from 0 to {2**31 - 1}.")
        check_device(self.device)
        kind = registry.model_class(self.model, pairs=tasks.pop())
        language = language_code(self.language) if self.language else reading.main_language(items)
        setup = registry.set_up(
            kind,
            encoder=self.encoder,
            preset=self.preset,
            params=self.params,
            language=language,
            device=self.device,
        )
        return kind(kind.adapted(setup, reading.openings(items)))

    def _saved_parameters(self) -> dict[str, Any]:
        """The constructor's arguments as JSON, so that a loaded scorer can be cloned."""
        return {
            "encoder": self.encoder and str(self.encoder),
            "preset": self.preset,
            "params": self.params and {key: str(x) for key, x in self.params.items()},
            "levels": None if self.levels is None else np.array(self.levels, str).tolist(),
            "scale": self.scale if isinstance(self.scale, str) else None,
            "language": self.language,
        }


def _read_all(
    items: Sequence[Row | Reading], model: Model[Any], progress: Progress, keep: bool
) -> list[Reading]:
    model.prepare()
    cache = Cache(cache_folder() / "vectors" if keep else None)
    readings = []
    for done in ordered_map(lambda item: reading.read(item, model, cache), items):
        readings.append(done)
        progress("Reading", len(readings), len(items))
    return readings


def _for_part(progress: Progress, name: str | None) -> Progress:
    suffix = "" if name is None else f" ({name})"
    return lambda stage, done, total: progress(stage + suffix, done, total)


def _silent(stage: str, done: int, total: int) -> None:
    pass
