"""Cross-validate several models on the same folds, for each part and each seed."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from sklearn.base import clone

from seamline.encoders.cache import Cache
from seamline.errors import SeamlineError
from seamline.evaluation.comparison import TESTABLE, Comparison
from seamline.evaluation.dataset import Dataset
from seamline.evaluation.exclusions import Exclusions
from seamline.evaluation.folds import make_folds, read_folds
from seamline.evaluation.measures import Scores, agreement_values
from seamline.evaluation.trials import FoldedPart, Runner
from seamline.metrics.intervals import RESAMPLES
from seamline.models.groups import grouping_notes, in_part, related_rows
from seamline.models.plan import MIN_ROWS
from seamline.models.protocol import Progress, Setup
from seamline.models.reading import each_row, main_language, read, row_of
from seamline.models.scale import Scale
from seamline.models.scorer import Scorer
from seamline.version import __version__


def compare(
    dataset: Dataset,
    scorers: Mapping[str, Scorer],
    *,
    folds: int | str | Path = 5,
    runs: int = 1,
    seed: int = 0,
    measure: str | None = None,
    expected: Mapping[str, float] | None = None,
    journal: Path | None = None,
    resamples: int = RESAMPLES,
    progress: Progress | None = None,
) -> Comparison:
    """Fit each scorer on every fold with the seeds `seed` to `seed + runs - 1`.

    `folds` is a number, or a folder of id lists. `measure` is the one that is tested, against the
    `expected` figure of a model where there is one. Finished fits are kept in the `journal` folder.
    """
    if not scorers or runs < 1:
        raise SeamlineError("A comparison needs at least one model and one run.")
    if unknown := set(expected or ()) - set(scorers):
        raise SeamlineError(f"--expect names {min(unknown)!r}, which is not a --model here.")
    exclusions = Exclusions()
    notes = grouping_notes(dataset.groups, () if dataset.contexts is None else dataset.contexts)
    dataset = exclusions.usable(dataset)
    if isinstance(folds, str | Path):
        dataset = _listed_rows(dataset, folds, exclusions)
    first = next(iter(scorers.values()))
    parts = [
        _fold_part(name, dataset.select(rows), first, folds, seed)
        for name, rows in dataset.parts().items()
    ]
    measure = _chosen_measure(measure, parts)
    notes += _leak_notes(parts)

    inputs = list(each_row(dataset.inputs()))
    language = first.language or main_language(inputs)
    ready = {
        name: clone(x).set_params(language=x.language or language) for name, x in scorers.items()
    }
    # One row through each model first: a bad name or setting must not wait for the others' runs.
    setups = {}
    for name, scorer in ready.items():
        model = scorer.model_for(inputs)
        model.prepare()
        read(inputs[0], model, Cache())
        setups[name] = model.setup
        for part in parts:
            model.check_scale(part.scale)
    total = len(ready) * runs * sum(len(part.folds) for part in parts)
    runner = Runner(Cache(journal), range(seed, seed + runs), total, progress or (lambda *_: None))
    trials = {
        name: [list(runner.trials(scorer, setups[name], part)) for part in parts]
        for name, scorer in ready.items()
    }
    if runner.fitted < total:
        notes.append(f"{total - runner.fitted:,} of the {total:,} fits came from an earlier run.")
    return Comparison(
        parts=parts,
        trials=trials,
        signatures={name: _signature(x.model, setups[name]) for name, x in ready.items()},
        measure=measure,
        expected=dict(expected or {}),
        seeds=list(runner.seeds),
        resamples=resamples,
        left_out=exclusions.counts,
        notes=[*exclusions.notes(), *notes],
    )


def _signature(model: str, setup: Setup) -> str:
    encoders = (f"encoder:{spec}" for spec in setup.encoders.values())
    return "|".join([f"seamline:{__version__}", f"model:{model}", *encoders, setup.device])


def _listed_rows(dataset: Dataset, folder: str | Path, exclusions: Exclusions) -> Dataset:
    unlisted = np.ones(len(dataset), dtype=bool)
    for fold in read_folds(folder, dataset.row_ids()):
        unlisted[np.concatenate([fold.train, fold.validation, fold.test])] = False
    return exclusions.drop(dataset, "in_no_fold", unlisted)


def _fold_part(
    name: str | None, rows: Dataset, scorer: Scorer, folds: int | str | Path, seed: int
) -> FoldedPart:
    """Every fold shares the scale of all the part's rows."""
    with in_part(name):
        scale = Scale.infer(rows.labels, levels=scorer.levels, scale=scorer.scale)
        human = scale.numbers(rows.labels)
        related = related_rows([row_of(x) for x in each_row(rows.inputs())], rows.group_numbers())
        if isinstance(folds, str | Path):
            splits = read_folds(folds, rows.row_ids())
        else:
            splits = make_folds(human, folds, groups=related, seed=seed)
        if (fewest := min(len(fold.train) for fold in splits)) < MIN_ROWS:
            raise SeamlineError(
                f"A fold would train on {fewest} of the {len(rows)} rows, and training needs at "
                f"least {MIN_ROWS}: add rows."
            )
        if any(np.ptp(human[fold.train]) == 0 for fold in splits):
            raise SeamlineError("A fold would train on one label only: add rows with others.")
    return FoldedPart(name, rows, scale, human, related, splits)


def _leak_notes(parts: list[FoldedPart]) -> list[str]:
    """Published folds are followed as they are, even where they part related rows."""
    leaks = sum(
        int(np.isin(part.related[fold.test], part.related[fold.train]).sum())
        for part in parts
        for fold in part.folds
    )
    message = (
        f"In the given folds, {leaks:,} test rows share a text or a group with a training row."
    )
    return [message] if leaks else []


def _chosen_measure(measure: str | None, parts: list[FoldedPart]) -> str:
    suiting = [agreement_values(x.human, Scores(x.human, x.human), x.scale) for x in parts]
    choices = [name for name in TESTABLE if all(name in values for values in suiting)]
    if not choices:
        raise SeamlineError("The parts' labels have no measure in common: compare them apart.")
    if measure is None:
        classes = all(part.scale.categorical for part in parts)
        return "accuracy" if classes else choices[0]
    if measure not in choices:
        raise SeamlineError(
            f"--measure {measure} does not suit these labels: choose {', '.join(choices)}."
        )
    return measure
