"""Stage 3: set the flags' thresholds and the score's scale on the validation documents.

python -m recipes.calibrate DATA en
python -m recipes.calibrate DATA it de es fr --share 0.25
"""

import json
from collections import defaultdict
from dataclasses import asdict, replace

import numpy as np
from scipy.optimize import brentq
from sklearn.linear_model import LogisticRegression

from recipes.examples import NEXT
from recipes.readings import Case, cases, read_arguments, tilings
from seamline.seams.judge import Judge, Verdict
from seamline.seams.model import CALIBRATION, Curve, Scale, judge_weights, variant
from seamline.seams.reader import Role
from seamline.seams.score import EDITED, flow, leaning, levelled, score_of

KINDS = {
    "intact": 600, "shuffled": 150, "intact_ending": 160, "misplaced_ending": 100,
    "foreign_ending": 60,
}  # fmt: skip
# Other languages have few long stretches, so they share one table of lengths, and a shorter one.
LENGTHS, LENGTHS_BEYOND_ENGLISH, USUAL_LENGTH = (2, 3, 4, 6, 8, 12, 24, 72), (2, 3, 4, 8, 24), 8
# The share of untouched sentences that each kind of flag may take. The readers for other
# languages see less, so they need more room to catch as many strays.
FALSE_ALARMS = {"stray": 0.01, "misplaced": 0.003, "broken": 0.0007}
FALSE_ALARMS_BEYOND_ENGLISH = FALSE_ALARMS | {"stray": 0.018}


def scores(verdicts: list[Verdict], scale: Scale) -> list[float]:
    return [score_of(flow(x), leaning(x), scale) for x in verdicts]


def anchored(scale: Scale, intact: list[Verdict]) -> Scale:
    """The scale on which these passages of edited prose average what they should."""
    seams = np.concatenate([levelled(flow(verdict), scale) for verdict in intact])
    scale = replace(scale, typical_seam=seams.mean())
    power = brentq(lambda x: np.mean(scores(intact, replace(scale, power=x))) - EDITED, 0.05, 50)
    return replace(scale, power=power)


def fit_scale(intact: list[Verdict], tiled: list[list[Verdict]]) -> Scale:
    """Anchor the scale, and give the same text the same mean score however it is cut."""
    level = anchored(Scale(0, np.mean([leaning(x) for x in intact]), 1, [2], [1]), intact)
    lengths = [len(group[0].roles) for group in tiled]
    wanted = np.mean(scores(tiled[lengths.index(USUAL_LENGTH)], level))

    def doubt(group: list[Verdict]) -> float:
        return brentq(
            lambda x: np.mean(scores(group, replace(level, doubts=[x]))) - wanted, 0.05, 20
        )

    return anchored(replace(level, lengths=lengths, doubts=[*map(doubt, tiled)]), intact)


def calibrate(
    by_kind: dict[str, list[Case]], tiles: list[list[Case]], language: str, fast: bool
) -> dict:
    judge = Judge(judge_weights(language, fast))

    def verdicts(kinds: list[str]) -> list[Verdict]:
        chosen = [case for kind in kinds for case in by_kind[kind]]
        return [judge(x.passage, None if fast else x.reading) for x in chosen]

    intact, shuffled = verdicts(["intact"]), verdicts(["shuffled"])
    roles = np.exp(np.concatenate([verdict.roles for verdict in intact]))
    doubts = {
        "stray": roles[:, Role.STRAY],
        "misplaced": roles[:, Role.MISPLACED],
        "broken": 1 - Curve()(np.concatenate([verdict.odds for verdict in intact])),
    }
    rates = FALSE_ALARMS if language == "en" else FALSE_ALARMS_BEYOND_ENGLISH
    flags = {name: float(np.quantile(doubts[name], 1 - rate)) for name, rate in rates.items()}

    tiled = [[judge(x.passage, None if fast else x.reading) for x in group] for group in tiles]
    score = fit_scale(intact, tiled)
    for name, group in ("edited", intact), ("shuffled", shuffled):
        spread = np.percentile(scores(group, score), [2, 10, 50, 90]).round()
        print(variant(language, fast), name, "percentiles 2, 10, 50, 90:", spread)

    endings = [kind for kind in KINDS if kind.endswith("_ending")]
    truth = [case.example.joins[-1] == NEXT for kind in endings for case in by_kind[kind]]
    line = LogisticRegression(class_weight="balanced")
    line.fit([verdict.odds[-1:] for verdict in verdicts(endings)], truth)
    follows = Curve(line.coef_[0, 0], line.intercept_[0])
    groups = {"flags": flags, "score": asdict(score), "follows": asdict(follows)}
    return {name: {k: np.round(v, 4).tolist() for k, v in x.items()} for name, x in groups.items()}


def main() -> None:
    options = read_arguments(__doc__)

    groups: dict[str, dict[str, list[Case]]] = defaultdict(lambda: defaultdict(list))
    for language in options.languages:
        for kind, count in KINDS.items():
            drawn = cases(options.data, "valid", language, {kind: round(count * options.share)})
            groups[language][kind] += drawn
            if language != "en":  # all of them together stand in for any other language
                groups["multilingual"][kind] += drawn
    lengths, count = (LENGTHS, 24) if "en" in groups else (LENGTHS_BEYOND_ENGLISH, 12)
    each = [tilings(options.data, language, lengths, count) for language in options.languages]
    tiles = [[case for group in same for case in group] for same in zip(*each, strict=True)]
    stored = json.loads(CALIBRATION.read_text()) if CALIBRATION.exists() else {}
    for language, by_kind in groups.items():
        for fast in (False, True):
            stored[variant(language, fast)] = calibrate(by_kind, tiles, language, fast)
    CALIBRATION.write_text(json.dumps(stored, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
