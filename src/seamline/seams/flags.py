"""From the judge's verdict to seams: each one's strength, and flags where a reader will stumble."""

from collections.abc import Sequence

import numpy as np

from seamline.records import Flag, Seam
from seamline.seams.evidence import REACH, Passage
from seamline.seams.judge import Verdict
from seamline.seams.model import Calibration, Curve
from seamline.seams.reader import Join, Role
from seamline.text.document import Sentence

_QUOTED_WORDS = 6
_SURE_REASON = 0.7  # the share of the doubt that one reason needs before it is named
_UNRELATED = 0.2  # the highest cosine between a stray paragraph's sentences and the others
# Log-odds for the two kinds of seam that the text's form settles, whatever the model says.
_ANNOUNCED, _REPEATED = 1.4, -4.0

Finding = tuple[Flag, str, tuple[int, int]]


def quote(sentence: Sentence) -> str:
    """A sentence's opening words, by which a writer can find it."""
    words = sentence.plain.split()
    opening = " ".join(words[:_QUOTED_WORDS]).strip("\"'")
    return f"“{opening.rstrip(',;:')}…”" if len(words) > _QUOTED_WORDS else f"“{opening}”"


def settle(odds: np.ndarray, passage: Passage, repeats: dict[int, int]) -> np.ndarray:
    """The seams' log-odds, after what headings, dialogue and repetition say."""
    odds = odds.copy()
    announced = np.array([is_announced(passage.sentences, i) for i in range(1, len(passage))])
    odds[announced] = np.maximum(odds[announced], _ANNOUNCED)
    repeated = [index - 1 for index in repeats]
    odds[repeated] = np.minimum(odds[repeated], _REPEATED)
    return odds


def is_announced(sentences: Sequence[Sentence], index: int) -> bool:
    """Whether the form prepares the reader for a change: a new speaker, or a heading.

    Headings that each cover a single sentence are a list of remarks, and excuse nothing.
    """
    before, sentence = sentences[index - 1 : index + 1]
    if sentence.after_heading:
        alone_before = index == 1 or before.after_heading
        alone_after = index + 1 == len(sentences) or sentences[index + 1].after_heading
        return not (alone_before and alone_after and len(sentences) > 3)
    return before.dialogue and sentence.dialogue


def judge_seams(
    passage: Passage, verdict: Verdict, repeats: dict[int, int], calibration: Calibration
) -> tuple[Seam, ...]:
    """The seams, with one flag for each cause."""
    strengths = Curve()(settle(verdict.odds, passage, repeats))
    findings = _Findings(passage, verdict, calibration).collect(repeats)
    return tuple(
        Seam(index, round(float(strength), 4), *findings.get(index, ()))
        for index, strength in enumerate(strengths, 1)
    )


def stray_sentences(seams: Sequence[Seam]) -> set[int]:
    """The sentences flagged as off topic."""
    spans = (seam.about for seam in seams if seam.flag == "off_topic" and seam.about)
    return {index for first, last in spans for index in range(first, last + 1)}


