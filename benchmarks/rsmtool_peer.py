"""RSMTool's side of `benchmarks.rsmtool_parity`. It runs in RSMTool's own environment.

Reads scores as JSON on standard input, and prints RSMTool's measures under Seamline's names.
"""

import json
import sys
import warnings

import numpy as np
import pandas as pd
from rsmtool.analyzer import Analyzer
from rsmtool.fairness_utils import get_fairness_analyses
from rsmtool.preprocessor import FeaturePreprocessor
from rsmtool.utils.prmse import get_true_score_evaluations

TRIMMED = {"qwk_continuous": "wtkappa", "r": "corr", "smd": "SMD"}
ROUNDED = {"qwk": "wtkappa", "kappa": "kappa", "accuracy": "exact_agr", "adjacent": "adj_agr"}
TRUE_SCORE = {
    "prmse": "PRMSE true",
    "true_score_mse": "MSE true",
    "error_variance": "Variance of errors",
    "true_variance": "True score var",
}
FAIRNESS = {
    "overall_accuracy": "Overall score accuracy",
    "overall_difference": "Overall score difference",
    "conditional_difference": "Conditional score difference",
}


def agreement(trimmed, rounded, prefix=""):
    values = {name: trimmed[theirs] for name, theirs in TRIMMED.items()}
    for name, theirs in ROUNDED.items():
        values[name] = rounded[theirs] / (100 if theirs.endswith("_agr") else 1)
    return {prefix + name: value for name, value in values.items()}


def measure(given):
    analyzer = Analyzer()
    scores = pd.DataFrame({"sc1": given["human"], "raw": given["machine"]}, dtype=float)
    scores["raw_trim"] = FeaturePreprocessor().trim(scores["raw"], given["low"], given["high"])
    scores["raw_trim_round"] = np.rint(scores["raw_trim"])
    table = analyzer.compute_metrics(scores)[0]
    trimmed, rounded = table.loc["raw_trim"], table.loc["raw_trim_round"]
    values = agreement(trimmed, rounded)
    values |= {"smd_rounded": rounded["SMD"], "mse": trimmed["RMSE"] ** 2, "r2": trimmed["R2"]}
    values["smd_pooled"] = analyzer.compute_metrics(scores, smd_method="pooled")[0]["SMD"][
        "raw_trim"
    ]
    if given["second"]:
        both = scores.assign(sc2=np.array(given["second"], dtype=float))
        between = analyzer.compute_metrics(both, include_second_score=True)[2].iloc[0]
        drops, correlations = analyzer.compute_degradation_and_disattenuated_correlations(both)
        true = get_true_score_evaluations(both, "raw_trim", ["sc1", "sc2"]).iloc[0]
        values |= agreement(between, between, "human_")
        values |= agreement(drops.loc["raw_trim"], drops.loc["raw_trim_round"], "degradation_")
        values |= {name: true[theirs] for name, theirs in TRUE_SCORE.items()}
        values["disattenuated_r"] = correlations["corr_disattenuated"]["raw_trim"]
    for column, cells in given["by"].items():
        grouped = scores.assign(subgroup=cells)
        for name, row in analyzer.compute_metrics_by_group(grouped, "subgroup")[0].iterrows():
            if name != "All data":
                values[f"dsm {column} {name}"] = row["DSM.raw_trim"]
        effects = get_fairness_analyses(grouped, "subgroup", "raw_trim")[1]
        for name, theirs in FAIRNESS.items():
            effect = effects["fairness_metrics_by_subgroup"][theirs]
            values |= {f"{name} {column} r2": effect["R2"], f"{name} {column} p": effect["sig"]}
    return {name: float(value) for name, value in values.items()}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(json.dumps([measure(given) for given in json.load(sys.stdin)]))
