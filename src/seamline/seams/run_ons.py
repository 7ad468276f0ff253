"""Run-ons. Their clauses follow each other surely, but the reader must find where each ends."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from seamline.seams.flags import quote
from seamline.text.document import Sentence

_LEAST_CLAUSES = 3  # edited prose has long sentences that the splitter cuts once
_ODDS = -2.0  # the most that a join between clauses can have, in log-odds


def run_ons(sentences: Sequence[Sentence]) -> list[range]:
    """The clauses of each run-on."""
    starts = [index for index, sentence in enumerate(sentences) if not sentence.runs_on]
    spans = (range(*ends) for ends in pairwise([*starts, len(sentences)]))
    return [clauses for clauses in spans if len(clauses) >= _LEAST_CLAUSES]


def with_run_ons(odds: np.ndarray, sentences: Sequence[Sentence]) -> np.ndarray:
    """The seams' log-odds, as they count towards the score."""
    joins = [index for clauses in run_ons(sentences) for index in clauses[:-1]]
    odds = odds.copy()
    odds[joins] = np.minimum(odds[joins], _ODDS)
    return odds


def run_on_notes(sentences: Sequence[Sentence]) -> tuple[str, ...]:
    """Why the score is lower than the seams' strengths suggest, if it is."""
    heads = [sentences[clauses.start] for clauses in run_ons(sentences)]
    if not heads:
        return ()
    what = f"{len(heads)} sentences run on; the first" if heads[1:] else "A sentence runs on; it"
    return (f"Full stops would raise the score. {what} begins {quote(heads[0])}",)
