"""Sentence boundaries against Universal Dependencies' and GUM's, beside sentencex alone.

python -m benchmarks.splitting DATA_FOLDER
"""

import argparse
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path

import sentencex

from benchmarks.conllu import GoldSentence, paragraphs, read_gum, read_sentences
from seamline.text.sentences import split_sentences

SPEECH_LENGTH = 8  # the Italian file marks no paragraphs, so sentences are joined in eights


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
) -> str:
    """Return the table cells for one splitter on one corpus."""
    true = found = right = 0
    for group in groups:
        sentences = [sentence.text for sentence in group]
        gold, cuts = _cuts(sentences), _cuts(split(" ".join(sentences), language))
        true, found, right = true + len(gold), found + len(cuts), right + len(gold & cuts)
    return f"{true:,} | {right / found:.3f} | {right / true:.3f} | {2 * right / (true + found):.3f}"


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
    print("| Corpus | Splitter | Boundaries | Precision | Recall | F1 |\n|---|---|---|---|---|---|")
    for name, language, groups in corpora:
        for splitter, split in (("Seamline", _seamline), ("sentencex alone", _sentencex)):
            print(f"| {name} | {splitter} | {measure(groups, language, split)} |")


if __name__ == "__main__":
    main()
