"""Sentence boundaries against Universal Dependencies' and GUM's, beside sentencex alone.

It also times the parser on texts that would make a careless pattern quadratic.

    python -m benchmarks.splitting DATA_FOLDER
"""

import argparse
import time
import timeit
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

import sentencex

from benchmarks.conllu import GoldSentence, paragraphs, read_gum, read_sentences
from benchmarks.markdown import print_table
from seamline.text.parse import parse
from seamline.text.sentences import split_sentences

SPEECH_LENGTH = 8  # the Italian file marks no paragraphs, so sentences are joined in eights
AWKWARD_UNITS = (
    *("a", "a ", "a. ", ".", " ", "\n", "a\n", "a\n\n", "A b.\n", "- a\n", "> ", "#", "a-"),
    *("[", "[a](", "![", "*a ", "_", "`", "<a ", "<!--\n", "$$\n", "~~~\n", "|", "a|b\n", "- "),
    *('"a. ', "' A", "(a. ", "`` ", "[1] ", "a.b", "\u0301\u0316", "www.", "1,", "=", "\u2060 "),
)


def _seamline(text: str, language: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text, language)]


def _sentencex(text: str, language: str) -> list[str]:
    return sentencex.segment(language, text)


def _cuts(sentences: list[str]) -> set[int]:
    """Inner boundaries, counted in characters other than spaces."""
    lengths = [len("".join(sentence.split())) for sentence in sentences if sentence.strip()]
    return set(accumulate(lengths[:-1]))


def measure(
    groups: list[list[GoldSentence]], language: str, split: Callable[[str, str], list[str]]
) -> tuple[str, float, float, float]:
    """The number of true boundaries, precision, recall and F1."""
    true = found = right = 0
    for group in groups:
        sentences = [sentence.text for sentence in group]
        gold, cuts = _cuts(sentences), _cuts(split(" ".join(sentences), language))
        true, found, right = true + len(gold), found + len(cuts), right + len(gold & cuts)
    return f"{true:,}", right / found, right / true, 2 * right / (true + found)


def repeated(unit: str, length: int) -> str:
    """A text of about that length, made of one unit."""
    return "The " + unit * (length // len(unit)) + " end"


def growth(unit: str) -> tuple[float, float]:
    """The CPU seconds to parse 100,000 characters, and their ratio to those for 10,000."""

    def seconds(length: int) -> float:
        text = repeated(unit, length)
        return min(
            timeit.Timer(lambda: parse(text, language="en"), timer=time.process_time).repeat(3, 1)
        )

    short, long = seconds(10_000), seconds(100_000)
    return long, long / short


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    web, speeches = (
        list(read_sentences((data / "ud" / f"{name}-ud-test.conllu").read_text(encoding="utf-8")))
        for name in ("en_ewt", "it_parlamint")
    )
    starts = range(0, len(speeches), SPEECH_LENGTH)
    corpora = [
        ("UD English-EWT test", "en", paragraphs(web)),
        (
            "GUM test",
            "en",
            [x for text in read_gum(data, "test").values() for x in paragraphs(text)],
        ),
        ("UD Italian-ParlaMint test", "it", [speeches[at : at + SPEECH_LENGTH] for at in starts]),
    ]
    print_table(
        ("Corpus", "Splitter", "Boundaries", "Precision", "Recall", "F1"),
        (
            (name, splitter, *measure(groups, language, split))
            for name, language, groups in corpora
            for splitter, split in (("Seamline", _seamline), ("sentencex alone", _sentencex))
        ),
    )
    seconds, ratios = zip(*map(growth, AWKWARD_UNITS), strict=True)
    print_table(
        ("Awkward texts", "Slowest, at 100,000 characters", "Most growth from 10,000"),
        [(len(AWKWARD_UNITS), f"{max(seconds):.2f} s", f"{max(ratios):.1f} times")],
    )


if __name__ == "__main__":
    main()
