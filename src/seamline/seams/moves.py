"""Suggested moves: shortlist places by topic, and keep one only if the seam model confirms it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import log

import numpy as np

from seamline.records import Move, Seam
from seamline.seams.evidence import Passage
from seamline.seams.flags import is_announced, quote, stray_sentences
from seamline.seams.judge import Verdict
from seamline.seams.model import SeamModel
from seamline.seams.reader import Role
from seamline.seams.score import credits, flow
from seamline.text.document import Document
from seamline.text.sentences import ends_sentence

_SUSPICION = 0.2  # the least probability of being out of place that earns a search
# Gains are in log-odds, summed over the seams around a change. The bar rises for a sentence that
# looked less out of place. These values leave nine untouched passages in ten alone.
_CLEAR_GAIN, _DOUBT_WEIGHT, _CLEAR_CUT = 7.3, 2.0, 1.0
_PLACES = 5
_RELATED = 0.2  # the least cosine with a new neighbour; below it, a gain is only noise
_MOST_SUSPECTS = 20
_CONTEXT = 6  # sentences read on each side of a changed seam
_WEAK_SEAM_PULL = 0.06  # in cosine per log-odd: a sentence is often missed where it came from


Order = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Trial:
    """Sentence `source` taken out, and put before sentence `gap` unless that is None."""

    source: int
    gap: int | None

    @property
    def seams(self) -> set[int]:
        """The seams that this breaks, by the sentence after each."""
        return {self.source, self.source + 1, self.source if self.gap is None else self.gap}

    def excerpts(self, count: int) -> list[tuple[Order, Order]]:
        """The stretches around the change, each as it is and as it would be."""

        def stretch(first: int, last: int) -> tuple[Order, Order]:
            start, stop = max(0, first - _CONTEXT), min(count, last + _CONTEXT)
            order = []
            for index in range(start, stop + 1):
                order += [self.source] * (index == self.gap)
                order += [index] * (index not in (self.source, stop))
            return tuple(range(start, stop)), tuple(order)

        first, last = sorted((self.source, self.source if self.gap is None else self.gap))
        if last - first <= _CONTEXT + 3:
            return [stretch(first, last)]
        return [stretch(first, first), stretch(last, last)]


def suggest_moves(
    passage: Passage, verdict: Verdict, seams: Sequence[Seam], model: SeamModel
) -> tuple[Move, ...]:
    """The confirmed moves, best first. No two touch the same seam, so each holds by itself."""
    strays = stray_sentences(seams)
    doubts = 1 - np.exp(verdict.roles[:, Role.FITS])
    suspects = _suspects(passage, doubts, seams)
    trials = [Trial(x, None) for x in suspects if x in strays and not strays & {x - 1, x + 1}]
    if verdict.reading is not None:  # without a sense of order, no place can be confirmed
        # Any sentence would improve the seams beside a stray, without belonging there.
        barred = strays | {index + 1 for index in strays}
        trials += [Trial(x, gap) for x in suspects for gap in _places(passage, verdict, x, barred)]
    gains = _try_out(trials, passage, model)

    def margin(trial: Trial) -> float:
        if trial.gap is None:
            return gains[trial] - _CLEAR_CUT
        return gains[trial] - _CLEAR_GAIN + _DOUBT_WEIGHT * log(doubts[trial.source])

    moves = []
    touched: set[int] = set()
    for trial in sorted(trials, key=lambda x: (x.gap is None, -margin(x))):
        if margin(trial) >= 0 and touched.isdisjoint(trial.seams):
            touched |= trial.seams
            moves.append(_describe(passage, trial, gains[trial]))
    return tuple(moves)


def _try_out(trials: Sequence[Trial], passage: Passage, model: SeamModel) -> dict[Trial, float]:
    """The gain of each trial. Both versions are read as excerpts, so that like meets like."""
    pairs = {trial: trial.excerpts(len(passage)) for trial in trials}
    orders = list({order: None for found in pairs.values() for pair in found for order in pair})
    verdicts = model.judge([_rearranged(passage, order) for order in orders])
    odds = dict(zip(orders, map(flow, verdicts), strict=True))
    gains = {}
    for trial, found in pairs.items():
        old, new = (np.concatenate([odds[x] for x in side]) for side in zip(*found, strict=True))
        if trial.gap is None:
            # Beside a stray, every other seam looks surer than it is; probabilities level that.
            old, new = credits(old), credits(new)
        gains[trial] = float(new.sum() - old.sum())
    return gains


def _rearranged(passage: Passage, order: Order) -> Passage:
    """A sentence out of its sequence joins the paragraph before it, as `apply_move` has it."""
    sentences = [passage.sentences[index] for index in order]
    for at in range(1, len(order)):
        previous = order[at - 1]
        interrupts = order[at + 1] == previous + 1 if at + 1 < len(order) else order[at] < previous
        if interrupts:
            sentences[at] = replace(sentences[at], paragraph=sentences[at - 1].paragraph)
    return Passage(sentences, passage.vectors[list(order)])


def _suspects(passage: Passage, doubts: np.ndarray, seams: Sequence[Seam]) -> list[int]:
    sentences = passage.sentences
    if len(sentences) < 3:
        return []
    return [
        index
        for index in np.argsort(-doubts, kind="stable").tolist()
        if doubts[index] > _SUSPICION
        and ends_sentence(
            sentences[index].plain
        )  # a loose clause would fuse with its new neighbour
        and not sentences[index].dialogue
        and not (
            index and (is_announced(sentences, index) or seams[index - 1].flag == "repetition")
        )
    ][: min(_MOST_SUSPECTS, 3 + len(sentences) // 15)]


def _places(passage: Passage, verdict: Verdict, source: int, barred: set[int]) -> Iterator[int]:
    """The likeliest gaps: between sentences like this one, and where the text is weak."""
    cosines = np.vecdot(passage.vectors, passage.vectors[source])
    sides = np.concatenate([cosines[:1], cosines, cosines[-1:]])
    weakness = np.pad(np.median(verdict.odds) - verdict.odds, 1)
    appeal = (sides[:-1] + sides[1:]) / 2 + _WEAK_SEAM_PULL * weakness
    gaps = (
        gap
        for gap in np.argsort(-appeal, kind="stable").tolist()
        if gap not in {source, source + 1, *barred}
        and sides[gap : gap + 2].max() > _RELATED
        and _is_open(passage, gap)
    )
    return islice(gaps, _PLACES)


def _is_open(passage: Passage, gap: int) -> bool:
    around = passage.sentences[max(gap - 1, 0) : gap + 1]
    within_speech = len(around) == 2 and all(sentence.dialogue for sentence in around)
    return not within_speech and (gap == 0 or ends_sentence(around[0].plain))


def _describe(passage: Passage, trial: Trial, gain: float) -> Move:
    opening = quote(passage.sentences[trial.source])
    if trial.gap is None:
        message = f"The text reads better without {opening}"
        return Move(trial.source, None, round(gain, 2), message)
    place = f"after {quote(passage.sentences[trial.gap - 1])}" if trial.gap else "at the start."
    target = trial.gap - (trial.gap > trial.source)
    return Move(trial.source, target, round(gain, 2), f"{opening} reads better {place}")


def apply_move(document: Document, move: Move) -> str:
    """The text with the move made, and everything else as it was."""
    text, sentences = document.text, document.sentences
    moved = sentences[move.sentence]
    start, end = _cut(document, move.sentence)
    if move.to is None:
        return text[:start] + text[end:]
    words = text[moved.start : moved.end]
    if move.to == 0:
        at, words = sentences[0].start, f"{words} "
    else:
        at, words = sentences[move.to - (move.to <= move.sentence)].end, f" {words}"
    if at <= start:
        return text[:at] + words + text[at:start] + text[end:]
    return text[:start] + text[end:at] + words + text[at:]


def _cut(document: Document, index: int) -> tuple[int, int]:
    """A sentence with the space that it leaves, or its whole line if it stands alone."""
    text, sentences = document.text, document.sentences
    sentence = sentences[index]
    if index + 1 < len(sentences) and sentences[index + 1].paragraph == sentence.paragraph:
        return sentence.start, sentences[index + 1].start
    if index and sentences[index - 1].paragraph == sentence.paragraph:
        return sentences[index - 1].end, sentence.end
    floor = sentences[index - 1].end if index else 0
    line = max(floor, text.rfind("\n", 0, sentence.start) + 1)
    if any(map(str.isalpha, text[line : sentence.start])):  # a label, and no mere bullet
        return sentence.start, sentence.end
    rest = text[sentence.end :].lstrip("\r\n")
    if not rest:
        return len(text[:line].rstrip()), sentence.end
    return line, len(text) - len(rest)
