"""The bodies of the HTTP API, from which its OpenAPI schema is made."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from seamline.records import JudgedSentence, Move, Seam, Segment
from seamline.text.document import Status

# A length constraint also makes pydantic refuse half a surrogate pair, which nothing can encode.
Text = Annotated[str, Field(min_length=0)]
Name = Annotated[str, Field(max_length=1000)]


class Body(BaseModel):
    """A misspelt or mistyped field is an error, not a silently different result."""

    model_config = ConfigDict(extra="forbid", strict=True)


class CheckRequest(Body):
    """`language` and `fast` default to the server's own options."""

    text: Text
    id: Name | None = None
    language: Name | None = None
    fast: bool | None = None
    moves: bool = False


class ScoreRequest(Body):
    """A model trained with --context needs `context`, and one trained with --per needs `per`."""

    text: Text
    id: Name | None = None
    context: Text | None = None
    per: Name | int | None = None


class CheckRecord(BaseModel):
    """The record of `seamline check --json`. Offsets are code points of the text as sent."""

    id: str | None
    status: Status
    reason: str | None
    score: float | None
    band: str | None
    coverage: float | None
    language: str | None
    sentences: list[JudgedSentence]
    seams: list[Seam]
    segments: list[Segment]
    notes: list[str]
    signature: str | None
    moves: list[Move] = Field([], description="Present only when asked for.")


class ScoreRecord(BaseModel):
    """The record of `seamline score --json`."""

    id: str | None
    status: str
    reason: str | None
    prediction: int | float | str | None
    value: float | None
    flags: list[str]
    signature: str | None


class Health(BaseModel):
    """`model` is the signature of the trained scorer, if the server has one."""

    status: Literal["ok"] = "ok"
    version: str
    model: str | None


class Problem(BaseModel):
    """Why a request was refused."""

    detail: str


REFUSALS: dict[int | str, dict[str, Any]] = {
    403: {"model": Problem, "description": "From another site, or for another host"},
    413: {"model": Problem, "description": "Too large"},
    422: {"model": Problem, "description": "Malformed"},
    503: {"model": Problem, "description": "Overloaded; see Retry-After"},
}
