"""What `compare` returns: each model's results, their spread, and whether they differ."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from seamline.evaluation.estimates import resampling_units
from seamline.evaluation.measures import AGREEMENT, Scores, agreement_values
from seamline.evaluation.results import MOST_LEVELS
from seamline.evaluation.trials import FoldedPart, Split, Trial
from seamline.metrics import agreement
from seamline.metrics.agreement import Floats
from seamline.metrics.intervals import Interval, percentile_interval, resamples
from seamline.metrics.significance import one_sample_p, two_sample_p
from seamline.models.labels import tidy

TESTABLE: dict[str, Callable[[Floats, Scores], float | None]] = {
    "qwk": lambda human, machine: agreement.qwk(human, machine.rounded),
    "accuracy": lambda human, machine: agreement.accuracy(human, machine.rounded),
    "r": lambda human, machine: agreement.pearson(human, machine.trimmed),
    "spearman": lambda human, machine: agreement.spearman(human, machine.trimmed),
    "macro_f1": lambda human, machine: agreement.macro_f1(human, machine.rounded),
}
SPLITS: tuple[Split, ...] = ("validation", "test")


@dataclass(frozen=True, slots=True)
class Spread:
    """A mean over folds, then parts, then runs; and its SD between runs and between folds."""

    mean: float | None
    sd_runs: float | None
    sd_folds: float | None
    runs: list[float | None]

    @classmethod
    def of(cls, values: Floats) -> "Spread":
        """`values` is indexed by part, run and fold, with NaN where it is undefined."""
        by_run = _mean(_mean(values, axis=2), axis=0)
        by_fold = _mean(_mean(values, axis=1), axis=0)
        runs = [_number(x) for x in by_run]
        return cls(_number(_mean(by_run, axis=0)), _sd(by_run), _sd(by_fold), runs)


Results = dict[Split, dict[str, Spread]]


@dataclass(frozen=True, slots=True)
class PartResult:
    """`levels` is the test accuracy for each label that the raters used."""

    results: Results
    levels: dict[str, float]


@dataclass(frozen=True, slots=True)
class ModelResult:
    """`interval` and `p` concern the tested measure; `p` is the one-sample test of `reference`."""

    results: Results
    parts: list[PartResult]
    interval: Interval | None
    reference: float | None
    p: float | None


@dataclass(frozen=True, slots=True)
class Difference:
    """The first model's test result minus the second's: paired over rows, and tested over runs."""

    first: str
    second: str
    difference: float | None
    interval: Interval | None
    p: float | None


@dataclass(frozen=True)
class Comparison:
    """`trials` holds, for each model, a list for each part."""

    parts: list[FoldedPart]
    trials: dict[str, list[list[Trial]]]
    signatures: dict[str, str]
    measure: str
    expected: dict[str, float]
    seeds: list[int]
    resamples: int
    left_out: dict[str, int]
    notes: list[str]

    @property
    def n(self) -> int:
        return sum(len(part.rows) for part in self.parts)

    @cached_property
    def models(self) -> dict[str, ModelResult]:
        return {name: self._model(name) for name in self.trials}

    @cached_property
    def differences(self) -> list[Difference]:
        """Every pair, with the model that did better on validation rows first."""
        validation = {x: self.spread(x, "validation").mean or 0 for x in self.models}
        ranked = sorted(validation, key=lambda name: -validation[name])
        return [self._difference(*pair) for pair in combinations(ranked, 2)]

    def spread(self, model: str, split: Split = "test") -> Spread:
        """A model's result on the tested measure."""
        return self.models[model].results[split][self.measure]

    def predictions(self) -> Iterator[dict[str, Any]]:
        """The out-of-fold predictions: a record for each model, seed and test row."""
        for model, by_part in self.trials.items():
            for part, trials in zip(self.parts, by_part, strict=True):
                ids, per = part.rows.row_ids(), {} if part.name is None else {"per": part.name}
                for trial in trials:
                    rows = part.folds[trial.fold].test
                    for row, (_, rounded, value) in zip(
                        rows, trial.predictions["test"], strict=True
                    ):
                        yield {
                            "id": ids[row],
                            **per,
                            "model": model,
                            "seed": self.seeds[trial.run],
                            "fold": trial.fold,
                            "label": tidy(part.rows.labels[row]),
                            "prediction": part.scale.label(rounded),
                            "value": float(value),
                        }

    def to_dict(self) -> dict[str, Any]:
        """The JSON record, without the predictions."""

        def spreads(results: Results) -> dict[str, Any]:
            return {split: {k: asdict(x) for k, x in results[split].items()} for split in SPLITS}

        models = [
            {
                "model": name,
                "signature": self.signatures[name],
                **spreads(model.results),
                "interval": model.interval,
                "one_sample": {"reference": model.reference, "p": model.p},
                "parts": [
                    {
                        "name": part.name,
                        "n": len(part.rows),
                        **spreads(x.results),
                        "levels": x.levels,
                    }
                    for part, x in zip(self.parts, model.parts, strict=True)
                ],
            }
            for name, model in self.models.items()
        ]
        return {
            "n": self.n,
            "measure": self.measure,
            "folds": len(self.parts[0].folds),
            "seeds": self.seeds,
            "models": models,
            "differences": [asdict(difference) for difference in self.differences],
            "left_out": self.left_out,
            "notes": self.notes,
        }

    def _model(self, name: str) -> ModelResult:
        by_part = list(zip(self.parts, self.trials[name], strict=True))
        tables = {split: self._table(by_part, split) for split in SPLITS}

        def results(parts: slice) -> Results:
            return {
                split: {measure: Spread.of(values[parts]) for measure, values in table.items()}
                for split, table in tables.items()
            }

        overall = results(slice(None))
        parts = [
            PartResult(results(slice(index, index + 1)), _level_accuracy(part, trials))
            for index, (part, trials) in enumerate(by_part)
        ]
        reference = self.expected.get(name, self._guessing)
        runs = _defined(overall["test"][self.measure].runs)
        p = None if reference is None else one_sample_p(runs, reference)
        return ModelResult(overall, parts, percentile_interval(self._draws[name]), reference, p)

    def _table(
        self, by_part: Sequence[tuple[FoldedPart, list[Trial]]], split: Split
    ) -> dict[str, Floats]:
        shape = len(self.parts), len(self.seeds), len(self.parts[0].folds)
        table: dict[str, Floats] = {}
        for index, (part, trials) in enumerate(by_part):
            for trial in trials:
                human = part.human[getattr(part.folds[trial.fold], split)]
                for name, value in agreement_values(human, trial.scores(split), part.scale).items():
                    values = table.setdefault(name, np.full(shape, np.nan))
                    values[index, trial.run, trial.fold] = np.nan if value is None else value
        return {name: table[name] for name in AGREEMENT if name in table}

    @cached_property
    def _guessing(self) -> float | None:
        """What always answering with the commonest training label would get."""
        values = []
        for part in self.parts:
            for fold in part.folds:
                labels, counts = np.unique(part.human[fold.train], return_counts=True)
                guess = np.full(len(fold.test), labels[counts.argmax()])
                values.append(
                    TESTABLE[self.measure](part.human[fold.test], Scores(guess, guess)) or 0
                )
        return float(np.mean(values))

    @cached_property
    def _draws(self) -> dict[str, Floats]:
        """Each model's test result on the same resamples of each fold's test rows."""
        measure, folds = TESTABLE[self.measure], len(self.parts[0].folds)
        shape = len(self.parts), len(self.seeds), folds, self.resamples
        draws = {name: np.full(shape, np.nan) for name in self.trials}
        for index, part in enumerate(self.parts):
            for number, fold in enumerate(part.folds):
                human, units = part.human[fold.test], resampling_units(part.related[fold.test])
                seed = self.seeds[0] + index * folds + number
                machines = {
                    (name, trial.run): trial.scores("test")
                    for name, by_part in self.trials.items()
                    for trial in by_part[index][number::folds]
                }
                samples = resamples(len(human), seed=seed, count=self.resamples, groups=units)
                for draw, rows in enumerate(samples):
                    for (name, run), machine in machines.items():
                        if (value := measure(human[rows], machine[rows])) is not None:
                            draws[name][index, run, number, draw] = value
        return {name: _mean(_mean(_mean(x, 2), 0), 0) for name, x in draws.items()}

    def _difference(self, first: str, second: str) -> Difference:
        a, b = self.spread(first), self.spread(second)
        if a.mean is None or b.mean is None:
            return Difference(first, second, None, None, None)
        interval = percentile_interval(self._draws[first] - self._draws[second])
        p = two_sample_p(_defined(a.runs), _defined(b.runs))
        return Difference(first, second, a.mean - b.mean, interval, p)


def _level_accuracy(part: FoldedPart, trials: list[Trial]) -> dict[str, float]:
    if not 0 < len(part.scale.points) <= MOST_LEVELS:
        return {}
    human = np.concatenate([part.human[part.folds[x.fold].test] for x in trials])
    correct = human == np.concatenate([trial.scores("test").rounded for trial in trials])
    used = [point for point in part.scale.points if point in human]
    return {str(part.scale.label(x)): float(correct[human == x].mean()) for x in used}


def _mean(values: Floats, axis: int) -> Floats:
    """The mean of the defined values, and NaN where there are none."""
    return np.ma.filled(np.ma.masked_invalid(values).mean(axis=axis), np.nan)


def _sd(values: Floats) -> float | None:
    defined = _defined(values)
    return float(defined.std(ddof=1)) if len(defined) > 1 else None


def _defined(values: Sequence[float | None] | Floats) -> Floats:
    numbers = np.array(values, dtype=float)
    return numbers[~np.isnan(numbers)]


def _number(value: Floats | float) -> float | None:
    return None if np.isnan(value) else float(value)
