"""How often the top suggested move restores a passage in which one sentence was moved.

python -m benchmarks.moves DATA
"""

import argparse
from itertools import permutations
from pathlib import Path
from random import Random

import numpy as np

import seamline
from benchmarks.damaged_prose import MAIN_GENRES
from benchmarks.markdown import print_table
from recipes.prose import Prose
from seamline.encoders.catalogue import MINILM
from seamline.encoders.loading import load_encoder
from seamline.encoders.sentences import encode_sentences
from seamline.encoders.vectors import unit
from seamline.seams.moves import apply_move
from seamline.text.damage import move

LENGTH, LEAST_DISTANCE = 10, 3
MOVES = list(permutations(range(LENGTH), 2))


def draw(prose: Prose, count: int) -> list[tuple[list[str], list[str]]]:
    """Passages, each with a copy in which one sentence has moved."""
    rng = Random(0)
    far = [(source, target) for source, target in MOVES if abs(source - target) >= LEAST_DISTANCE]
    drawn = (prose.passage(rng.choice(MAIN_GENRES), LENGTH, rng)[0] for _ in range(count))
    passages = [[line.text for line in lines] for lines in drawn]
    return [(texts, move(texts, *rng.choice(far))) for texts in passages]


def by_cosine(texts: list[str]) -> list[str]:
    """The baseline: whichever single move, or none, gives the highest adjacent cosines."""
    vectors = unit([x.vector for x in encode_sentences(load_encoder(MINILM), texts)])
    orders = [list(range(LENGTH)), *(move(range(LENGTH), *pair) for pair in MOVES)]
    best = max(orders, key=lambda order: np.vecdot(vectors[order[:-1]], vectors[order[1:]]).sum())
    return [texts[index] for index in best]


def by_seamline(passages: list[list[str]]) -> list[str]:
    analyses = seamline.check_many(map(" ".join, passages), moves=True)
    return [apply_move(x.document, x.moves[0]) if x.moves else x.document.text for x in analyses]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--passages", type=int, default=150)
    options = parser.parse_args()

    intact, damaged = zip(*draw(Prose(options.data, options.split), options.passages), strict=True)
    originals = np.array([" ".join(texts) for texts in intact])
    systems = {
        "check --moves": by_seamline,
        "adjacent cosine": lambda passages: [" ".join(by_cosine(x)) for x in passages],
    }
    rows = (
        [name, np.mean(originals == mend(damaged)), np.mean(originals != mend(intact))]
        for name, mend in systems.items()
    )
    print_table(["System", "Top move restores the original", "Untouched with a move"], rows)


if __name__ == "__main__":
    main()
