"""The choices that centering leaves open, and their values for each encoder."""

from dataclasses import dataclass
from typing import Literal, get_args, get_origin

from seamline.encoders.catalogue import MINILM, MULTILINGUAL_MINILM
from seamline.errors import SeamlineError

# The cosine above which two centres match. How narrow a cone states lie in varies by encoder.
# Both pass about 7% of the nearest pairs of different words in neighbouring sentences.
_THRESHOLDS = {MINILM.name: 0.7, MULTILINGUAL_MINILM.name: 0.75}
_PAPER_THRESHOLDS = {"xlnet-base-cased": 0.945}


@dataclass(frozen=True, slots=True)
class CenteringSettings:
    """The defaults are what `check` uses; `settings_for(name, paper=True)` gives the paper's.

    size: how many forward-looking centres a sentence has.
    unit: whole content words, or word pieces with the published filter by position.
    ranking: by grammatical and discourse cues, or by each piece's attention to itself.
    threshold: the cosine above which centres match. None takes a quantile of the text's own.
    outline: cut where the topic changes, or run the published stack parser, which has two switches:
    compare: Cb(i) with Cb(i-1), as in Algorithm 1, or with the focus of the stack's top segment.
    cut: before the sentence that changes the focus, or after it, as published.
    """

    size: int = 3
    unit: Literal["word", "piece"] = "word"
    ranking: Literal["discourse", "attention"] = "discourse"
    threshold: float | None = None
    outline: Literal["topics", "stack"] = "topics"
    compare: Literal["previous", "stack"] = "stack"
    cut: Literal["before", "after"] = "before"

    def __post_init__(self) -> None:
        for name, kind in CenteringSettings.__annotations__.items():
            if get_origin(kind) is Literal and getattr(self, name) not in get_args(kind):
                raise SeamlineError(f"centering's {name} must be {' or '.join(get_args(kind))}")
        if not isinstance(self.size, int) or self.size < 1:
            raise SeamlineError("centering's size must be a whole number, 1 or more")
        if self.threshold is not None and not (
            isinstance(self.threshold, int | float) and -1 <= self.threshold <= 1
        ):
            raise SeamlineError("centering's threshold is a cosine: give a number from -1 to 1")
        if self.unit == "piece" and self.ranking != "attention":
            raise SeamlineError(
                "word pieces have no grammar to rank them by: use ranking=attention"
            )

    @property
    def needs_salience(self) -> bool:
        """Whether the encoder must return its attention."""
        return self.ranking == "attention"


def settings_for(encoder_name: str, *, paper: bool = False) -> CenteringSettings:
    """The settings for the last layer of an encoder, named as on the hub."""
    if not paper:
        return CenteringSettings(threshold=_THRESHOLDS.get(encoder_name))
    return CenteringSettings(
        unit="piece",
        ranking="attention",
        threshold=_PAPER_THRESHOLDS.get(encoder_name.rpartition("/")[2]),
        outline="stack",
        compare="previous",
        cut="after",
    )
