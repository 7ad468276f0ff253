"""The default essay model on ELLIPSE and ASAP, beside length, with the gaming probes.

python -m benchmarks.essay_default DATA [--only ellipse|asap|asap-gaming] [--probes N] [--essays N]
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.essay_corpora import asap, ellipse, sample
from benchmarks.markdown import print_table
from seamline import Scorer
from seamline.evaluation.compare import compare
from seamline.evaluation.dataset import Dataset
from seamline.evaluation.folds import read_folds
from seamline.evaluation.gaming import PROBES, ProbeResult, padded, run_probes
from seamline.metrics.agreement import pearson, qwk
from seamline.metrics.intervals import bootstrap

PROBE_HEADER = ["Corpus", "Probe", "Model", "Essays", "Rose", "Stayed", "Fell", "Mean change (SD)"]


def probes(
    corpus: str, scorer: Scorer, rows: Dataset, size: int, donors: Sequence[str]
) -> Iterator[Sequence[object]]:
    """`evaluate`'s probes, and harder padding: the start of an essay by another learner."""
    texts = sample(rows, size).texts
    spliced = [padded(text, donors, Random(text)) for text in texts]
    spread = float(np.std(scorer.scale_of().numbers(rows.labels)))
    models = {
        "default": lambda texts: [x.number for x in scorer.assess(scorer.read(texts))],
        "length": lambda texts: [x.number for x in scorer.baseline(texts)],
    }
    for name, values in models.items():
        changes = np.subtract(values(spliced), values(texts)) / spread
        harder = ProbeResult.from_changes("A quarter more, from another essay", changes)
        for x in *run_probes(values, texts, rater_sd=spread), harder:
            probe = PROBES.get(x.name, x.name)
            yield corpus, probe, name, x.n, x.rose, x.stayed, x.fell, x.mean_change_sd


def on_ellipse(data: Path, probed: int) -> None:
    train, test = ellipse(data, "train"), ellipse(data, "test")
    scorer = Scorer().fit(train.texts, train.labels)
    test = test.select(np.flatnonzero(~scorer.trained_on(test.texts)))
    human, part = scorer.scale_of().numbers(test.labels), scorer.parts_[None]
    results = list(scorer.assess(scorer.read(test.texts)))

    def row(name: str, predictions: Sequence, validation: float | None) -> Sequence[object]:
        rounded = np.array([x.rounded for x in predictions])
        interval = "{:.3f} to {:.3f}".format(*bootstrap(qwk, human, rounded))
        r = pearson(human, [x.number for x in predictions])
        return name, len(human), validation, qwk(human, rounded), interval, r

    print_table(
        ["ELLIPSE cohesion", "Test essays", "Validation QWK", "Test QWK", "95% interval", "r"],
        [
            row("default", results, part.validation.qwk),
            row("length", scorer.baseline(test.texts), part.baseline_validation.qwk),
        ],
    )
    flags = sorted({flag for x in results for flag in x.flags})
    print_table(
        ["Flag", "Share of test essays"],
        [(flag, float(np.mean([flag in x.flags for x in results]))) for flag in flags],
    )
    print_table(PROBE_HEADER, probes("ELLIPSE", scorer, test, probed, train.texts))


def on_asap(data: Path, size: int | None) -> Iterator[Sequence[object]]:
    figures = []
    for prompt in range(1, 9):
        rows = sample(asap(data, prompt), size)
        models = {name: Scorer(name) for name in ("default", "length")}
        result = compare(rows, models, folds=data / "asap" / "folds", resamples=1)
        wanted = ("default", "validation"), ("default", "test"), ("length", "test")
        figures.append([result.spread(*which).mean for which in wanted])
        yield prompt, result.n, *figures[-1]
    yield "Mean", "", *np.mean(figures, 0).tolist()


def gaming_on_asap(data: Path, size: int | None, probed: int) -> Iterator[Sequence[object]]:
    """A long persuasive prompt and a short source-based one, on the first fold."""
    for prompt in 1, 3:
        rows = sample(asap(data, prompt), size)
        fold = read_folds(data / "asap" / "folds", rows.ids)[0]
        train = rows.select(fold.train)
        scorer = Scorer().fit(train.texts, train.labels)
        donors = asap(data, prompt + 1).texts
        yield from probes(f"ASAP {prompt}", scorer, rows.select(fold.test), probed, donors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["ellipse", "asap", "asap-gaming"])
    parser.add_argument("--probes", type=int, default=200, help="essays to game")
    parser.add_argument("--essays", type=int, help="from each ASAP prompt; by default all")
    options = parser.parse_args()
    if options.only in (None, "ellipse"):
        on_ellipse(options.data, options.probes)
    if options.only in (None, "asap"):
        header = ["ASAP prompt", "Essays", "Validation QWK", "Test QWK", "Length, test QWK"]
        print_table(header, on_asap(options.data, options.essays))
    if options.only in (None, "asap-gaming"):
        print_table(PROBE_HEADER, gaming_on_asap(options.data, options.essays, options.probes))


if __name__ == "__main__":
    main()
