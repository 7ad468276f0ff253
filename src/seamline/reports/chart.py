"""The map of a text: seam strength and the main focus words, on one axis of sentences."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise

from seamline.records import Analysis

MOST_COLUMNS = 60
MOST_THREADS = 5
_LABEL_ROOM = 6.0  # percent of the axis that a finding's number needs


@dataclass(frozen=True, slots=True)
class Bar:
    """The weakest seam of a column. `number` is its finding's, where there is room to show it."""

    x: float
    strength: float
    flagged: bool
    number: int | None


@dataclass(frozen=True, slots=True)
class Thread:
    """Where a word is a sentence's focus, and where it is only mentioned."""

    word: str
    sentences: int
    focused: list[float]
    mentioned: list[float]


@dataclass(frozen=True, slots=True)
class Chart:
    """Positions and widths are percentages of the axis."""

    bar_width: float
    bars: list[Bar]
    paragraph_starts: list[float]
    threads: list[Thread]

    def thread_of(self, word: str) -> int | None:
        """The index of the thread that traces `word`."""
        return next((i for i, x in enumerate(self.threads) if _stem(x.word) == _stem(word)), None)


def chart(analysis: Analysis) -> Chart:
    """One column a sentence, or several sentences a column in a long text."""
    count = max(len(analysis.sentences), 1)
    share = math.ceil(count / MOST_COLUMNS)
    width = 100 / math.ceil(count / share)
    places = [round((index // share + 0.5) * width, 2) for index in range(count)]
    paragraph_starts = [
        round(places[index] - width / 2, 2)
        for index, (previous, sentence) in enumerate(pairwise(analysis.sentences), 1)
        if share == 1 and sentence.paragraph != previous.paragraph
    ]
    bar_width = round(min(width * 0.6, 4), 2)
    return Chart(bar_width, _bars(analysis, places), paragraph_starts, _threads(analysis, places))


def _bars(analysis: Analysis, places: list[float]) -> list[Bar]:
    numbers = {seam.sentence: number for number, seam in enumerate(analysis.flagged, 1)}
    columns = defaultdict(list)
    for seam in analysis.seams:
        columns[places[seam.sentence]].append(seam)
    bars, labelled = [], -math.inf
    for x, seams in columns.items():
        seam = min(seams, key=lambda seam: (not seam.flag, seam.strength))
        number = numbers.get(seam.sentence) if x - labelled >= _LABEL_ROOM else None
        if number:
            labelled = x
        bars.append(Bar(x, seam.strength, bool(seam.flag), number))
    return bars


def _threads(analysis: Analysis, places: list[float]) -> list[Thread]:
    """The commonest focus words that recur, in order of first appearance."""
    if analysis.document is None:
        return []
    focus = [sentence.focus or "" for sentence in analysis.sentences]
    focused, mentioned = defaultdict(set), defaultdict(set)
    for index, (word, sentence) in enumerate(zip(focus, analysis.document.sentences, strict=False)):
        focused[_stem(word)].add(index)
        mentioned[_stem(word)].add(index)
        for x in sentence.words:
            mentioned[_stem(sentence.plain[x.plain_start : x.plain_end])].add(index)
    names: dict[str, str] = {}
    # A word that is never in lower case is a name, and keeps its capital.
    for word, _ in sorted(
        Counter(filter(None, focus)).most_common(), key=lambda x: x[0] != x[0].lower()
    ):
        if len(mentioned[_stem(word)]) > 1:
            names.setdefault(_stem(word), word)
    ranked = sorted(names, key=lambda stem: (-len(focused[stem]), -len(mentioned[stem])))
    threads = []
    for stem in sorted(ranked[:MOST_THREADS], key=lambda stem: min(mentioned[stem])):
        strong = {places[index] for index in focused[stem]}
        weak = {places[index] for index in mentioned[stem]} - strong
        threads.append(Thread(names[stem], len(focused[stem]), sorted(strong), sorted(weak)))
    return threads


def _stem(word: str) -> str:
    """Enough to trace "hive" and "hives" as one thread."""
    return word.lower().removesuffix("s")
