"""The training prose: documents split by id, and passages drawn from them."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random

from seamline.text.normal import normalise
from seamline.text.sentences import split_sentences

# Percentiles of the id's hash. Each stage learns from documents that the last never saw.
SPLITS = {
    "reader": range(55),
    "judge": range(55, 70),
    "valid": range(70, 80),
    "test": range(80, 100),
}
UNSEEN_GENRES = {"essay", "memoir"}


@dataclass(frozen=True)
class Line:
    """A sentence, and where it stood in its document."""

    text: str
    document: str
    index: int
    paragraph: int
    opens_paragraph: bool
    run: int  # sentences of one run follow each other with nothing left out


class Prose:
    """One split of one language's prose, by genre."""

    def __init__(self, data: Path, split: str, language: str = "en") -> None:
        self.language = language
        self.genres: dict[str, list[list[Line]]] = defaultdict(list)
        for path in sorted((data / "prose").glob(f"{language}-*.jsonl")):
            with path.open(encoding="utf-8") as rows:
                for record in map(json.loads, rows):
                    if _split_of(record) == split:
                        self.genres[record["genre"]].append(list(_lines(record, language)))

    def passage(
        self, genre: str, length: int, rng: Random, *, opening: bool = False
    ) -> tuple[list[Line], list[Line]]:
        """Draw `length` consecutive sentences, and return them with their whole document."""
        documents = self.genres[genre]
        weights = [len(document) ** 0.5 for document in documents]
        for _ in range(10_000):
            document = rng.choices(documents, weights)[0]
            start = 0 if opening else rng.randrange(len(document))
            if rng.random() < 0.5:  # real texts begin where a paragraph does
                start = next(x.index for x in document if x.paragraph == document[start].paragraph)
            lines = document[start : start + length]
            if len(lines) == length and lines[0].run == lines[-1].run:
                return lines, document
        raise LookupError(f"no {genre} passage has {length} sentences")

    def foreign(self, genre: str, host: list[Line], length: int, rng: Random) -> list[Line]:
        """Draw consecutive sentences from any document of the genre but the host."""
        others = [x for x in self.genres[genre] if x[0].document != host[0].document]
        document = rng.choice(others)
        start = rng.randrange(max(1, len(document) - length + 1))
        return document[start : start + length]

    def genre(self, shares: Mapping[str, float], rng: Random) -> str:
        """Draw a genre by its share."""
        genres = [genre for genre, documents in self.genres.items() if len(documents) > 1]
        return rng.choices(genres, [shares.get(genre, 1) for genre in genres])[0]


def _split_of(record: dict) -> str:
    if record["genre"] in UNSEEN_GENRES:
        return "test"
    percentile = zlib.crc32(record["id"].encode()) % 100
    return next(name for name, share in SPLITS.items() if percentile in share)


def _lines(record: dict, language: str) -> Iterator[Line]:
    index = run = 0
    for number, paragraph in enumerate(record["paragraphs"]):
        run += number in record["gaps"]
        for start, end in split_sentences(paragraph, language):
            yield Line(normalise(paragraph[start:end]), record["id"], index, number, not start, run)
            index += 1
