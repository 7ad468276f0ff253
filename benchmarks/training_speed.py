"""How long training and scoring take, and what encoding only once saves.

python -m benchmarks.training_speed DATA [--only commands|folds] [--essays N]

Run it on an idle machine. "Cold" means that no essay has been encoded; encoders are ready.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks import speed
from benchmarks.essay_corpora import ellipse, sample
from benchmarks.markdown import print_table
from seamline import Scorer
from seamline.encoders.hub import cache_folder
from seamline.evaluation.compare import compare
from seamline.evaluation.dataset import Dataset
from seamline.formats.writers import write_rows

FOLDS, EPOCHS = 5, 20
TIMED_AGAIN = 40  # essays; the cost of encoding again is in proportion to their number


def timed(*words: object) -> list[float]:
    return speed.timed([speed.SEAMLINE, *words])


def commands(rows: Dataset, folder: Path) -> Iterator[Sequence[object]]:
    table, model, essay = folder / "essays.csv", folder / "model", folder / "essay.txt"
    records = [{"text": x, "score": y} for x, y in zip(rows.texts, rows.labels, strict=True)]
    write_rows(table, records)
    write_rows(folder / "some.csv", records[:100])
    essay.write_text(rows.texts[0], encoding="utf-8")
    Scorer().read(rows.texts[:1], keep=False)  # compiles the encoders, which is done once
    train = "train", table, "--label", "score", "-o", model
    yield f"`train`, {len(rows):,} essays, cold cache", *timed(*train)
    yield f"`train`, {len(rows):,} essays, warm cache", *timed(*train)
    yield "`score`, one essay", *timed("score", model, essay)
    yield f"`score`, {len(records[:100])} essays", *timed("score", model, folder / "some.csv")


def folds(rows: Dataset) -> Iterator[Sequence[object]]:
    """The same small centering model, with and without encoding again in every epoch."""
    scorer = Scorer("centering", params={"epochs": EPOCHS, "paper_centres": True})
    in_torch = Scorer("centering", params=scorer.params, device="torch")
    for each in scorer, in_torch:
        each.read(rows.texts[:1], keep=False)
    marks = [time.perf_counter()]
    scorer.read(rows.texts)
    marks.append(time.perf_counter())
    compare(rows, {"centering": scorer}, folds=FOLDS, resamples=1)
    marks.append(time.perf_counter())
    again = in_torch.read(rows.texts[:TIMED_AGAIN], keep=False)
    encoding, fitting = marks[1] - marks[0], marks[2] - marks[1]
    # An epoch reads the training and validation rows: four folds of the five.
    epoch = (time.perf_counter() - marks[2]) * len(rows) / len(again) * (FOLDS - 1) / FOLDS
    ours, theirs = encoding + fitting, FOLDS * EPOCHS * epoch + fitting
    yield "Encode once, then fit", ours, 1.0
    yield "Encode again each epoch in float torch (scaled from one pass)", theirs, theirs / ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["commands", "folds"])
    parser.add_argument("--essays", type=int, default=1000)
    options = parser.parse_args()
    rows = sample(ellipse(options.data, "train"), options.essays)
    graphs = cache_folder() / "graphs"
    graphs.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "graphs").symlink_to(graphs)
        os.environ["SEAMLINE_CACHE"] = scratch
        if options.only != "folds":
            print_table(["Command", "Seconds", "Peak GB"], commands(rows, Path(scratch)))
        if options.only != "commands":
            title = f"{FOLDS} folds, {EPOCHS} epochs, {len(rows):,} essays"
            print_table([title, "Seconds", "Times as long"], folds(rows))


if __name__ == "__main__":
    main()
