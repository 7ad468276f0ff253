"""Every measure of agreement, for one set of scores on one scale."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seamline.evaluation.folds import Rows
from seamline.evaluation.raters import NO_DOUBLE_RATINGS, Raters
from seamline.metrics import agreement
from seamline.metrics.agreement import Floats
from seamline.metrics.true_score import true_score
from seamline.models.prediction import Prediction
from seamline.models.scale import Scale

Values = dict[str, float | None]

AGREEMENT = {
    "qwk": "QWK, rounded",
    "qwk_continuous": "QWK, continuous",
    "r": "Pearson's r",
    "spearman": "Spearman's rho",
    "accuracy": "Exact agreement (accuracy)",
    "adjacent": "Adjacent agreement",
    "kappa": "Kappa",
    "macro_f1": "Macro F1",
    "auc": "AUC",
    "smd": "SMD, continuous",
    "smd_rounded": "SMD, rounded",
    "smd_pooled": "SMD, pooled SD",
    "mse": "MSE",
    "r2": "R²",
}
AGAINST_RATERS = ("qwk", "qwk_continuous", "r", "accuracy", "adjacent", "kappa", "smd")
TRUE_SCORE = {
    "prmse": "PRMSE",
    "true_score_mse": "True-score MSE",
    "error_variance": "Raters' error variance",
    "true_variance": "True-score variance",
    "disattenuated_r": "Disattenuated r",
}
SHARES = {"accuracy", "adjacent"}


@dataclass(frozen=True)
class Scores:
    """One scorer's numbers for some rows: trimmed to the scale, and rounded to its steps."""

    trimmed: Floats
    rounded: Floats

    @classmethod
    def of(cls, predictions: Iterable[Prediction]) -> "Scores":
        numbers = np.array([(x.number, x.rounded) for x in predictions], dtype=float)
        return cls(*numbers.T)

    def __getitem__(self, rows: Rows) -> "Scores":
        return Scores(self.trimmed[rows], self.rounded[rows])


def agreement_values(human: Floats, machine: Scores, scale: Scale) -> Values:
    """The measures that suit the scale."""
    trimmed, rounded = machine.trimmed, machine.rounded
    two_points = len(scale.points) == 2
    values: Values = {}
    if scale.ordered or two_points:
        values["qwk"] = agreement.qwk(human, rounded)
    if not scale.categorical:
        values["qwk_continuous"] = agreement.qwk(human, trimmed)
        values["r"] = agreement.pearson(human, trimmed)
        values["spearman"] = agreement.spearman(human, trimmed)
        values["smd"] = agreement.smd(human, trimmed)
        values["smd_rounded"] = agreement.smd(human, rounded)
        values["smd_pooled"] = agreement.pooled_smd(human, trimmed)
        values["mse"] = agreement.mse(human, trimmed)
        values["r2"] = agreement.r2(human, trimmed)
    if scale.step is not None:
        values["accuracy"] = agreement.accuracy(human, rounded)
        values["kappa"] = agreement.kappa(human, rounded)
        if scale.categorical:
            values["macro_f1"] = agreement.macro_f1(human, rounded)
        else:
            values["adjacent"] = agreement.adjacent(human, rounded, scale.step)
    if two_points:
        values["auc"] = agreement.auc(human == scale.high, trimmed)
    return {name: values[name] for name in AGREEMENT if name in values}


@dataclass(frozen=True)
class Scored:
    """What is known about the rows of one part. `words` is each text's length."""

    scale: Scale
    human: Floats
    machine: Scores
    baseline: Scores
    words: Floats
    raters: Raters | None = None
    raters_asked: bool = False

    def values(self, rows: Rows) -> Values:
        """Every measure on these rows. A prefix marks the baseline's, the raters' and so on."""
        human, machine = self.human[rows], self.machine[rows]
        values = agreement_values(human, machine, self.scale)
        values |= _prefixed("baseline", agreement_values(human, self.baseline[rows], self.scale))
        if self.scale.ordered:
            values["length_r_machine"] = agreement.pearson(self.words[rows], machine.trimmed)
            values["length_r_human"] = agreement.pearson(self.words[rows], human)
        if self.raters_asked:
            shared = [name for name in AGAINST_RATERS if name in values]
            names = [f"{prefix}_{name}" for prefix in ("human", "degradation") for name in shared]
            names += [] if self.scale.categorical else TRUE_SCORE
            found = self._rater_values(self.raters, rows) if self.raters else {}
            values |= {name: found.get(name) for name in names}
        return values

    def reason_undefined(self, name: str) -> str:
        """Why a measure has no value."""
        if name in TRUE_SCORE or name.startswith(("human_", "degradation_")):
            if self.raters is None:
                return NO_DOUBLE_RATINGS
            if self.raters.mismatch and not name.startswith("human_"):
                return self.raters.mismatch
            return "The raters' scores vary too little, or agree too little."
        return "It needs scores that vary." if len(self.human) > 1 else "It needs two rows."

    def _rater_values(self, raters: Raters, rows: Rows) -> Values:
        ratings = raters.ratings[rows]
        first, second = ratings[~np.isnan(ratings).any(axis=1)].T
        between = agreement_values(first, Scores(second, second), raters.scale)
        between["smd"] = agreement.pooled_smd(first, second)
        values = _prefixed("human", between)
        if raters.mismatch:
            return values
        # The machine stands in for the second rater: a label that pools both is easier to match.
        rated = ~np.isnan(ratings[:, 0])
        against = agreement_values(ratings[rated, 0], self._as_rater[rows[rated]], raters.scale)
        for name, value in against.items():
            if value is not None and (human_value := between[name]) is not None:
                values[f"degradation_{name}"] = value - human_value
        if (r := against.get("r")) is not None and (reliability := between["r"] or 0) > 0:
            values["disattenuated_r"] = r / reliability**0.5
        if true := true_score(ratings, self.machine.trimmed[rows]):
            values["prmse"], values["true_score_mse"] = true.prmse, true.mse
            values["error_variance"] = true.error_variance
            values["true_variance"] = true.true_variance
        return values

    @cached_property
    def _as_rater(self) -> Scores:
        if self.raters is None or self.raters.scale == self.scale:
            return self.machine
        return Scores(self.machine.trimmed, self.raters.scale.round(self.machine.trimmed))


def _prefixed(prefix: str, values: Values) -> Values:
    return {f"{prefix}_{name}": value for name, value in values.items()}
