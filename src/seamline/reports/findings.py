"""What every report says about an analysis, whatever it is drawn with."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from seamline.records import Analysis, Flag, Move, Segment
from seamline.seams.run_ons import run_ons
from seamline.seams.score import MEANING
from seamline.text.document import Status

NOT_A_GRADE = f"{MEANING} It is not a grade, and does not judge ideas, accuracy or style."
ADVICE = {
    "Run-on": "The reader must find where each thought ends. Part it with full stops.",
    "Loose stretch": "These sentences could come in another order. Build each on the one before.",
}
FLAG_LABELS: dict[Flag, str] = {
    "off_topic": "Off topic",
    "out_of_order": "Out of order",
    "abrupt": "Abrupt turn",
    "repetition": "Repetition",
}
STATUS_LABELS: dict[Status, str] = {
    "ok": "Scored",
    "empty": "Empty",
    "too_short": "Too short",
    "no_sentence_boundaries": "No sentence boundaries",
    "not_prose": "Not prose",
    "too_long": "Too long",
    "unsupported_language": "Unsupported language",
    "unreadable": "Unreadable",
}
_LOOSE, _LOOSE_SEAMS = 0.25, 3  # the strength below which so many seams in a row are pointed out


@dataclass(frozen=True, slots=True)
class Finding:
    """Something to mend, from `sentence` to `last`. A mere suggestion has no `seam`."""

    number: int
    sentence: int
    last: int
    seam: int | None
    label: str
    place: str
    message: str | None
    before: str
    after: str
    moves: list[Move] = field(default_factory=list)

    @property
    def weak(self) -> bool:
        return self.seam is not None


@dataclass(frozen=True, slots=True)
class Topic:
    """A node of the outline."""

    segment: Segment
    title: str
    opening: str
    children: list["Topic"] = field(default_factory=list)

    @property
    def sentences(self) -> str:
        """The sentences that it spans, counted from 1."""
        return _span(self.segment.first, self.segment.last)


def findings(analysis: Analysis) -> list[Finding]:
    """The weak seams in reading order, each with its moves; then the other suggestions."""
    found: list[Finding] = []

    def add(
        first: int, last: int, label: str, seam: int | None = None, message: str | None = None
    ) -> Finding:
        place = f"{_span(first, last)}, in paragraph {analysis.sentences[first].paragraph + 1}"
        before = _plain(analysis, first - 1) if seam and first else ""
        after = _plain(analysis, first)
        found.append(
            Finding(len(found) + 1, first, last, seam, label, place, message, before, after)
        )
        return found[-1]

    for seam in analysis.seams:
        if seam.flag:
            first, last = seam.about or (seam.sentence, seam.sentence)
            add(first, last, FLAG_LABELS[seam.flag], seam.sentence, seam.message)
    flagged = by_sentence(found)
    for move in analysis.moves or ():
        label = "Could go" if move.to is None else "Better elsewhere"
        beside = flagged.get(move.sentence) or flagged.get(move.sentence + 1)
        (beside or add(move.sentence, move.sentence, label)).moves.append(move)
    for label, sentences in _stretches(analysis):
        add(sentences[0], sentences[-1], label, message=ADVICE[label])
    return found


def by_sentence(found: list[Finding]) -> dict[int, Finding]:
    """The finding that each marked sentence belongs to. A weak seam outranks a suggestion."""
    ranked = sorted(found, key=lambda finding: finding.weak)
    return {index: x for x in ranked for index in range(x.sentence, x.last + 1)}


def outline(analysis: Analysis, *, deepest: int = 4) -> list[Topic]:
    """The top-level topics. Those nested past `deepest` become siblings, to stay legible."""
    roots: list[Topic] = []
    homes: list[tuple[list[Topic], int]] = []  # where each segment's children go, and how deep
    for segment in analysis.segments:
        siblings, depth = (roots, 1) if segment.parent is None else homes[segment.parent]
        topic = Topic(segment, ", ".join(segment.topic), _plain(analysis, segment.first))
        siblings.append(topic)
        homes.append((topic.children, depth + 1) if depth < deepest else (siblings, depth))
    return roots


def headline(found: list[Finding]) -> str:
    """Such as "2 weak seams, 1 suggestion"."""
    weak = sum(finding.weak for finding in found)
    seams = counted(weak, "weak seam") if weak else "No weak seams"
    return f"{seams}, {counted(len(found) - weak, 'suggestion')}" if len(found) > weak else seams


def tally(analysis: Analysis) -> str:
    """Such as "2 off topic, 1 run-on"; empty when nothing was found."""
    counts = Counter(FLAG_LABELS[seam.flag] for seam in analysis.seams if seam.flag)
    counts.update(label for label, _ in _stretches(analysis))
    return ", ".join(f"{count} {label.lower()}" for label, count in counts.most_common())


def extent(analysis: Analysis) -> str:
    """Such as "12 sentences in 3 paragraphs", with the coverage if much was left out."""
    paragraphs = len({sentence.paragraph for sentence in analysis.sentences})
    text = f"{counted(len(analysis.sentences), 'sentence')} in {counted(paragraphs, 'paragraph')}"
    if analysis.coverage is not None and analysis.coverage < 0.9:
        text += f", {analysis.coverage:.0%} of the words; the rest is not running prose"
    return text


def counted(count: int, noun: str) -> str:
    """Such as "1 seam" or "2 seams"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shorten(text: str, width: int, *, keep_end: bool = False) -> str:
    """At most `width` characters, cut at a space where there is one."""
    if len(text) <= width:
        return text
    if keep_end:
        return "…" + text[1 - width :].split(" ", 1)[-1]
    return text[: width - 1].rsplit(" ", 1)[0].rstrip(",;:") + "…"


def _span(first: int, last: int) -> str:
    return f"sentence {first + 1}" if first == last else f"sentences {first + 1}–{last + 1}"


def _stretches(analysis: Analysis) -> Iterator[tuple[str, range]]:
    """What lowers a score although no one seam is to blame."""
    if analysis.document and analysis.seams:
        yield from (("Run-on", clauses) for clauses in run_ons(analysis.document.sentences))
    for loose, group in groupby(analysis.seams, lambda x: x.strength < _LOOSE):
        seams = list(group)
        if loose and len(seams) >= _LOOSE_SEAMS and not any(seam.flag for seam in seams):
            yield "Loose stretch", range(seams[0].sentence - 1, seams[-1].sentence + 1)


def _plain(analysis: Analysis, sentence: int) -> str:
    return analysis.document.sentences[sentence].plain if analysis.document else ""
