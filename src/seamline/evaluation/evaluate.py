"""Measure a trained scorer on rated rows that it has not seen."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from seamline.errors import SeamlineError
from seamline.evaluation import guidelines
from seamline.evaluation.dataset import Dataset, subgroups_of
from seamline.evaluation.estimates import average, resample
from seamline.evaluation.exclusions import Exclusions
from seamline.evaluation.gaming import PROBES, ProbeResult, gamed_texts
from seamline.evaluation.measures import Scored, Scores
from seamline.evaluation.raters import NO_DOUBLE_RATINGS, Raters, read_raters
from seamline.evaluation.results import Evaluation, PartEvaluation
from seamline.evaluation.subgroups import MOST_SUBGROUPS, break_down
from seamline.metrics.agreement import Floats
from seamline.metrics.intervals import RESAMPLES
from seamline.models.groups import grouping_notes, part_name
from seamline.models.length import count_words
from seamline.models.prediction import Prediction
from seamline.models.protocol import Progress
from seamline.models.scale import Scale
from seamline.models.scorer import Scorer

PROBED_ESSAYS = 100
FEW_ROWS = 100


def evaluate(
    scorer: Scorer,
    dataset: Dataset,
    *,
    probes: int = PROBED_ESSAYS,
    seed: int = 0,
    resamples: int = RESAMPLES,
    progress: Progress | None = None,
) -> Evaluation:
    """Agreement, fairness and the gaming probes, the last on a sample of `probes` essays."""
    _check_columns(scorer, dataset)
    exclusions = Exclusions()
    notes = grouping_notes(dataset.groups)
    dataset = exclusions.usable(dataset)
    if dataset.per is not None and _has_parts(scorer):
        known = {str(name).casefold() for name in scorer.parts_}
        unknown = [part_name(value).casefold() not in known for value in dataset.per]
        dataset = exclusions.drop(dataset, "no_model", unknown)
    dataset = exclusions.drop(dataset, "trained_on", scorer.trained_on(dataset.inputs()))
    dataset = dataset.select(np.concatenate(list(dataset.parts().values())))
    rows_of, groups = dataset.parts(), dataset.group_numbers()
    ratings = {name: _ratings(scorer, dataset.select(rows), name) for name, rows in rows_of.items()}

    report = progress or (lambda stage, done, total: None)
    inputs, per = dataset.inputs(), dataset.per
    predictions = _collect(scorer.assess(inputs, per=per), "Scoring", len(dataset), report)
    machine, baseline = Scores.of(predictions), Scores.of(scorer.baseline(inputs, per=per))
    words = np.array([count_words(text) for text in dataset.texts], dtype=float)

    parts: list[PartEvaluation] = []
    resampled = []
    for name, rows in rows_of.items():
        report("Resampling", len(parts), len(rows_of))
        scale, human, raters = ratings[name]
        asked = dataset.raters is not None
        scored = Scored(scale, human, machine[rows], baseline[rows], words[rows], raters, asked)
        resampled.append(resample(scored, groups[rows], seed=seed + len(parts), count=resamples))
        gains = scorer.fitted_.part(name).details.get("gains", {})
        parts.append(PartEvaluation(name, scored, resampled[-1].estimates, gains))
    report("Resampling", len(parts), len(parts))
    estimates = average(resampled)
    breakdowns = [
        break_down(
            column, cells, [part.scored for part in parts], groups, seed=seed, count=resamples
        )
        for column, cells in dataset.by.items()
    ]

    unprobed = _why_no_probes(scorer, parts, probes)
    probed = [] if unprobed else _probe(scorer, dataset, parts, probes, seed, report)
    flags = list(guidelines.measure_flags(estimates))
    for part in parts if len(parts) > 1 else ():
        flags += guidelines.measure_flags(part.estimates, part.name)
    for breakdown in breakdowns:
        flags += guidelines.subgroup_flags(breakdown)
    flags += guidelines.probe_flags(probed)
    return Evaluation(
        model=scorer.model,
        signature=scorer.signature_,
        estimates=estimates,
        parts=parts,
        breakdowns=breakdowns,
        probes=probed,
        flags=flags,
        review=dict(Counter(flag for x in predictions for flag in x.flags).most_common()),
        left_out=exclusions.counts,
        notes=[*exclusions.notes(), *notes, *_data_notes(parts), *filter(None, [unprobed])],
        seed=seed,
        resamples=resamples,
    )


def _has_parts(scorer: Scorer) -> bool:
    return None not in scorer.parts_


def _check_columns(scorer: Scorer, dataset: Dataset) -> None:
    if scorer.pairs_ != (dataset.contexts is not None):
        raise SeamlineError(
            "This model judges pairs: name the column of contexts with --context."
            if scorer.pairs_
            else "This model scores single texts: leave out --context."
        )
    if _has_parts(scorer) and dataset.per is None:
        raise SeamlineError("This model has several scales: name their column with --per.")
    columns = {f"--by {name}": cells for name, cells in dataset.by.items()}
    if dataset.per is not None and not _has_parts(scorer):
        columns["--per"] = dataset.per
    for option, cells in columns.items():
        if (count := len(subgroups_of(cells))) > MOST_SUBGROUPS:
            raise SeamlineError(
                f"{option} has {count:,} different values, and the limit is {MOST_SUBGROUPS}: "
                "name a column of categories."
            )


def _ratings(
    scorer: Scorer, part: Dataset, name: str | None
) -> tuple[Scale, Floats, Raters | None]:
    """The part's labels and raters' scores as numbers, so that a bad one stops the run early."""
    scale = scorer.scale_of(name)
    human = scale.numbers(part.labels)
    # Training may have missed the rarest scores, but a label far off the scale is a mistake.
    slack = max(scale.step or 0, (scale.high - scale.low) / 2)
    stray = (human < scale.low - slack) | (human > scale.high + slack)
    if scale.categorical:
        stray = ~np.isin(human, scale.points)
    if stray.any():
        row = int(stray.argmax())
        raise SeamlineError(
            f"The label {part.labels[row]!r} (id {part.row_ids()[row]}) is off the model's scale, "
            f"{scale}: correct or blank it, or check --label."
        )
    return scale, human, part.raters and read_raters(part.raters, human, scale)


def _collect(
    predictions: Iterable[Prediction], stage: str, total: int, report: Progress
) -> list[Prediction]:
    collected = []
    for prediction in predictions:
        collected.append(prediction)
        report(stage, len(collected), total)
    return collected


def _why_no_probes(scorer: Scorer, parts: Sequence[PartEvaluation], probes: int) -> str | None:
    if scorer.pairs_:
        return "The gaming probes change essays, so a pair task has none."
    if not all(part.scored.scale.ordered for part in parts):
        return (
            "The gaming probes need scores that can rise and fall, and these classes have no order."
        )
    if not any(part.scored.human.std() for part in parts):
        return "The gaming probes are measured in the labels' spread, and these do not vary."
    return None if probes else "The gaming probes were turned off."


def _probe(
    scorer: Scorer,
    dataset: Dataset,
    parts: Sequence[PartEvaluation],
    count: int,
    seed: int,
    report: Progress,
) -> list[ProbeResult]:
    before = np.concatenate([part.scored.machine.trimmed for part in parts])
    spreads = [part.scored.human.std(ddof=1) if part.n > 1 else 0 for part in parts]
    spread = np.repeat(spreads, [part.n for part in parts])
    sample = np.random.default_rng(seed).permutation(np.flatnonzero(spread))[:count]
    gamed = gamed_texts([dataset.texts[row] for row in sample], seed=seed)
    results = []
    for name, essays in gamed.items():
        if essays:
            rows = sample[list(essays)]
            assessed = scorer.assess(list(essays.values()), per=dataset.select(rows).per)
            after = Scores.of(
                _collect(assessed, f"Probe: {PROBES[name].lower()}", len(rows), report)
            )
            changes = (after.trimmed - before[rows]) / spread[rows]
            results.append(ProbeResult.from_changes(name, changes))
    return results


def _data_notes(parts: Sequence[PartEvaluation]) -> Iterator[str]:
    for part in parts:
        scored, where = part.scored, "" if part.name is None else f"Part {part.name}: "
        if off := int(np.sum(~np.isclose(scored.human, scored.scale.round(scored.human)))):
            yield (
                f"{where}The model's scale, {scored.scale}, lacks {off:,} of the labels, so it "
                "cannot match those exactly. They are kept as they are."
            )
        if scored.raters_asked and scored.raters is None:
            yield f"{where}{NO_DOUBLE_RATINGS} The measures that need them are left out."
        elif scored.raters and scored.raters.mismatch:
            yield f"{where}{scored.raters.mismatch} The measures that need one scale are left out."
    if (n := sum(part.n for part in parts)) < FEW_ROWS:
        yield f"Only {n} {'row was' if n == 1 else 'rows were'} measured, so every figure is rough."
