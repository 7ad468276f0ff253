"""Every interface on every size of input, and the peers, in one run. Use an idle machine.

python -m benchmarks.speed DATA --peers PYTHON [--only PART...]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import zip_longest
from pathlib import Path

import seamline
from benchmarks.essay_corpora import ellipse, sample
from benchmarks.markdown import print_table
from benchmarks.page import time_edits
from benchmarks.timing import SEAMLINE, timed
from recipes.prose import Prose
from seamline.encoders.hub import cache_folder
from seamline.text.parse import parse

PEER = Path(__file__).with_name("peer.py")
CORPUS, TRAINING = 100, 1000  # essays
# Each peer reads enough essays that its start-up, timed on one, is under a fifth of its time.
RACES = [
    ("transformers", False, 32),
    ("sentence_transformers", True, 560),
    ("textdescriptives", True, 800),
    ("lgram", True, 14),
]
Rows = Iterator[Sequence[object]]  # a table, with its header first


def words_of(data: Path, count: int) -> str:
    """About so many words of held-out fiction, in whole sentences and their paragraphs."""
    text = []
    for line in (x for chapter in Prose(data, "test").genres["fiction"] for x in chapter):
        text.append(("\n\n" if line.opens_paragraph else " ") + line.text)
        count -= line.text.count(" ") + 1
        if count <= 0:
            break
    return "".join(text)


def seconds_of(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


@dataclass
class Bench:
    data: Path
    folder: Path
    peers: Path | None

    @cached_property
    def inputs(self) -> dict[str, list[str]]:
        return {
            "Two sentences": ["Bees make honey. They store it in combs."],
            "An essay, 500 words": [words_of(self.data, 500)],
            "A book, 100,000 words": [words_of(self.data, 100_000)],
            f"{CORPUS} essays": self.essays(CORPUS),
        }

    def essays(self, count: int) -> list[str]:
        return list(sample(ellipse(self.data, "test"), count).texts)

    def file(self, texts: Sequence[str], labels: Sequence[object] = ()) -> Path:
        """One text as a document, or several as a table."""
        path = self.folder / ("text.txt" if len(texts) == 1 else "texts.jsonl")
        rows = (json.dumps({"text": x, "score": y}) for x, y in zip_longest(texts, labels))
        path.write_text(texts[0] if len(texts) == 1 else "\n".join(rows), encoding="utf-8")
        return path

    def train(self) -> Rows:
        yield f"Training on {TRAINING:,} essays", "Command, s", "Peak GB", "API, s"
        rows = sample(ellipse(self.data, "train"), TRAINING)
        table = self.file(rows.texts, rows.labels)
        command = [SEAMLINE, "train", table, "--label", "score", "-o", self.folder / "model"]
        yield "Cold cache", *timed(command), ""
        warm = timed(command)
        yield (
            "Warm cache",
            *warm,
            seconds_of(lambda: seamline.Scorer().fit(rows.texts, rows.labels)),
        )

    def sizes(self) -> Rows:
        yield "Input", "Task", "Command, s", "Peak GB", "API, s"
        model = self.folder / "model"
        calls = {
            "check": lambda texts: list(seamline.check_many(texts)),
            "check --fast": lambda texts: list(seamline.check_many(texts, fast=True)),
        }
        commands = {task: [SEAMLINE, *task.split()] for task in calls}
        if model.exists():
            commands["score"] = [SEAMLINE, "score", model]
            calls["score"] = seamline.Scorer.load(model).predict
        for name, texts in self.inputs.items():
            for task, command in commands.items():
                repeats = 3 if sum(map(len, texts)) < 10_000 else 1
                best = min(timed([*command, self.file(texts), "--json"]) for _ in range(repeats))
                calls[task](["Loading comes first. It is not timed."])
                yield name, task, *best, seconds_of(partial(calls[task], texts))
        name, command = "An essay, 500 words", commands["check"]
        essay = self.file(self.inputs[name])
        yield name, "check, as a report with moves", *timed([*command, essay]), ""
        cold = timed([*command, essay, "--json"], SEAMLINE_CACHE=str(self.folder / "empty"))
        yield name, "check, building the graphs first", *cold, ""

    def products(self) -> Rows:
        yield f"{CORPUS} essays on one core", "Seconds", "In matrix products"
        table = self.file(self.essays(CORPUS))
        for flags in [], ["--fast"]:
            total, _ = timed([SEAMLINE, "check", table, "--json", *flags], SEAMLINE_THREADS="1")
            profiler = [sys.executable, "-m", "benchmarks.products", table, *flags]
            spent = subprocess.check_output(profiler, env=os.environ | {"SEAMLINE_THREADS": "1"})
            yield " ".join(["check", *flags]), total, f"{float(spent) / total:.0%}"

    def races(self) -> Rows:
        yield "Command", "Peer", "Essays", "Seconds", "Peer's", "Peer's start-up", "Times as fast"
        given = self.folder / "essays.json"
        for peer, fast, count in RACES if self.peers else []:
            texts, words = self.essays(count), ["check", *["--fast"] * fast]
            ours, _ = timed([SEAMLINE, *words, self.file(texts), "--json"])
            if "transformers" in peer:
                texts = [[sentence.plain for sentence in parse(text).sentences] for text in texts]
            theirs = []
            for part in texts[:1], texts:
                given.write_text(json.dumps(part))
                theirs.append(timed([self.peers, PEER, peer], given)[0])
            start_up, total = theirs
            yield " ".join(words), peer, count, ours, total, f"{start_up / total:.0%}", total / ours


def main() -> None:
    parts = ["train", "sizes", "products", "races", "page"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", type=Path, help="the Python that runs benchmarks/peer.py")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="score needs train")
    options = parser.parse_args()
    graphs = cache_folder() / "graphs"
    graphs.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "graphs").symlink_to(graphs)
        os.environ["SEAMLINE_CACHE"] = scratch  # the graphs are ready, but no text is encoded
        bench = Bench(options.data, Path(scratch), options.peers)
        for part in options.only:
            if part == "page":
                time_edits(options.data, 3)
            else:
                rows = getattr(bench, part)()
                print_table(next(rows), rows)


if __name__ == "__main__":
    main()
