"""What every report says about an analysis, whatever it is drawn with."""

from collections import Counter
from dataclasses import dataclass, field

from seamline.records import Analysis, Flag, Move, Segment
from seamline.seams.score import MEANING
from seamline.text.document import Status

NOT_A_GRADE = f"{MEANING} It is not a grade, and does not judge ideas, accuracy or style."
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


@dataclass(frozen=True, slots=True)
class Finding:
    """Something to mend, numbered from 1: a `weak` seam before `sentence`, or only a move of it."""

    number: int
    sentence: int
    weak: bool
    label: str
    place: str
    message: str | None
    before: str
    after: str
    moves: list[Move] = field(default_factory=list)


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
        first, last = self.segment.first + 1, self.segment.last + 1
        return f"sentence {first}" if first == last else f"sentences {first}–{last}"


def findings(analysis: Analysis) -> list[Finding]:
    """The weak seams in reading order, each with the moves beside it; then the other moves."""
    found: dict[int, Finding] = {}

    def add(sentence: int, label: str, message: str | None, *, weak: bool) -> None:
        place = (
            f"sentence {sentence + 1}, in paragraph {analysis.sentences[sentence].paragraph + 1}"
        )
        before = _plain(analysis, sentence - 1) if weak else ""
        found[sentence] = Finding(
            len(found) + 1,
            sentence,
            weak,
            label,
            place,
            message,
            before,
            _plain(analysis, sentence),
        )

    for seam in analysis.seams:
        if seam.flag:
            add(seam.sentence, FLAG_LABELS[seam.flag], seam.message, weak=True)
    flagged = set(found)
    for move in analysis.moves or ():
        beside = next(
            (x for x in (move.sentence, move.sentence + 1) if x in flagged), move.sentence
        )
        if beside not in found:
            add(beside, "Could go" if move.to is None else "Better elsewhere", None, weak=False)
        found[beside].moves.append(move)
    return list(found.values())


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
    """Such as "2 off topic, 1 repetition"; empty when nothing is flagged."""
    counts = Counter(FLAG_LABELS[seam.flag] for seam in analysis.seams if seam.flag)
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


def _plain(analysis: Analysis, sentence: int) -> str:
    return analysis.document.sentences[sentence].plain if analysis.document else ""
