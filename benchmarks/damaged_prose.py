"""How well `check` finds damage done to held-out prose, by genre and by language.

python -m benchmarks.damaged_prose DATA --peers PYTHON [--languages it de es fr]
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np

from benchmarks.contenders import Judgement, arguments, contenders, wins
from benchmarks.markdown import print_table
from recipes.examples import distant
from recipes.prose import UNSEEN_GENRES, Prose
from seamline.text import damage

MAIN_GENRES = ("news", "encyclopedia")
HEADER = ["Prose", "Passages", "System", "Shuffle", "Foreign", "Misplaced", "False alarms",
          "Foreign flagged", "Misplaced flagged"]  # fmt: skip


@dataclass(frozen=True)
class Trial:
    """A passage untouched, shuffled, and with each of two intruders between two sentences."""

    texts: list[str]
    start: int
    lengths: tuple[int, int]


def trials(prose: Prose, genres: list[str], rng: Random) -> Iterator[Trial]:
    shares = {genre: sum(map(len, prose.genres[genre])) for genre in genres}
    while True:
        genre = rng.choices(genres, [shares[x] for x in genres])[0]
        try:
            lines, document = prose.passage(genre, rng.randint(8, 12), rng)
        except LookupError:
            continue
        position = rng.randrange(1, len(lines))
        if far := distant(document, lines, position):
            texts = [line.text for line in lines]
            intruders = [prose.foreign(genre, document, 1, rng)[0].text, rng.choice(far).text]
            versions = [texts, damage.shuffle(texts, rng)]
            versions += [damage.insert(texts, [x], position) for x in intruders]
            start = len(" ".join(texts[:position])) + 1
            yield Trial([" ".join(x) for x in versions], start, tuple(map(len, intruders)))


def measure(trial: Trial, judgements: list[Judgement]) -> list[float]:
    intact, shuffled, *damaged = judgements
    found, flagged = [], []
    for judgement, length in zip(damaged, trial.lengths, strict=True):
        offsets, strengths = np.array(judgement.offsets), np.array(judgement.strengths)
        touches = (offsets >= trial.start) & (offsets <= trial.start + length + 1)
        found.append(touches[strengths == strengths.min()].mean() if len(offsets) else 0)
        flagged.append(any(map(all, zip(touches, judgement.flags or [], strict=False))))
    if intact.flags is None:
        return [wins(intact, shuffled), *found, *[np.nan] * 3]
    alarms = sum(map(bool, intact.flags)) / max(1, len(intact.flags))
    return [wins(intact, shuffled), *found, alarms, *flagged]


def rows(options) -> Iterator[list]:
    for language in options.languages:
        prose = Prose(options.data, options.split, language)
        genres = sorted(genre for genre, documents in prose.genres.items() if len(documents) > 1)
        groups = {language: (genres, options.passages)}
        if language == "en":
            groups = {genre: ([genre], options.passages) for genre in MAIN_GENRES}
            others = [x for x in genres if x not in (*MAIN_GENRES, *UNSEEN_GENRES)]
            groups |= {genre: ([genre], options.others) for genre in others}
            if unseen := sorted(UNSEEN_GENRES.intersection(genres)):
                groups["essays and memoirs (never trained on)"] = unseen, options.others
        drawn = {
            name: list(islice(trials(prose, chosen, Random(name)), count))
            for name, (chosen, count) in groups.items()
            if count
        }
        texts = [text for group in drawn.values() for trial in group for text in trial.texts]
        results = {name: iter(run(texts)) for name, run in contenders(options, language).items()}
        for name, group in drawn.items():
            for system, judgements in results.items():
                means = np.mean([measure(x, list(islice(judgements, 4))) for x in group], axis=0)
                yield [name, len(group), system, *("" if np.isnan(x) else x for x in means)]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--languages", nargs="+", default=["en"])
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--passages", type=int, default=200, help="for each main genre or language")
    parser.add_argument("--others", type=int, default=50, help="for each other English genre")
    print_table(HEADER, rows(parser.parse_args()))


if __name__ == "__main__":
    main()
