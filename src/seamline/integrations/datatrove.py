"""A datatrove pipeline step that drops incoherent documents."""

from collections.abc import Collection
from typing import get_args

from datatrove.data import Document
from datatrove.pipeline.filters.base_filter import BaseFilter
from datatrove.pipeline.writers.disk_base import DiskWriter

from seamline.errors import SeamlineError
from seamline.formats.items import Item, encodable
from seamline.formats.jobs import CheckJob
from seamline.text.document import Status

_UNSCORED = tuple(status for status in get_args(Status) if status != "ok")


class CoherenceFilter(BaseFilter):
    """Keeps documents that score at least `min_score`, and notes each score in the metadata.

    A document without a score is kept, since nothing is known against it, unless its status is in
    `drop`. The reason for dropping is `low_coherence`, or that status.
    """

    name = "Seamline coherence"

    def __init__(
        self,
        min_score: float,
        *,
        drop: Collection[str] = ("empty",),
        language: str | None = None,
        fast: bool = False,
        device: str = "cpu",
        exclusion_writer: DiskWriter | None = None,
        batch_size: int = 64,
    ) -> None:
        super().__init__(exclusion_writer, batch_size)
        if not 0 <= min_score <= 100:
            raise SeamlineError("min_score is a score, from 0 to 100.")
        if not set(drop) <= set(_UNSCORED):
            raise SeamlineError(f"drop is a list of statuses, from {', '.join(_UNSCORED)}.")
        self.min_score = min_score
        self.drop = tuple(drop)
        self.job = CheckJob(language, fast, device=device)

    def filter(self, doc: Document) -> tuple[bool, str | None]:
        return self.filter_batch([doc])[0]

    def filter_batch(self, batch: list[Document]) -> list[tuple[bool, str | None]]:
        items = (Item(doc.id, encodable(doc.text)) for doc in batch)
        verdicts = []
        for doc, (_, record) in zip(batch, self.job.results(items), strict=True):
            doc.metadata |= {f"seamline_{key}": record[key] for key in ("score", "status")}
            if record["score"] is None:
                reason = record["status"] if record["status"] in self.drop else None
            else:
                reason = "low_coherence" if record["score"] < self.min_score else None
            verdicts.append((reason is None, reason))
        return verdicts
