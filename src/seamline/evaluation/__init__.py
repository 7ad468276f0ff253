"""The evidence about a scorer: folds, agreement, fairness, gaming probes and comparisons."""
