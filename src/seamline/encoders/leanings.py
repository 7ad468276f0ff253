"""How much a tuned attention head looks at the sentences so far before or after its own.

A head's bias between two tokens is `members @ table @ members.T`.
"""

import numpy as np

from seamline.encoders.protocol import Floats, Ints

REACH = 4  # sentences further apart than this look alike
SLOTS = 16  # the opening token, then each sentence of a window

# For each pair of slots, its column in a head's leanings. The last is for the opening token.
COLUMNS = (np.arange(SLOTS) - np.arange(SLOTS)[:, None]).clip(-REACH, REACH) + REACH
COLUMNS[0] = COLUMNS[:, 0] = 2 * REACH + 1


def members(segments: Ints) -> Floats:
    """Each token's slot, one-hot, from segment ids that alternate by sentence."""
    slots = np.concatenate([[0, 1], 1 + np.cumsum(np.diff(segments[1:]) != 0)])
    return np.eye(SLOTS, dtype=np.float32)[slots[: len(segments)]]
