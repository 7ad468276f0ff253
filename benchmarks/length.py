"""Whether the score drifts with length, beside what shuffling costs it.

python -m benchmarks.length DATA
"""

from random import Random

import numpy as np

from benchmarks.contenders import arguments, contenders
from benchmarks.markdown import print_table
from recipes.prose import Prose
from seamline.text.damage import shuffle

LENGTHS = (5, 20, 80)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--documents", type=int, default=30)
    options = parser.parse_args()

    rng = Random(0)
    genres = Prose(options.data, options.split).genres.values()
    stretches = [
        [line.text for line in document[start : start + LENGTHS[-1]]]
        for documents in genres
        for document in documents
        for start in _starts(document)[:1]
    ]
    stretches = rng.sample(stretches, options.documents)
    # Short excerpts tile the long one, so that only their length differs.
    groups = {
        f"{size} sentences": [x[at : at + size] for x in stretches for at in range(0, len(x), size)]
        for size in LENGTHS
    }
    groups["20, shuffled"] = [shuffle(x, rng) for x in groups["20 sentences"]]

    def mean(run, group: list[list[str]]) -> float:
        return float(
            np.mean([x.score for x in run([*map(" ".join, group)]) if x.score is not None])
        )

    systems = contenders(options).items()
    rows = ([name, *(mean(run, group) for group in groups.values())] for name, run in systems)
    print_table(["Mean score", *groups], rows)


def _starts(document: list) -> list[int]:
    ends = zip(document, document[LENGTHS[-1] - 1 :], strict=False)
    return [first.index for first, last in ends if first.run == last.run]


if __name__ == "__main__":
    main()
