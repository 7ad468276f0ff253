"""What every report says about an analysis, whatever it is drawn with."""

from collections import Counter
from dataclasses import dataclass, field

from seamline.records import Analysis, Flag, Move, Seam, Segment
from seamline.text.document import Status

NOT_A_GRADE = (
    "The score says how well each sentence follows from those before it. It is not a grade: "
    "it does not judge ideas, accuracy or style."
)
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
    """A weak seam, numbered from 1, with the sentences on either side and what would mend it."""

    number: int
    seam: Seam
    label: str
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
    """The weak seams in reading order. Each move goes with the nearest of them."""
    found = [
        Finding(
            number,
            seam,
            FLAG_LABELS[seam.flag or "abrupt"],
            before=_plain(analysis, seam.sentence - 1),
            after=_plain(analysis, seam.sentence),
        )
        for number, seam in enumerate(analysis.flagged, 1)
    ]
    for move in analysis.moves or () if found else ():
        # The quarter prefers the seam before the sentence, then the one after it.
        min(found, key=lambda x: abs(x.seam.sentence - move.sentence - 0.25)).moves.append(move)
    return found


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
