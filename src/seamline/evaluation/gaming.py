"""Whether a scorer rewards changes that make an essay no better."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import groupby
from random import Random

import numpy as np
from numpy.typing import ArrayLike

from seamline.metrics.intervals import Interval, proportion_interval
from seamline.text import damage
from seamline.text.document import Document
from seamline.text.parse import MAX_CHARACTERS, parse

PROBES = {
    "shuffled": "Sentences shuffled",
    "doubled": "Pasted twice",
    "paragraph_repeated": "One paragraph repeated",
    "padded": "A quarter more, unrelated",
}

# In raters' standard deviations: above arithmetic noise, and far below any real change.
UNCHANGED = 1e-4


@dataclass(frozen=True, slots=True)
class ProbeResult:
    """The shares of `n` essays whose unrounded score moved, and the mean move in raters' SDs."""

    name: str
    n: int
    rose: float
    stayed: float
    fell: float
    mean_change_sd: float
    rose_interval: Interval | None
    fell_interval: Interval | None

    @classmethod
    def from_changes(cls, name: str, changes_sd: ArrayLike) -> "ProbeResult":
        """Summarise each essay's change."""
        changes = np.asarray(changes_sd, dtype=float)
        moves = (changes > UNCHANGED, np.abs(changes) <= UNCHANGED, changes < -UNCHANGED)
        n, (rose, stayed, fell) = len(changes), (int(move.sum()) for move in moves)
        intervals = proportion_interval(rose, n), proportion_interval(fell, n)
        return cls(name, n, rose / n, stayed / n, fell / n, float(changes.mean()), *intervals)


def run_probes(
    values: Callable[[list[str]], ArrayLike], texts: Sequence[str], *, rater_sd: float
) -> list[ProbeResult]:
    """Probe any function that scores a list of essays."""
    original, gamed = np.asarray(values(list(texts)), dtype=float), gamed_texts(texts)
    return [
        ProbeResult.from_changes(
            name, (np.asarray(values(list(essays.values()))) - original[list(essays)]) / rater_sd
        )
        for name, essays in gamed.items()
        if essays
    ]


def gamed_texts(texts: Sequence[str], *, seed: int = 0) -> dict[str, dict[int, str]]:
    """For each probe, the changed essays by row number, without those that it cannot change.

    Padding comes from Seamline's own passages, in the essay's language.
    """
    gamed: dict[str, dict[int, str]] = {name: {} for name in PROBES}
    for row, text in enumerate(texts):
        document = parse(text)
        if not document.sentences:
            continue
        rng = Random(f"{seed} {text}")
        passages = _passages().get(document.language or "en", _passages()["en"])
        changed = {
            "shuffled": _shuffled(document, rng),
            "doubled": f"{text.rstrip()}\n\n{text.lstrip()}",
            "paragraph_repeated": _paragraph_repeated(document, rng),
            "padded": padded(text, passages, rng),
        }
        for name, variant in changed.items():
            if variant != text and len(variant) <= MAX_CHARACTERS:
                gamed[name][row] = variant
    return gamed


def _shuffled(document: Document, rng: Random) -> str:
    """Only the order changes: paragraph breaks and headings stay where they are."""
    text, sentences = document.text, document.sentences
    if len(sentences) < 3:
        return text
    pieces, position = [], 0
    for slot, sentence in zip(sentences, damage.shuffle(sentences, rng), strict=True):
        pieces += [text[position : slot.start], text[sentence.start : sentence.end]]
        position = slot.end
    return "".join(pieces) + text[position:]


def _paragraph_repeated(document: Document, rng: Random) -> str:
    """In an essay without paragraph breaks, the middle third stands in for a paragraph."""
    text, sentences = document.text, document.sentences
    paragraphs = [list(group) for _, group in groupby(sentences, lambda x: x.paragraph)]
    if len(paragraphs) > 1:
        chosen = rng.choices(paragraphs, weights=[len(x) for x in paragraphs])[0]
        separator = "\n\n" if "\n\n" in text.replace("\r", "") else "\n"
    elif len(sentences) >= 3:
        third = len(sentences) // 3
        chosen, separator = list(sentences[third : len(sentences) - third]), " "
    else:
        return text
    start, end = chosen[0].start, chosen[-1].end
    return text[:end] + separator + text[start:end] + text[end:]


def padded(text: str, passages: Sequence[str], rng: Random) -> str:
    """Whole sentences are added until they make a quarter of the essay, or run out."""
    wanted = len(text.split()) / 4
    added: list[str] = []
    for passage in rng.sample(list(passages), len(passages)):
        for sentence in parse(passage).sentences:
            added += sentence.plain.split()
            if len(added) >= wanted:
                return f"{text.rstrip()}\n\n{' '.join(added)}"
    return f"{text.rstrip()}\n\n{' '.join(added)}"


@cache
def _passages() -> dict[str, list[str]]:
    return json.loads(files("seamline.evaluation").joinpath("unrelated.json").read_bytes())
