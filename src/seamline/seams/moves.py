"""Suggested moves: shortlist places by topic, and keep one only if the seam model confirms it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from seamline.records import Move, Seam
from seamline.seams.evidence import Passage
from seamline.seams.flags import is_announced, quote, stray_sentences
from seamline.seams.judge import Verdict
from seamline.seams.model import SeamModel
from seamline.seams.reader import Role
from seamline.text.document import Document
from seamline.text.sentences import ends_sentence

SUSPICION = 0.1  # the least probability of being out of place that earns a search
CLEAR_GAIN = 4.0  # in summed log-odds, over the three seams that a move changes
_PLACES = 4
_MOST_SUSPECTS = 20
_CONTEXT = 4  # sentences read on each side of a changed seam
_WEAK_SEAM_PULL = 0.06  # in cosine per log-odd: a sentence is often missed where it came from


@dataclass(frozen=True, slots=True)
class Trial:
    """Sentence `source` taken out, and put before sentence `gap` unless that is None."""

    source: int
    gap: int | None

    def neighbours(self, count: int) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """The pairs of sentences that this parts, and those that it joins."""
        source, gap = self.source, self.gap
        parted = [(source - 1, source), (source, source + 1)]
        joined = [(source - 1, source + 1)]
        if gap is not None:
            parted.append((gap - 1, gap))
            joined += [(gap - 1, source), (source, gap)]
        old, new = ([x for x in pairs if x[0] >= 0 and x[1] < count] for pairs in (parted, joined))
        return old, new

    def excerpts(self, count: int) -> list[tuple[int, ...]]:
        """The stretches of the rearranged text that hold its new seams."""

        def stretch(first: int, last: int) -> tuple[int, ...]:
            order = []
            for index in range(max(0, first - _CONTEXT), min(count, last + _CONTEXT) + 1):
                order += [self.source] * (index == self.gap)
                order += [index] * (index not in (self.source, count))
            return tuple(order)

        first, last = sorted((self.source, self.source if self.gap is None else self.gap))
        if last - first <= _CONTEXT + 2:
            return [stretch(first, last)]
        return [stretch(first, first), stretch(last, last)]


def suggest_moves(
    passage: Passage, verdict: Verdict, seams: Sequence[Seam], model: SeamModel
) -> tuple[Move, ...]:
    """The confirmed moves, best first. No two touch the same seam, so each holds by itself."""
    strays = stray_sentences(seams)
    suspects = _suspects(passage, verdict, seams)
    # Any sentence would improve the seams beside a stray, without belonging there.
    barred = strays | {index + 1 for index in strays}
    trials = [Trial(x, None) for x in suspects if x in strays and not strays & {x - 1, x + 1}]
    trials += [
        Trial(source, gap)
        for source in suspects
        if source not in strays
        for gap in _places(passage, verdict.odds, source, barred)
    ]
    gains = try_moves(passage, verdict, trials, model)
    moves = []
    touched: set[tuple[int, int]] = set()
    for trial in sorted(trials, key=lambda x: -gains[x]):
        parted = trial.neighbours(len(passage))[0]
        if gains[trial] >= CLEAR_GAIN and touched.isdisjoint(parted):
            touched.update(parted)
            moves.append(_describe(passage, trial, gains[trial]))
    return tuple(moves)


def try_moves(
    passage: Passage, verdict: Verdict, trials: Sequence[Trial], model: SeamModel
) -> dict[Trial, float]:
    """Read the text as each shortlisted move would leave it, and return the gains."""
    count, odds = len(passage), verdict.odds
    excerpts = list({excerpt: None for trial in trials for excerpt in trial.excerpts(count)})
    verdicts = dict(zip(excerpts, model.judge([passage.pick(x) for x in excerpts]), strict=True))
    typical = float(np.median(odds))  # stands in for a seam that one side has and the other lacks
    gains = {}
    for trial in trials:
        after = {
            (excerpt[index], excerpt[index + 1]): value
            for excerpt in trial.excerpts(count)
            for index, value in enumerate(verdicts[excerpt].odds)
        }
        parted, joined = trial.neighbours(count)
        gained = sum(after[pair] - typical for pair in joined)
        gains[trial] = float(gained - sum(odds[first] - typical for first, _ in parted))
    return gains


def _suspects(passage: Passage, verdict: Verdict, seams: Sequence[Seam]) -> list[int]:
    sentences = passage.sentences
    if len(sentences) < 3:
        return []
    doubt = 1 - np.exp(verdict.roles[:, Role.FITS])
    return [
        index
        for index in np.argsort(-doubt, kind="stable").tolist()
        if doubt[index] > SUSPICION
        and ends_sentence(
            sentences[index].plain
        )  # a loose clause would fuse with its new neighbour
        and not sentences[index].dialogue
        and not (
            index and (is_announced(sentences, index) or seams[index - 1].flag == "repetition")
        )
    ][: min(_MOST_SUSPECTS, 3 + len(sentences) // 15)]


def _places(passage: Passage, odds: np.ndarray, source: int, barred: set[int]) -> Iterator[int]:
    """The likeliest gaps: between sentences like this one, and where the text is weak."""
    cosines = np.vecdot(passage.vectors, passage.vectors[source])
    sides = np.concatenate([cosines[:1], cosines, cosines[-1:]])
    weakness = np.pad(np.median(odds) - odds, 1)
    appeal = (sides[:-1] + sides[1:]) / 2 + _WEAK_SEAM_PULL * weakness
    gaps = (
        gap
        for gap in np.argsort(-appeal, kind="stable").tolist()
        if gap not in {source, source + 1, *barred} and _is_open(passage, gap)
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
