"""Whether `evaluate` gives RSMTool's values, on real ratings.

    python -m benchmarks.rsmtool_parity DATA_FOLDER RSMTOOL_PYTHON

The scorer is the length model, since only the arithmetic is under test.
"""

import argparse
import json
import subprocess
from pathlib import Path

import numpy as np

from benchmarks.markdown import print_table
from seamline.evaluation.dataset import Dataset
from seamline.evaluation.evaluate import evaluate
from seamline.formats.tables import read_table
from seamline.models.length import count_words
from seamline.models.scorer import Scorer

TRAINING_ROWS = 300


def ellipse(data: Path) -> Dataset:
    """RSMTool knows whole points only, so the half points are doubled."""
    columns = ["gender", "race_ethnicity", "grade"]
    table = read_table([data / "ellipse/test.csv"], columns=["cohesion", *columns])
    labels = [2 * float(x) for x in table.column("cohesion")]
    return Dataset(table.texts, labels, by={name: table.column(name) for name in columns})


def asap(data: Path) -> Dataset:
    """Prompt 3, with the first rater as the label and every third second rating removed."""
    columns = ["rater1_domain1", "rater2_domain1"]
    table = read_table([data / "asap/prompt_3.tsv"], columns=columns)
    first, second = ([float(x) for x in table.column(name)] for name in columns)
    thinned = [x if row % 3 else None for row, x in enumerate(second)]
    return Dataset(table.texts, first, raters=(first, thinned))


def measure(dataset: Dataset) -> tuple[dict[str, float], dict]:
    """Seamline's values, and the untrimmed scores for RSMTool to work from."""
    train = dataset.select(np.arange(TRAINING_ROWS))
    scorer = Scorer("length").fit(train.texts, train.labels)
    test = dataset.select(np.flatnonzero(~scorer.trained_on(dataset.texts)))
    record = evaluate(scorer, test, probes=0, resamples=0).to_dict()
    for breakdown in record["subgroups"]:
        column = breakdown["column"]
        record |= {f"dsm {column} {x['name']}": x["difference"] for x in breakdown["subgroups"]}
        for name, effect in breakdown["fairness"].items():
            record[f"{name} {column} r2"] = effect["adjusted_r2"]
            record[f"{name} {column} p"] = effect["p"]
    part = scorer.parts_[None]
    return record, {
        "human": test.labels,
        "second": test.raters and test.raters[1],
        "machine": [part.model.predict(count_words(text)) for text in test.texts],
        "by": test.by,
        "low": part.scale.low,
        "high": part.scale.high,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("python", help="the Python of an environment that has rsmtool")
    arguments = parser.parse_args()
    corpora = {"ELLIPSE, test split": ellipse, "ASAP, prompt 3": asap}
    ours, scores = zip(*(measure(read(arguments.data)) for read in corpora.values()), strict=True)
    peer = [arguments.python, "-P", Path(__file__).with_name("rsmtool_peer.py")]
    answer = subprocess.run(
        peer, input=json.dumps(scores), stdout=subprocess.PIPE, text=True, check=True
    )
    rows = []
    for name, record, theirs in zip(corpora, ours, json.loads(answer.stdout), strict=True):
        gaps = np.abs([record[key] - value for key, value in theirs.items()])
        figures = (f"{x['qwk_continuous']:.6f}" for x in (record, theirs))
        rows.append((name, f"{record['n']:,}", len(gaps), f"{gaps.max():.0e}", *figures))
    header = ["Data", "Rows", "Values compared", "Largest difference", "QWK, continuous"]
    print_table([*header, "RSMTool's"], rows)


if __name__ == "__main__":
    main()
