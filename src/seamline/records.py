"""What `check` returns."""

from dataclasses import dataclass, field
from typing import Any, Literal

from seamline.centering.segments import Segment
from seamline.centering.structure import Transition
from seamline.text.document import Document, Status

Flag = Literal["off_topic", "out_of_order", "abrupt", "repetition"]


@dataclass(frozen=True, slots=True)
class JudgedSentence:
    """A sentence's place in the text, the word it is about, and how that focus carried on."""

    start: int
    end: int
    paragraph: int
    focus: str | None
    transition: Transition | None
    focus_start: int | None = None
    focus_end: int | None = None


@dataclass(frozen=True, slots=True)
class Seam:
    """The join before `sentence`.

    A flagged seam has a `message` that a writer can act on, `about` the first and last sentence
    that it concerns.
    """

    sentence: int
    strength: float
    flag: Flag | None = None
    message: str | None = None
    about: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Move:
    """Move `sentence` so that its index becomes `to`; None means that it belongs nowhere."""

    sentence: int
    to: int | None
    gain: float
    message: str


@dataclass(frozen=True, slots=True)
class Analysis:
    """The result for one text. Where `score` is None, `status` and `reason` say why."""

    id: str | None
    status: Status
    reason: str | None = None
    score: float | None = None
    band: str | None = None
    coverage: float | None = None
    language: str | None = None
    sentences: tuple[JudgedSentence, ...] = ()
    seams: tuple[Seam, ...] = ()
    segments: tuple[Segment, ...] = ()
    moves: tuple[Move, ...] | None = None
    notes: tuple[str, ...] = ()
    signature: str | None = None
    document: Document | None = field(default=None, repr=False, compare=False)

    @property
    def flagged(self) -> tuple[Seam, ...]:
        """The weak seams."""
        return tuple(seam for seam in self.seams if seam.flag)

    def to_dict(self) -> dict[str, Any]:
        """The JSON record. It has `moves` only if they were asked for."""
        record = {
            "id": self.id,
            "status": self.status,
            "reason": self.reason,
            "score": self.score,
            "band": self.band,
            "coverage": self.coverage,
            "language": self.language,
            "sentences": [_plain(sentence) for sentence in self.sentences],
            "seams": [_plain(seam) for seam in self.seams],
            "segments": [_plain(segment) for segment in self.segments],
            "notes": list(self.notes),
            "signature": self.signature,
        }
        if self.moves is not None:
            record["moves"] = [_plain(move) for move in self.moves]
        return record


def _plain(part: JudgedSentence | Seam | Segment | Move) -> dict[str, Any]:
    values = ((name, getattr(part, name)) for name in part.__match_args__)
    return {name: list(value) if isinstance(value, tuple) else value for name, value in values}