class _Findings:
    """Findings by seam. An intruder weakens the seams on both its sides, but is reported once."""

    def __init__(self, passage: Passage, verdict: Verdict, calibration: Calibration) -> None:
        self._passage, self._limits = passage, calibration
        self._sees_order = verdict.reading is not None
        self._sentences = passage.sentences
        self._roles = np.exp(verdict.roles)
        self._joins = np.exp(np.vstack([verdict.joins[:1], verdict.joins]))  # by the sentence after
        self._found: dict[int, Finding] = {}
        self._explained: set[int] = set()

    def collect(self, repeats: dict[int, int]) -> dict[int, Finding]:
        for index, source in repeats.items():
            self._repetition(index, source, repeats)
        if len(self._sentences) > 2:  # of two sentences, neither is the odd one out
            for index in np.argsort(self._roles[:, Role.FITS], kind="stable").tolist():
                self._intruder(index)
        for index in range(1, len(self._sentences)):
            self._break(index)
        return self._found

    def _report(self, first: int, last: int, flag: Flag, message: str) -> None:
        self._found.setdefault(max(first, 1), (flag, message, (first, last)))
        self._explained.update(range(first, last + 2))

    def _repetition(self, index: int, source: int, repeats: dict[int, int]) -> None:
        if index - 1 in repeats:
            return
        last = index
        while last + 1 in repeats:
            last += 1
        opening = quote(self._sentences[index])
        if last > index:
            message = (
                f"From {opening} on, {last - index + 1} sentences say what the text has already "
                "said. Cut them."
            )
        else:
            where = "the sentence before it" if source == index - 1 else "an earlier sentence"
            message = f"{opening} repeats {where}. Cut one, or add what is new."
        self._report(index, last, "repetition", message)

    def _intruder(self, index: int) -> None:
        _, misplaced, stray = self._roles[index]
        is_stray = stray > self._limits.stray
        if not (is_stray or (self._sees_order and misplaced > self._limits.misplaced)):
            return
        sides = [x for x in (index, index + 1) if 0 < x < len(self._sentences)]
        if self._explained.issuperset(sides) or self._found.get(max(index, 1)):
            return
        if self._is_excused(index, sides) or self._joins[sides, Join.NEXT].min() > 0.5:
            return
        opening = quote(self._sentences[index])
        if is_stray and stray > misplaced:
            first, last = self._stray_run(index)
            subject = (
                f"{opening} is"
                if first == last
                else (
                    f"The {last - first + 1} sentences from {quote(self._sentences[first])} on are"
                )
            )
            it = "it" if first == last else "them"
            message = (
                f"{subject} about something other than the text around {it}. "
                f"Cut {it}, or say how the two connect."
            )
            self._report(first, last, "off_topic", message)
        elif self._sees_order and misplaced > _SURE_REASON * (misplaced + stray):
            message = f"{opening} fits the subject, but not this spot. Move it, or lead up to it."
            self._report(index, index, "out_of_order", message)
        else:
            message = f"{opening} interrupts the text around it. Link it in, move it, or cut it."
            self._report(index, index, "abrupt", message)

    def _is_excused(self, index: int, sides: list[int]) -> bool:
        announced = [is_announced(self._sentences, side) for side in sides]
        return all(announced) or (announced[0] and self._sentences[index].after_heading)

    def _stray_run(self, index: int) -> tuple[int, int]:
        """Strays that follow from one another are one digression."""

        def carries_on(seam: int, other: int) -> bool:
            return bool(
                0 < seam < len(self._sentences)
                and self._roles[other, Role.STRAY] > self._limits.stray / 2
                and self._joins[seam, Join.FOREIGN] < 0.5
            )

        first = last = index
        while carries_on(first, first - 1):
            first -= 1
        while carries_on(last + 1, last + 1):
            last += 1
        return first, last

    def _break(self, index: int) -> None:
        if index in self._explained or is_announced(self._sentences, index):
            return
        before, sentence = self._sentences[index - 1 : index + 1]
        joins = self._joins[index]
        broken = 1 - joins[Join.NEXT]
        opening = quote(sentence)
        if sentence.paragraph != before.paragraph and not sentence.list_item:
            if joins[Join.FOREIGN] > 0.5:
                self._stray_paragraph(index)
        elif broken <= self._limits.broken:
            return
        elif joins[Join.FOREIGN] > _SURE_REASON * broken:
            message = (
                f"{opening} turns to a subject that {quote(before)} has not prepared. "
                "Say how the two connect, or start a new paragraph."
            )
            self._report(index, index, "off_topic", message)
        elif self._sees_order and joins[Join.BACK] > _SURE_REASON * broken:
            message = f"{opening} seems to belong before {quote(before)}. Try it earlier."
            self._report(index, index, "out_of_order", message)
        else:
            message = (
                f"{opening} does not follow clearly from {quote(before)}. "
                "Add the step that links them."
            )
            self._report(index, index, "abrupt", message)

    def _stray_paragraph(self, first: int) -> None:
        """A paragraph may change the topic, but not to one that the text never touches again."""
        last = first
        while last + 1 < len(self._sentences) and (
            self._sentences[last + 1].paragraph == self._sentences[first].paragraph
        ):
            last += 1
        rows = np.arange(first, last + 1)
        others = rows[:, None] + np.arange(-REACH, REACH + 1)
        outside = np.where(
            (others < first) | (others > last), self._passage.similarities[rows], np.nan
        )
        if np.nan_to_num(outside).max(1).mean() < _UNRELATED:
            message = (
                f"The paragraph that begins {quote(self._sentences[first])} has little to do with "
                "the rest. Cut it, or say how it connects."
            )
            self._report(first, last, "off_topic", message)
