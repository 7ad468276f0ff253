"""One fit on one fold. Finished ones are kept, so that a comparison can resume."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Literal

import numpy as np
from sklearn.base import clone

from seamline.encoders.cache import Arrays, Cache
from seamline.encoders.catalogue import digest
from seamline.evaluation.dataset import Dataset
from seamline.evaluation.folds import Fold, Rows
from seamline.evaluation.measures import Scores
from seamline.metrics.agreement import Floats
from seamline.models.protocol import Progress, Setup
from seamline.models.reading import Reading
from seamline.models.scale import Scale
from seamline.models.scorer import Scorer

Split = Literal["validation", "test"]


@dataclass(frozen=True)
class FoldedPart:
    """The rows of one `--per` value. Rows with one `related` number belong in one fold."""

    name: str | None
    rows: Dataset
    scale: Scale
    human: Floats
    related: Rows
    folds: list[Fold]


@dataclass(frozen=True)
class Trial:
    """Each split has a row of `number`, `rounded` and `value` for each of its predictions."""

    run: int
    fold: int
    predictions: Arrays

    def scores(self, split: Split) -> Scores:
        return Scores(*self.predictions[split].T[:2])


@dataclass
class Runner:
    """Fits what the journal lacks, and counts as it goes."""

    journal: Cache
    seeds: range
    total: int
    progress: Progress
    done: int = 0
    fitted: int = 0

    def trials(self, scorer: Scorer, setup: Setup, part: FoldedPart) -> Iterator[Trial]:
        """The part's trials, run by run. Its texts are read once, and only if a fit needs them."""
        readings = cache(partial(scorer.read, part.rows.inputs(), progress=self.progress))
        shared = [_package_digest(), scorer.model, _setup_digest(setup), _rows_digest(part)]
        for run, seed in enumerate(self.seeds):
            for number, fold in enumerate(part.folds):
                fresh = clone(scorer).set_params(seed=seed, levels=None, scale=part.scale)
                split = [rows.tolist() for rows in (fold.train, fold.validation, fold.test)]
                key = [*shared, str(seed), str(split)]
                predictions = self.journal.fetch(
                    key, partial(self._fit, fresh, readings, part, fold)
                )
                self.done += 1
                self.progress("Fitting", self.done, self.total)
                yield Trial(run, number, predictions)

    def _fit(
        self, scorer: Scorer, readings: Callable[[], list[Reading]], part: FoldedPart, fold: Fold
    ) -> Arrays:
        def inputs(rows: Rows) -> list[Reading]:
            return [readings()[row] for row in rows]

        def predicted(rows: Rows) -> Floats:
            return np.array([(x.number, x.rounded, x.value) for x in scorer.assess(inputs(rows))])

        labels, train = np.array(part.rows.labels, dtype=object), inputs(fold.train)
        self.progress("Fitting", self.done, self.total)
        scorer.fit(
            train,
            labels[fold.train],
            groups=part.related[fold.train],
            validation=(inputs(fold.validation), labels[fold.validation]),
        )
        self.fitted += 1
        return {"validation": predicted(fold.validation), "test": predicted(fold.test)}


def _setup_digest(setup: Setup) -> str:
    """A model's settings and pinned encoders, and the contents of the files that they name."""
    named = [Path(x).expanduser() for x in setup.options.values() if isinstance(x, str)]
    return repr(replace(setup, seed=0)) + digest(*(path for path in named if path.is_file()))


def _rows_digest(part: FoldedPart) -> str:
    total = hashlib.sha256(repr(part.scale).encode())
    for row in zip(part.rows.inputs(), part.human.tolist(), part.related.tolist(), strict=True):
        total.update(ascii(row).encode())
    return total.hexdigest()


@cache
def _package_digest() -> str:
    """The code and weights behind a prediction: they can change without a new version number."""
    package = Path(__file__).parents[1]
    layers = ("text", "encoders", "centering", "seams", "models")
    files = [x for layer in layers for x in sorted((package / layer).rglob("*")) if x.is_file()]
    return digest(*(path for path in files if "__pycache__" not in path.parts))
