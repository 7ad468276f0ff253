"""What encoding only once saves, in a cross-validated run of the centering model.

python -m benchmarks.training_speed DATA [--essays N]
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.essay_corpora import ellipse, sample
from benchmarks.markdown import print_table
from seamline import Scorer
from seamline.evaluation.compare import compare
from seamline.evaluation.dataset import Dataset

FOLDS, EPOCHS = 5, 20
TIMED_AGAIN = 40  # essays; the cost of encoding again is in proportion to their number


def folds(rows: Dataset) -> Iterator[Sequence[object]]:
    """The same small centering model, with and without encoding again in every epoch."""
    scorer = Scorer("centering", params={"epochs": EPOCHS, "paper_centres": True})
    in_torch = Scorer("centering", params=scorer.params, device="torch")
    for each in scorer, in_torch:
        each.read(rows.texts[:1], keep=False)
    marks = [time.perf_counter()]
    scorer.read(rows.texts, keep=False)  # the encoding that `compare` would do on a cold cache
    marks.append(time.perf_counter())
    scorer.read(rows.texts)
    marks.append(time.perf_counter())
    compare(rows, {"centering": scorer}, folds=FOLDS, resamples=1)
    marks.append(time.perf_counter())
    again = in_torch.read(rows.texts[:TIMED_AGAIN], keep=False)
    encoding, fitting = marks[1] - marks[0], marks[3] - marks[2]
    # An epoch reads the training and validation rows: four folds of the five.
    epoch = (time.perf_counter() - marks[3]) * len(rows) / len(again) * (FOLDS - 1) / FOLDS
    ours, theirs = encoding + fitting, FOLDS * EPOCHS * epoch + fitting
    yield "Encode once, then fit", ours, 1.0
    yield "Encode again each epoch in float torch (scaled from one pass)", theirs, theirs / ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--essays", type=int, default=100)
    options = parser.parse_args()
    rows = sample(ellipse(options.data, "train"), options.essays)
    title = f"{FOLDS} folds, {EPOCHS} epochs, {len(rows):,} essays"
    print_table([title, "Seconds", "Times as long"], folds(rows))


if __name__ == "__main__":
    main()
