"""`check` against people's ratings and public test sets, with no training on any of them.

python -m benchmarks.ratings DATA --peers PYTHON
"""

import json
import tarfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from scipy.stats import spearmanr

from benchmarks.contenders import Contender, Judgement, arguments, contenders, wins
from benchmarks.essay_corpora import ellipse, sample
from benchmarks.markdown import print_table

TUNING_ARTICLES = 30
Figures = Iterator[tuple[str, object]]


def spearman(judgements: list[Judgement], ratings: list[float]) -> float:
    """A text with no score takes the median, so that none is dropped."""
    scores = np.array([np.nan if x.score is None else x.score for x in judgements])
    return float(spearmanr(np.nan_to_num(scores, nan=np.nanmedian(scores)), ratings).statistic)


def summeval(data: Path, run: Contender, size: int) -> Figures:
    rows = list(map(json.loads, (data / "summeval" / "summeval.jsonl").read_text().splitlines()))
    judgements, ratings = run([row["text"] for row in rows]), [row["coherence"] for row in rows]
    articles = defaultdict(list)
    for index, row in enumerate(rows):
        articles[row["doc_id"]].append(index)
    each = [
        spearman([judgements[x] for x in members], [ratings[x] for x in members])
        for _, members in sorted(articles.items())
    ]
    yield "SummEval, Spearman per article, all 100", np.mean(each)
    yield "SummEval, the 30 tuning articles", np.mean(each[:TUNING_ARTICLES])
    yield "SummEval, the other 70", np.mean(each[TUNING_ARTICLES:])
    yield "SummEval, pooled", spearman(judgements, ratings)


def cohesentia(data: Path, run: Contender, size: int) -> Figures:
    files = [json.loads(path.read_text()) for path in sorted(data.glob("cohesentia/*.json"))]
    stories = [x for file in files for x in (file.values() if isinstance(file, dict) else file)]
    ratings = [story["HolisticData"]["consensus_score"] for story in stories]
    figure = spearman(run([story["Text"] for story in stories]), ratings)
    yield f"CoheSentia, Spearman, {len(stories)} stories", figure


def discoeval(data: Path, run: Contender, size: int) -> Figures:
    """A passage counts as coherent if its weakest seam is above a threshold set on validation."""

    def weakest(split: str, count: int) -> tuple[np.ndarray, np.ndarray]:
        lines = (data / "discoeval" / f"{split}.txt").read_text().splitlines()
        rows = [line.split("\t") for line in Random(0).sample(lines, min(count, len(lines)))]
        judgements = run([" ".join(row[1:]) for row in rows])
        strengths = [min(x.strengths, default=1) for x in judgements]
        return np.array(strengths), np.array([row[0] == "1" for row in rows])

    strengths, coherent = weakest("valid", size)
    threshold = max(np.sort(strengths), key=lambda x: np.mean((strengths >= x) == coherent))
    strengths, coherent = weakest("test", 3 * size)
    yield (
        f"DiscoEval, accuracy, {len(coherent)} rows",
        np.mean((strengths >= threshold) == coherent),
    )


def learners(data: Path, run: Contender, size: int) -> Figures:
    essays = sample(ellipse(data, "test"), size)
    judgements, ratings = run(list(essays.texts)), [float(x) for x in essays.labels]
    yield f"ELLIPSE cohesion, Spearman, {size} test essays", spearman(judgements, ratings)
    every = ellipse(data, "test")
    good = [text for text, x in zip(every.texts, every.labels, strict=True) if float(x) >= 4]
    good = Random(0).sample(good, min(size // 2, len(good)))
    has_flags = judgements[0].flags is not None
    share = np.mean([any(x.flags) for x in run(good)]) if has_flags else ""
    yield f"ELLIPSE essays rated 4 or more with any flag, {len(good)} essays", share


def accidents(data: Path, run: Contender, size: int) -> Figures:
    """Each report against the first two of its standard permutations."""
    with tarfile.open(data / "accidents" / "permutations.tar.gz") as archive:
        files = {x.name: archive.extractfile(x).read().decode() for x in archive if x.isfile()}
    files = {Path(name).name: text for name, text in files.items()}
    files |= {path.name: path.read_text() for path in data.glob("accidents/originals/*")}
    pairs = [
        (name[:-1] + "1", name) for name in sorted(files) if name.endswith(("perm-2", "perm-3"))
    ]
    names = sorted({name for pair in pairs for name in pair})
    texts = [" ".join(x.partition(" ")[2] for x in files[name].splitlines()) for name in names]
    judged = dict(zip(names, run(texts), strict=True))
    figure = np.mean([wins(judged[first], judged[second]) for first, second in pairs])
    yield f"Accident reports above their permutation, {len(pairs)} pairs", figure


CORPORA = {x.__name__: x for x in (summeval, discoeval, learners, cohesentia, accidents)}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--size", type=int, default=400, help="scales the larger corpora's samples")
    options = parser.parse_args()
    systems = contenders(options)

    def rows() -> Iterator[list]:
        for corpus in options.corpora:
            columns = [
                dict(CORPORA[corpus](options.data, x, options.size)) for x in systems.values()
            ]
            yield from ([name, *(column[name] for column in columns)] for name in columns[0])

    print_table(["Measure", *systems], rows())


if __name__ == "__main__":
    main()
