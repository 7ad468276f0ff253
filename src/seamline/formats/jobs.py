"""What `check` and `score` do to each item, in a form that can be sent to another machine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import astuple, dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, TypeVar

from seamline.encoders.workers import ordered_map
from seamline.errors import SeamlineError
from seamline.formats.faults import Unreadable
from seamline.formats.items import Item
from seamline.formats.writers import Record

if TYPE_CHECKING:
    from seamline.analysis import Checker
    from seamline.models.fitted import Fitted
    from seamline.records import Analysis

R = TypeVar("R")
# What an odd text can provoke. A fault of the machine or the set-up still stops the run.
_SLIPS = (ArithmeticError, LookupError, RecursionError, TypeError, ValueError)


class Job(ABC):
    """A job holds only its settings. Models are loaded where it runs, once a process."""

    columns: ClassVar[dict[str, type]]  # of its rows in a table
    device: str

    @abstractmethod
    def key(self) -> str:
        """Differs whenever the results might. Loads the model, so mistakes surface here."""

    @abstractmethod
    def record(self, item: Item) -> Record:
        """The item's JSON record."""

    @abstractmethod
    def row(self, record: Record) -> Record:
        """The record as one flat row of a table."""

    def results(self, items: Iterable[Item]) -> Iterator[tuple[Item, Record]]:
        """Each item with its record: lazily, in order, on every core."""
        return each_result(self.record, items)


@dataclass(frozen=True)
class CheckJob(Job):
    """`seamline check`."""

    language: str | None = None
    fast: bool = False
    moves: bool = False
    device: str = "cpu"

    columns: ClassVar[dict[str, type]] = {
        "id": str,
        "status": str,
        "score": float,
        "band": str,
        "coverage": float,
        "language": str,
        "sentences": int,
        "weak_seams": int,
        "flags": str,
        "reason": str,
        "signature": str,
    }

    def key(self) -> str:
        return f"{astuple(self)} {_checker(self).signature} {_shipped_weights()}"

    def analysis(self, item: Item) -> "Analysis":
        return _checker(self).check(item.text, id=item.id)

    def record(self, item: Item) -> Record:
        record = self.analysis(item).to_dict()
        if not isinstance(item.text, str) and item.text.sentences:
            record["text"] = item.text.text  # the offsets index this, and no file holds it
        return record

    def row(self, record: Record) -> Record:
        flagged = [seam for seam in record["seams"] if seam["flag"]]
        scored = record["score"] is not None
        row = {name: record.get(name) for name in self.columns} | {
            "sentences": len(record["sentences"]) if scored else None,
            "weak_seams": len(flagged) if scored else None,
            "flags": "; ".join(f"{x['flag']} at sentence {x['sentence'] + 1}" for x in flagged),
        }
        if self.moves:
            row["moves"] = " ".join(move["message"] for move in record.get("moves", ()))
        return row


class ScoreJob(Job):
    """`seamline score`, with the model saved in that folder."""

    columns: ClassVar[dict[str, type]] = {
        "id": str,
        "status": str,
        "prediction": str,
        "value": float,
        "flags": str,
        "reason": str,
        "signature": str,
    }

    def __init__(self, model: str | Path, device: str = "cpu") -> None:
        from seamline.models.saved import digest

        # A worker has another working folder, and may have loaded an earlier model of this name.
        self.model, self.digest = Path(model).resolve(), digest(Path(model))
        self.device = device

    def key(self) -> str:
        return f"{self.digest} {self.scorer().signature}"

    def scorer(self) -> "Fitted":
        return _scorer(self.model, self.digest, self.device)

    def record(self, item: Item) -> Record:
        paired = item.context is not None and isinstance(item.text, str)
        given = (item.context, item.text) if paired else item.text
        return self.scorer().assess(given, per=item.per, id=item.id).to_dict()

    def row(self, record: Record) -> Record:
        return {name: record[name] for name in self.columns} | {"flags": "; ".join(record["flags"])}


def each_result(function: Callable[[Item], R], items: Iterable[Item]) -> Iterator[tuple[Item, R]]:
    """Each item with its result, in order. An item that trips the function is `unreadable`."""

    def guarded(item: Item) -> tuple[Item, R]:
        try:
            return item, function(item)
        except SeamlineError:
            raise
        except _SLIPS as slip:
            fault = Unreadable(f"Seamline failed on this text ({type(slip).__name__}): a bug.")
            return item, function(replace(item, text=fault.document()))

    return ordered_map(guarded, items)


@cache
def _checker(job: CheckJob) -> "Checker":
    from seamline.analysis import Checker

    return Checker(language=job.language, fast=job.fast, moves=job.moves, device=job.device)


@cache
def _shipped_weights() -> str:
    """Weights that a recipe has rebuilt keep their version, so their bytes are compared."""
    from seamline.encoders.catalogue import digest
    from seamline.seams.reader import WEIGHTS

    return digest(*sorted(path for path in WEIGHTS.iterdir() if path.is_file()))


@cache
def _scorer(folder: Path, digest: str, device: str) -> "Fitted":
    from seamline.models import saved

    return saved.read(folder, device)
