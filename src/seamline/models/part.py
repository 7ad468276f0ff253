"""One fitted model on one scale: a whole scorer, or one prompt's share of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from seamline.metrics import agreement
from seamline.models.length import Length
from seamline.models.plan import Labelled, Plan
from seamline.models.prediction import Prediction
from seamline.models.protocol import Examples, Model, Progress, Setup
from seamline.models.reading import Reading
from seamline.models.review import Limits
from seamline.models.scale import Scale


@dataclass(frozen=True)
class Agreement:
    """With the labels of `n` rows. QWK is on rounded predictions, and r on unrounded ones."""

    n: int
    qwk: float | None
    pearson: float | None
    accuracy: float | None

    @classmethod
    def measure(
        cls, predictions: Sequence[Prediction], targets: Sequence[float], scale: Scale
    ) -> "Agreement":
        rounded = np.array([x.rounded for x in predictions], np.float64)
        numbers = np.array([x.number for x in predictions], np.float64)
        return cls(
            len(targets),
            agreement.qwk(targets, rounded) if scale.ordered else None,
            agreement.pearson(targets, numbers) if scale.ordered else None,
            agreement.accuracy(scale.round(targets), rounded) if scale.step else None,
        )


@dataclass(frozen=True)
class Part:
    """`validation` was measured on rows that the model had not seen at that point."""

    model: Model[Any]
    baseline: Length
    scale: Scale
    limits: Limits
    rows: int
    validation: Agreement
    baseline_validation: Agreement
    details: dict[str, Any]

    def predict(self, reading: Reading) -> Prediction:
        flags = [*self.limits.flags(reading), *self.model.flags(reading.features)]
        prediction = Prediction.from_output(self.model.predict(reading.features), self.scale)
        return replace(prediction, flags=tuple(flags))


def fit_part(
    kind: type[Model[Any]],
    setup: Setup,
    plan: Plan,
    readings: Mapping[int, Reading],
    progress: Progress,
) -> Part:
    """Fit, measure on the held-out rows, and then use those too if the model can."""

    def fitted(model: Model[Any], inputs: Mapping[int, Any]) -> Agreement:
        def examples(rows: Sequence[Labelled]) -> Examples[Any]:
            groups = np.array([x.group for x in rows])
            targets = np.array([x.target for x in rows])
            return Examples([inputs[x.index] for x in rows], targets, groups)

        held_out = examples(plan.validation)
        model.fit(examples(plan.train), held_out, plan.scale, progress)
        outputs = [Prediction.from_output(model.predict(x), plan.scale) for x in held_out.features]
        if refit:
            model.fit(examples(learnt), None, plan.scale, progress)
        return Agreement.measure(outputs, held_out.targets.tolist(), plan.scale)

    refit = kind.refits and plan.may_refit
    learnt = [*plan.train, *plan.validation] if refit else plan.train
    model, baseline = kind(setup), Length(setup)
    validation = fitted(model, {index: x.features for index, x in readings.items()})
    floor = fitted(baseline, {index: x.words for index, x in readings.items()})
    limits = Limits.fit([readings[x.index] for x in learnt])
    return Part(
        model, baseline, plan.scale, limits, len(learnt), validation, floor, model.details()
    )
