"""The seam model for one language: the readers, the judge and their calibration."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np

from seamline.seams.evidence import Passage
from seamline.seams.judge import Judge, Verdict
from seamline.seams.reader import WEIGHTS, Panel, Reading

VERSION = 2  # raise it with every change to the shipped weights or the score
CALIBRATION = WEIGHTS / "calibration.json"


@dataclass(frozen=True, slots=True)
class Curve:
    """A logistic curve from log-odds to a number between 0 and 1."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, odds: np.ndarray) -> np.ndarray:
        result: np.ndarray = 1 / (1 + np.exp(-(self.slope * odds + self.intercept)))
        return result


@dataclass(frozen=True, slots=True)
class Scale:
    """What is typical of edited prose, and the power that puts its mean score where it belongs.

    The model is less sure of every seam in a short text. `doubts` says by how much, at each of
    `lengths` sentences.
    """

    typical_seam: float
    typical_leaning: float
    power: float
    lengths: Sequence[int]
    doubts: Sequence[float]


@dataclass(frozen=True, slots=True)
class Calibration:
    """The probabilities above which a finding is flagged, and the scales of two results."""

    stray: float
    misplaced: float
    broken: float
    score: Scale
    follows: Curve


def variant(language: str, fast: bool) -> str:
    return f"{language}-fast" if fast else language


def judge_weights(language: str, fast: bool) -> Path:
    family = "en" if language == "en" else "multilingual"
    return WEIGHTS / f"judge-{variant(family, fast)}.safetensors"


@cache
def _calibrations() -> dict[str, Calibration]:
    stored = json.loads(CALIBRATION.read_text(encoding="utf-8"))
    return {
        name: Calibration(**x["flags"], score=Scale(**x["score"]), follows=Curve(**x["follows"]))
        for name, x in stored.items()
    }


class SeamModel:
    """With `fast` there is no reader, so the model sees topic but not order."""

    def __init__(self, language: str, *, fast: bool, device: str = "cpu", memory: int = 0) -> None:
        self.calibrated = variant(language, fast) in _calibrations()
        name = variant(language if self.calibrated else "multilingual", fast)
        self.name = f"{name}-{VERSION}"
        self.calibration = _calibrations()[name]
        self.readers = None if fast else Panel(language, device, memory)
        self._judge = Judge(judge_weights(language, fast))

    def judge(self, passages: Sequence[Passage]) -> list[Verdict]:
        if self.readers is None:
            return [self._judge(passage, None) for passage in passages]
        readings = self.readers.read_many([passage.plains for passage in passages])
        return [self._judge(*both) for both in zip(passages, readings, strict=True)]

    def judge_text(self, passage: Passage, repeats: Collection[int]) -> Verdict:
        """Judge a text without its repeated sentences, which would make the originals look moved.

        A repeat gets a copy of the verdict on the sentence before it.
        """
        kept = np.array([index < 2 or index not in repeats for index in range(len(passage))])
        fresh = Passage(list(compress(passage.sentences, kept)), passage.vectors[kept])
        [verdict] = self.judge([passage if kept.all() else fresh])
        rows = np.cumsum(kept) - 1
        seams, reading = rows[1:] - 1, verdict.reading
        if reading is not None:
            roles, opens, states = (x[rows] for x in (reading.roles, reading.opens, reading.states))
            pair_joins = None if reading.pair_joins is None else reading.pair_joins[seams]
            reading = Reading(reading.joins[seams], roles, opens, states, pair_joins)
        return Verdict(verdict.joins[seams], verdict.roles[rows], reading)
