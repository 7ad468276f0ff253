"""Damaged passages as the served int8 encoders read them, cached so that fitting is quick."""

import argparse
import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import accumulate, groupby
from pathlib import Path
from random import Random

from joblib import Memory

from recipes.examples import FITS, UNKNOWN, Example, draw, with_typos
from recipes.prose import Prose
from seamline.encoders.catalogue import digest, sentence_spec
from seamline.encoders.hub import cache_folder
from seamline.encoders.loading import load_encoder
from seamline.encoders.sentences import encode_sentences
from seamline.encoders.vectors import unit
from seamline.encoders.workers import ordered_map
from seamline.seams import memory
from seamline.seams.evidence import Passage
from seamline.seams.reader import PAIR_HEAD, Panel, Reading, reader_weights
from seamline.text.document import Sentence
from seamline.text.parse import parse_sentences

LENGTHS = {2: 4, 3: 7, 4: 9, 5: 9, 6: 9, 7: 8, 8: 12, 9: 12, 10: 12, 11: 8, 12: 5, 18: 3, 28: 2}


@dataclass(frozen=True)
class Case:
    example: Example
    passage: Passage
    reading: Reading

    def with_paragraphs(self) -> "Case":
        """The same with its paragraph breaks shown. An intruder never gives itself away by one."""
        roles, lines = self.example.roles, self.example.lines
        if UNKNOWN in roles:  # shuffled text keeps as many breaks, but not beside their sentences
            opens = [line.opens_paragraph for line in sorted(lines, key=lambda x: x.index)]
        else:
            opens = [
                x.opens_paragraph and role == FITS for x, role in zip(lines, roles, strict=True)
            ]
            for index in range(len(lines) - 1, 0, -1):  # half of the intruders lead a paragraph
                if opens[index] and roles[index - 1] != FITS and len(lines[index].text) % 2:
                    opens[index - 1 : index + 1] = [True, len(lines[index].text) % 3 == 0]
        numbered = zip(self.passage.sentences, accumulate(map(int, opens)), strict=True)
        sentences = [replace(sentence, paragraph=number) for sentence, number in numbered]
        return replace(self, passage=Passage(sentences, self.passage.vectors))


def read_arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("languages", nargs="+")
    parser.add_argument("--share", type=float, default=1.0, help="of the usual number of passages")
    return parser.parse_args()


def cases(data: Path, split: str, language: str, kinds: dict[str, int]) -> list[Case]:
    """So many cases of each kind of damage."""
    cached = Memory(cache_folder() / "recipes", verbose=0).cache(_read)
    reader = _inputs(language)
    return [
        case
        for kind, count in kinds.items()
        for case in cached(data, split, language, kind, count, reader)
    ]


def tilings(data: Path, language: str, lengths: tuple[int, ...], count: int) -> list[list[Case]]:
    """The same untouched validation text, cut into excerpts of each length."""
    cached = Memory(cache_folder() / "recipes", verbose=0).cache(_tile)
    return cached(data, language, lengths, count, _inputs(language))


def _inputs(language: str) -> str:
    """A hash of the weights and the code that cached cases came from."""
    code = [Path(inspect.getfile(x)) for x in (Example, Prose, Reading, Sentence, parse_sentences)]
    return digest(reader_weights(language), PAIR_HEAD, *code)


def _tile(data: Path, language: str, lengths: tuple[int, ...], count: int, _reader: str) -> list:
    prose, rng = _prose(data, "valid", language), Random(0)
    runs = [
        list(run)
        for documents in prose.genres.values()
        for lines in documents
        for _, run in groupby(lines, lambda line: line.run)
    ]
    long = [run[: lengths[-1]] for run in runs if len(run) >= lengths[-1]]
    stretches = rng.sample(long, min(count, len(long)))
    read = _case_reader(language)
    excerpts = [
        [x[at : at + size] for x in stretches for at in range(0, len(x), size)] for size in lengths
    ]
    return [
        list(ordered_map(read, (Example("intact", x, [FITS] * len(x)) for x in group)))
        for group in excerpts
    ]


def _case_reader(language: str) -> Callable[[Example], Case]:
    encode = partial(encode_sentences, load_encoder(sentence_spec(language)))
    readers, encoded = Panel(language, memory=5000), memory.Memory(5000)

    def read(example: Example) -> Case:
        sentences = parse_sentences(example.texts, language=language).sentences
        plains = [sentence.plain for sentence in sentences]
        vectors = unit([x.vector for x in encoded.recall(plains, encode)])
        return Case(example, Passage(sentences, vectors), *readers.read_many([plains]))

    return read


def _read(data: Path, split: str, language: str, kind: str, count: int, _reader: str) -> list[Case]:
    prose, rng = _prose(data, split, language), Random(f"{split} {kind}")

    def example() -> Example:
        length = rng.choices(list(LENGTHS), list(LENGTHS.values()))[0]
        if kind.endswith("_ending"):
            length = rng.randint(1, 5) + (kind == "intact_ending")
        try:
            drawn = draw(prose, kind, length, rng)
        except LookupError:  # a genre of short documents
            return example()
        return with_typos(drawn, rng) if split == "judge" else drawn

    return list(ordered_map(_case_reader(language), [example() for _ in range(count)]))


_prose = cache(Prose)
