"""DisCoTeX: does a sentence follow its context (task 1), and people's ratings (task 2).

python -m benchmarks.discotex DATA [--task 1|2] [--models NAME...] [--rows N]

Task 1 trains on TED rows alone, so its Wikipedia test rows are out of domain.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np

import seamline
from benchmarks.markdown import print_table
from seamline.formats.tables import read_table
from seamline.metrics.agreement import pearson, spearman
from seamline.metrics.intervals import bootstrap, proportion_interval
from seamline.models.reading import Reading

Pairs = list[tuple[str, str]]
Figures = Iterator[Sequence[object]]
MODELS = {
    1: ["length", "overlap", "hamming", "galletti", "search", "default"],
    2: ["check", "length", "default", "seams"],
}
VARIANTS = {
    "hamming": ("overlap", {"distance": "hamming"}),
    "search": ("galletti", {"search": True}),
}
TED_TEST_ROWS = 800


def pairs(*paths: Path) -> tuple[Pairs, np.ndarray, list[str]]:
    """The rows, their labels, and the talk that each comes from."""
    table = read_table(paths, text="TARGET", id="ID", context="PROMPT", columns=["CLASS"])
    rows = list(zip(table.contexts, table.texts, strict=True))
    return rows, np.array(table.column("CLASS"), int), [x.partition("#")[0] for x in table.ids]


def training_pairs(data: Path, count: int) -> tuple[Pairs, np.ndarray, list[str]]:
    rows, labels, talks = pairs(data / "discotex/train/discotex_1_ted_train_set_release.tsv")
    order = list(range(len(rows)))
    Random(0).shuffle(order)  # the file is sorted by label
    chosen = order[:count]
    return [rows[x] for x in chosen], labels[chosen], [talks[x] for x in chosen]


def test_pairs(data: Path) -> tuple[Pairs, np.ndarray, list[str]]:
    gold = data / "discotex/test/gold"
    return pairs(*(gold / f"discotex_1_{x}_test_set_release.tsv" for x in ("ted", "wiki")))


def task_1(data: Path, models: Sequence[str], count: int) -> Figures:
    train, labels, talks = training_pairs(data, count)
    test, truth, _ = test_pairs(data)

    def figures(name: str, guesses: np.ndarray) -> Sequence[object]:
        right = guesses == truth
        low, high = proportion_interval(int(right.sum()), len(right))
        halves = right[:TED_TEST_ROWS].mean(), right[TED_TEST_ROWS:].mean()
        return name, len(train), right.mean(), f"{low:.3f} to {high:.3f}", *halves

    for name in models:
        model, params = VARIANTS.get(name, (name, {}))
        scorer = seamline.Scorer(model, params=params)
        seen = scorer.read(train)
        unseen = scorer.fit(seen, labels, groups=talks).read(test)
        if name == "default":
            odds = head_odds(seen)
            threshold = max(np.sort(odds), key=lambda x: np.mean((odds >= x) == labels))
            yield figures("mBERT's own head, fitted threshold", head_odds(unseen) >= threshold)
        yield figures(f"`{model}`" + f", {name}" * bool(params), scorer.predict(unseen))


def head_odds(readings: Sequence[Reading]) -> np.ndarray:
    return np.array([reading.features.views["odds"][0] for reading in readings])


def rated(path: Path) -> tuple[list[str], np.ndarray, list[str]]:
    table = read_table([path], text="TEXT", id="ID", columns=["SCORE"])
    sources = [x.partition("#")[0] for x in table.ids]
    return table.texts, np.array(table.column("SCORE"), float), sources


def task_2(data: Path, models: Sequence[str]) -> Figures:
    train, ratings, sources = rated(data / "discotex/train/discotex_2_train_clean_release.tsv")
    test, truth, _ = rated(data / "discotex/test/gold/discotex_2_test_set_release.tsv")
    for name in models:
        if name == "check":
            scores = np.array([x.score for x in seamline.check_many(test)], float)
            # A text with no score takes the median, so that none is dropped.
            scores = np.nan_to_num(scores, nan=np.nanmedian(scores))
        else:
            scorer = seamline.Scorer(name).fit(train, ratings, groups=sources)
            scores = np.array([x.number for x in scorer.assess(test)])
        low, high = bootstrap(spearman, truth, scores)
        measures = spearman(truth, scores), f"{low:.2f} to {high:.2f}", pearson(truth, scores)
        yield f"`{name}`", 0 if name == "check" else len(train), *measures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--task", type=int, choices=MODELS)
    parser.add_argument("--models", nargs="+")
    parser.add_argument("--rows", type=int, default=8000, help="of task 1's training rows")
    options = parser.parse_args()
    first, second = (
        [x for x in names if x in (options.models or names)] for names in MODELS.values()
    )
    if options.task != 2:
        header = ["Task 1", "Training rows", "Accuracy", "95% interval", "TED", "Wikipedia"]
        print_table(header, task_1(options.data, first, options.rows))
    if options.task != 1:
        header = ["Task 2", "Training rows", "Spearman", "95% interval", "Pearson"]
        print_table(header, task_2(options.data, second))


if __name__ == "__main__":
    main()
