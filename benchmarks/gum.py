"""Outlines, focus words and transitions against GUM's annotation.

python -m benchmarks.gum DATA_FOLDER [--splits dev test] [--encoder NAME]
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product, starmap
from pathlib import Path

import numpy as np

from benchmarks.conllu import read_gum
from benchmarks.gum_gold import GoldDocument, prepare
from benchmarks.markdown import print_table
from seamline.centering.centres import Centre
from seamline.centering.settings import CenteringSettings, settings_for
from seamline.centering.structure import Structure, analyse_structure
from seamline.encoders.catalogue import MINILM, resolve
from seamline.encoders.loading import load_encoder
from seamline.encoders.sentences import encode_sentences
from seamline.metrics.intervals import bootstrap
from seamline.text.document import Word

Ratio = tuple[float, float]  # one document's numerator and denominator
# The words that a rule picks from for sentence i's Cb and for its focus, each as likely as another.
Picks = Callable[[int], tuple[Sequence[Word | Centre], Sequence[Word | Centre]]]


def break_measures(gold: GoldDocument, starts: Sequence[int]) -> list[Ratio]:
    """Pk, F1 of exact breaks, and sentences a segment."""
    true = np.array(gold.opens_paragraph)
    found = np.isin(np.arange(len(true)), starts)
    true[0] = found[0] = False
    span = max(1, round(len(true) / (true.sum() + 1) / 2))
    apart = [ids[span:] != ids[:-span] for ids in (true.cumsum(), found.cumsum())]
    return [
        ((apart[0] != apart[1]).sum(), len(apart[0])),
        (2 * (true & found).sum(), true.sum() + found.sum()),
        (len(true), found.sum() + 1),
    ]


def word_measures(gold: GoldDocument, picks: Picks) -> list[Ratio]:
    """Cb in a mention of GUM's Cb; focus in a mention of its Cb or Cp; focus a noun."""
    backward, central, nominal = [], [], []
    for index, spans in enumerate(gold.backward_spans()):
        earlier, focus = picks(index)
        if spans:
            backward.append(_share_within(earlier, spans))
        content = _content(gold, index)
        centres = [(x.start, x.end) for x in gold.mentions[index] if x.backward or x.rank == 1]
        # Where a pronoun is the centre, no content word can be right.
        if _share_within(content, centres):
            central.append(_share_within(focus, centres))
        if any(word.start in gold.nouns for word in content):
            nominal.append(sum(word.start in gold.nouns for word in focus) / max(1, len(focus)))
    return [(sum(shares), len(shares)) for shares in (backward, central, nominal)]


def _share_within(words: Sequence[Word | Centre], spans: Sequence[tuple[int, int]]) -> float:
    inside = sum(any(start <= word.start < end for start, end in spans) for word in words)
    return inside / max(1, len(words))


def _content(gold: GoldDocument, index: int) -> list[Word]:
    return [word for word in gold.document.sentences[index].words if word.content and index >= 0]


def _content_picks(gold: GoldDocument, count: int | None) -> Picks:
    return lambda index: (_content(gold, index - 1)[:count], _content(gold, index)[:count])


def _centre_picks(structure: Structure) -> Picks:
    def picks(index: int) -> tuple[list[Centre], list[Centre]]:
        backward, focus = structure.backward[index], structure.focus[index]
        return [backward] if backward else [], [focus] if focus else []

    return picks


def transition_measures(gold: GoldDocument, transitions: Sequence[str | None]) -> list[Ratio]:
    """Agreement on the three classes; shifts found where GUM has one, and where it has none."""
    pairs = list(zip(gold.transitions[1:], transitions[1:], strict=True))
    shifts = [found == "shift" for true, found in pairs if true == "shift"]
    others = [found == "shift" for true, found in pairs if true != "shift"]
    agree = [true == found for true, found in pairs]
    return [(sum(hits), len(hits)) for hits in (agree, shifts, others)]


def _evenly(gold: GoldDocument, segments: int) -> list[int]:
    return [round(index * len(gold.encoded) / segments) for index in range(segments)]


def _table(columns: Sequence[str], rows: dict[str, list[list[Ratio]]]) -> None:
    """Print pooled ratios, with 95% intervals from resampling documents."""

    def cell(tops: np.ndarray, bottoms: np.ndarray) -> str:
        low, high = bootstrap(lambda x, y: x.sum() / y.sum(), tops, bottoms) or (np.nan, np.nan)
        return f"{tops.sum() / bottoms.sum():.3f} ({low:.3f} to {high:.3f})"

    measures = {name: np.array(x, float).transpose(1, 2, 0) for name, x in rows.items()}
    print_table(columns, ((name, *starmap(cell, x)) for name, x in measures.items()))


def report(golds: Sequence[GoldDocument], encoder_name: str) -> None:
    """Print the three tables."""
    default = settings_for(encoder_name)
    rules: dict[str, CenteringSettings] = {
        "Seamline's default": default,
        "Published ranking, whole words": replace(default, ranking="attention"),
        "Published, word pieces (`paper`)": settings_for(encoder_name, paper=True),
    }
    parsers = {
        f"Stack parser: compare={compare}, cut={cut}": replace(
            default, outline="stack", compare=compare, cut=cut
        )
        for compare, cut in product(("previous", "stack"), ("before", "after"))
    }
    results = {
        name: [(gold, analyse_structure(gold.document, gold.encoded, settings)) for gold in golds]
        for name, settings in (rules | parsers).items()
    }
    paragraphed = {
        name: [(gold, found) for gold, found in pairs if any(gold.opens_paragraph[1:])]
        for name, pairs in results.items()
        if name != "Published ranking, whole words"
    }
    ours = paragraphed["Seamline's default"]
    print(f"{len(golds)} documents, {sum(len(x.encoded) for x in golds):,} sentences;", end=" ")
    print(f"{len(ours)} have paragraphs. Encoder: {encoder_name}.")
    outlines = {
        name: [break_measures(gold, [x.first for x in found.segments]) for gold, found in pairs]
        for name, pairs in paragraphed.items()
    }
    outlines["Even spacing, as many segments as the default"] = [
        break_measures(gold, _evenly(gold, len(found.segments))) for gold, found in ours
    ]
    outlines["Even spacing, told the true number of paragraphs"] = [
        break_measures(gold, _evenly(gold, sum(gold.opens_paragraph))) for gold, _ in ours
    ]
    _table(["Outline", "Pk (lower is better)", "Break F1", "Sentences a segment"], outlines)
    words = {
        name: [word_measures(gold, _centre_picks(found)) for gold, found in results[name]]
        for name in rules
    }
    for name, count in (("First content word", 1), ("Random content word", None)):
        words[name] = [word_measures(gold, _content_picks(gold, count)) for gold in golds]
    _table(["Centres", "Cb in GUM's Cb", "Focus in GUM's Cb or Cp", "Focus is a noun"], words)
    transitions = {
        name: [transition_measures(gold, found.transitions) for gold, found in results[name]]
        for name in rules
    }
    transitions["Always shift"] = [
        transition_measures(x, ["shift"] * len(x.encoded)) for x in golds
    ]
    _table(["Transitions", "Agreement", "Shifts found", "False shifts"], transitions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--splits", nargs="+", default=["dev", "test"])
    parser.add_argument("--encoder", default=MINILM.name)
    arguments = parser.parse_args()
    spec = resolve(arguments.encoder)
    encode = partial(encode_sentences, load_encoder(spec, salience=True))
    documents = (x for split in arguments.splits for x in read_gum(arguments.data, split).values())
    report([prepare(sentences, encode) for sentences in documents], spec.name)


if __name__ == "__main__":
    main()
