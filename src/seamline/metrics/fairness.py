"""Whether the machine's errors depend on the writer's group (Loukina, Madnani and Zechner 2019)."""

import numpy as np
from numpy.typing import ArrayLike

from seamline.metrics.agreement import Floats, z_scores
from seamline.metrics.linear import Effect, group_effect


def standardised_differences(human: ArrayLike, machine: ArrayLike) -> Floats | None:
    """z(machine) - z(human) for each row. Its mean over a subgroup is that subgroup's DSM."""
    h, m = z_scores(human), z_scores(machine)
    return None if h is None or m is None else m - h


def fairness(human: ArrayLike, machine: ArrayLike, groups: ArrayLike) -> dict[str, Effect | None]:
    """What the group explains of the squared error, the error, and the error at one human score."""
    error = np.asarray(machine, dtype=float) - np.asarray(human, dtype=float)
    return {
        "overall_accuracy": group_effect(error**2, groups),
        "overall_difference": group_effect(error, groups),
        "conditional_difference": group_effect(error, groups, given=human),
    }
