"""Every essay model under one protocol, and whether centering structure beats the plain chain.

python -m benchmarks.essay_models DATA [--essays N] [--epochs N] [--runs N] [--only CORPUS]

Five rotating folds (60/20/20) of a random sample. Validation rows choose the epoch.
"""

import argparse
from pathlib import Path

from benchmarks.essay_corpora import asap, ellipse, sample
from benchmarks.markdown import print_table
from seamline import Scorer
from seamline.evaluation.compare import compare
from seamline.evaluation.dataset import Dataset

CHAIN = "tree-transformer"
CORPORA = {
    "ellipse": lambda data: ellipse(data, "train"),
    "asap-1": lambda data: asap(data, 1),
    "asap-7": lambda data: asap(data, 7),
}


def models(epochs: int) -> dict[str, Scorer]:
    def neural(name: str, **params: object) -> Scorer:
        return Scorer(name, params={"epochs": epochs, "batch": 16} | params)

    return {
        "length": Scorer("length"),
        "default": Scorer(),
        # The three share one encoding: lower-cased, with the published centres and parser.
        "averaged": neural("averaged", paper_centres=True),
        CHAIN: neural(CHAIN, paper_centres=True),
        "centering, published prior": neural("centering", paper_centres=True, tree_paths=False),
        "centering, tree-path prior": neural("centering", paper_centres=True, tree_paths=True),
        "dong": neural("dong", hidden=50, dimensions=50),
        "mesgar-strube": neural("mesgar-strube", hidden=32, dimensions=50),
        "liu-lapata": neural("liu-lapata", hidden=24, semantic=32, dimensions=50),
    }


def report(corpus: str, rows: Dataset, scorers: dict[str, Scorer], runs: int) -> None:
    result = compare(rows, scorers, runs=runs, resamples=300)
    print_table(
        [f"{corpus}, {result.n} essays", "Validation QWK", "Test QWK", "SD over folds"],
        [
            (name, result.spread(name, "validation").mean, test.mean, test.sd_folds)
            for name, test in ((name, result.spread(name)) for name in scorers)
        ],
    )
    print_table(
        ["First", "Second", "Test QWK, first less second", "95% interval"],
        [
            (x.first, x.second, x.difference, "{:.3f} to {:.3f}".format(*x.interval))
            for x in result.differences
            if CHAIN in (x.first, x.second) and "centering" in x.first + x.second
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--essays", type=int, default=300, help="from each corpus")
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--only", choices=CORPORA)
    parser.add_argument("--model", action="append", help="only those whose names start so")
    options = parser.parse_args()
    wanted = tuple(options.model or [""])
    scorers = {name: x for name, x in models(options.epochs).items() if name.startswith(wanted)}
    for corpus in [options.only] if options.only else CORPORA:
        report(corpus, sample(CORPORA[corpus](options.data), options.essays), scorers, options.runs)


if __name__ == "__main__":
    main()
