"""Seamline and its baselines behind one call: texts in, a score and seams for each out."""

import argparse
import json
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import seamline
from seamline.encoders.catalogue import sentence_spec
from seamline.encoders.loading import load_encoder
from seamline.encoders.sentences import encode_sentences
from seamline.encoders.vectors import unit
from seamline.encoders.workers import ordered_map
from seamline.seams.memory import Memory
from seamline.text.parse import parse


@dataclass(frozen=True)
class Judgement:
    """`offsets` are where the sentence after each seam starts. Only Seamline has `flags`."""

    score: float | None
    offsets: Sequence[int]
    strengths: Sequence[float]
    flags: Sequence[str | None] | None = None


Contender = Callable[[list[str]], list[Judgement]]


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", type=Path, help="the Python that runs benchmarks/peer.py")
    parser.add_argument("--only", nargs="+", help="contenders, by name")
    return parser


def contenders(options: argparse.Namespace, language: str = "en") -> dict[str, Contender]:
    # Damaged copies of a passage share most of their sentences.
    checkers = [seamline.Checker(fast=fast, remember=True) for fast in (False, True)]
    found: dict[str, Contender] = {
        "check": partial(_check, checkers[0]),
        "check --fast": partial(_check, checkers[1]),
        "adjacent cosine": partial(_cosine, language, Memory(2000)),
    }
    if options.peers and language == "en":
        found["TextDescriptives"] = partial(_textdescriptives, options.peers)
    return {name: x for name, x in found.items() if not options.only or name in options.only}


def run_peer(python: Path, name: str, texts: Sequence[object]) -> object:
    command = [python, Path(__file__).with_name("peer.py"), name]
    run = subprocess.run(command, input=json.dumps(texts), capture_output=True, text=True)
    if run.returncode:
        raise RuntimeError(run.stderr)
    return json.loads(run.stdout)


def _check(checker: seamline.Checker, texts: list[str]) -> list[Judgement]:
    return [
        Judgement(
            analysis.score,
            [sentence.start for sentence in analysis.sentences[1:]],
            [seam.strength for seam in analysis.seams],
            [seam.flag for seam in analysis.seams],
        )
        for analysis in ordered_map(checker.check, texts)
    ]


def _cosine(language: str, memory: Memory, texts: list[str]) -> list[Judgement]:
    encode = partial(encode_sentences, load_encoder(sentence_spec(language)))

    def judge(text: str) -> Judgement:
        sentences = parse(text, language=language).sentences
        vectors = unit([x.vector for x in memory.recall([x.plain for x in sentences], encode)])
        return _averaged([x.start for x in sentences[1:]], np.vecdot(vectors[:-1], vectors[1:]))

    return list(ordered_map(judge, texts))


def _textdescriptives(python: Path, texts: list[str]) -> list[Judgement]:
    results = run_peer(python, "textdescriptives", texts)
    return [_averaged([x for x, _ in seams], [x for _, x in seams]) for seams in results]


def _averaged(offsets: Sequence[int], strengths: Sequence[float]) -> Judgement:
    return Judgement(float(np.mean(strengths)) if len(strengths) else None, offsets, strengths)


def wins(first: Judgement, second: Judgement) -> float:
    """1 if the first scores higher; a tie, or no score, counts as half."""
    if first.score is None or second.score is None or first.score == second.score:
        return 0.5
    return float(first.score > second.score)
