"""Agreement, true-score and fairness measures: arrays in, numbers out, None where undefined."""
