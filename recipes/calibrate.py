"""Stage 3: set the flags' thresholds and the score's scale on the validation documents.

python -m recipes.calibrate DATA en
python -m recipes.calibrate DATA it de es fr --share 0.25
"""

import json
from collections import defaultdict
from dataclasses import asdict

import numpy as np
from scipy.optimize import brentq
from sklearn.linear_model import LogisticRegression

from recipes.examples import NEXT
from recipes.readings import Case, cases, read_arguments
from seamline.seams.judge import Judge, Verdict
from seamline.seams.model import CALIBRATION, Curve, Scale, judge_weights, variant
from seamline.seams.reader import Role
from seamline.seams.score import EDITED, credits, flow, leaning, score_of

KINDS = {
    "intact": 600, "shuffled": 150, "intact_ending": 160, "misplaced_ending": 100,
    "foreign_ending": 60,
}  # fmt: skip
# The share of untouched sentences that each kind of flag may take. The frozen reader for other
# languages sees less, so it needs more room to catch as many strays.
FALSE_ALARMS = {"stray": 0.006, "misplaced": 0.003, "broken": 0.0007}
FALSE_ALARMS_BEYOND_ENGLISH = FALSE_ALARMS | {"stray": 0.018}


def calibrate(by_kind: dict[str, list[Case]], language: str, fast: bool) -> dict:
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

    typical_seam = credits(np.concatenate([flow(verdict) for verdict in intact])).mean()
    typical = typical_seam, np.mean([leaning(verdict) for verdict in intact])

    def scores(group: list[Verdict], power: float) -> list[float]:
        return [score_of(flow(x), leaning(x), Scale(*typical, power)) for x in group]

    score = Scale(*typical, brentq(lambda x: np.mean(scores(intact, x)) - EDITED, 0.05, 50))
    for name, group in ("edited", intact), ("shuffled", shuffled):
        spread = np.percentile(scores(group, score.power), [2, 10, 50, 90]).round()
        print(variant(language, fast), name, "percentiles 2, 10, 50, 90:", spread)

    endings = [kind for kind in KINDS if kind.endswith("_ending")]
    truth = [case.example.joins[-1] == NEXT for kind in endings for case in by_kind[kind]]
    line = LogisticRegression(class_weight="balanced")
    line.fit([verdict.odds[-1:] for verdict in verdicts(endings)], truth)
    follows = Curve(line.coef_[0, 0], line.intercept_[0])
    groups = {"flags": flags, "score": asdict(score), "follows": asdict(follows)}
    return {name: {k: round(float(v), 4) for k, v in x.items()} for name, x in groups.items()}


def main() -> None:
    options = read_arguments(__doc__)

    groups: dict[str, dict[str, list[Case]]] = defaultdict(lambda: defaultdict(list))
    for language in options.languages:
        for kind, count in KINDS.items():
            drawn = cases(options.data, "valid", language, {kind: round(count * options.share)})
            groups[language][kind] += drawn
            if language != "en":  # all of them together stand in for any other language
                groups["multilingual"][kind] += drawn
    stored = json.loads(CALIBRATION.read_text()) if CALIBRATION.exists() else {}
    for language, by_kind in groups.items():
        for fast in (False, True):
            stored[variant(language, fast)] = calibrate(by_kind, language, fast)
    CALIBRATION.write_text(json.dumps(stored, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
