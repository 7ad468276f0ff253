"""`check` beside its peers, as whole processes in one run. Use an idle machine.

python -m benchmarks.speed DATA --peers PYTHON

`benchmarks.training_speed` times `train` and `score`, and `benchmarks.page` the page.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import seamline
from benchmarks.essay_corpora import ellipse, sample
from benchmarks.markdown import print_table
from recipes.prose import Prose
from seamline.text.parse import parse

SEAMLINE = Path(sys.executable).with_name("seamline")
COMMAND = [SEAMLINE, "check", "--json"]
PEER = Path(__file__).with_name("peer.py")


def timed(command: Sequence[object], stdin: Path | None = None, **settings: str) -> list[float]:
    """A process's seconds and peak gigabytes."""
    with (stdin or Path(os.devnull)).open("rb") as source:
        started = time.perf_counter()
        process = subprocess.Popen(
            [*map(str, command)],
            stdin=source,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | settings,
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return [time.perf_counter() - started, usage.ru_maxrss / 2**20]


def words_of(data: Path, count: int) -> str:
    """About so many words of held-out fiction, in whole sentences and their paragraphs."""
    text = []
    for line in (x for chapter in Prose(data, "test").genres["fiction"] for x in chapter):
        text.append(("\n\n" if line.opens_paragraph else " ") + line.text)
        count -= line.text.count(" ") + 1
        if count <= 0:
            break
    return "".join(text)


def sizes(data: Path, folder: Path) -> Iterator[list]:
    texts = {
        "Two sentences": "Bees make honey. They store it in combs.",
        "500 words": words_of(data, 500),
        "10,000 words": words_of(data, 10_000),
        "100,000 words": words_of(data, 100_000),
    }
    path, rows = folder / "text.txt", []
    for name, text in texts.items():
        path.write_text(text, encoding="utf-8")
        for flags in ([], ["--fast"]):
            repeats = 3 if len(text) < 10_000 else 1
            best = min(timed([*COMMAND, *flags, path]) for _ in range(repeats))
            rows.append([name, " ".join(["check", *flags]), *best])
    path.write_text(texts["500 words"], encoding="utf-8")
    cold = timed([*COMMAND, path], SEAMLINE_CACHE=str(folder / "empty"))
    # Calls come last: a child's peak memory is never less than its parent's size.
    for row in rows:
        text, fast = texts[row[0]], "fast" in row[1]
        seamline.check(texts["Two sentences"], fast=fast)
        started = time.perf_counter()
        if len(text) < 100_000:
            seamline.check(text, fast=fast)
            yield [*row, time.perf_counter() - started]
        else:
            yield [*row, ""]
    yield ["500 words, first run (builds the graphs)", "check", *cold, ""]


def corpus(data: Path, folder: Path, peers: Path, essays: int) -> Iterator[list]:
    """Each peer reads enough essays that its start-up, timed on one, is a small share."""
    races = [
        ("transformers", [], essays),
        ("sentence_transformers", ["--fast"], 8 * essays),
        ("textdescriptives", ["--fast"], 4 * essays),
        ("lgram", ["--fast"], essays // 4),
    ]
    table, given = folder / "essays.jsonl", folder / "essays.json"
    for peer, flags, count in races:
        texts = list(sample(ellipse(data, "test"), count).texts)
        table.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        if "transformers" in peer:
            texts = [[sentence.plain for sentence in parse(text).sentences] for text in texts]
        theirs = []
        for part in (texts[:1], texts):
            given.write_text(json.dumps(part))
            theirs.append(timed([peers, PEER, peer], given)[0])
        ours = timed([*COMMAND, *flags, table])[0]
        start_up, total = theirs
        yield [
            " ".join(["check", *flags]),
            peer,
            count,
            ours,
            total,
            start_up / total,
            total / ours,
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peers", type=Path, help="the Python that runs benchmarks/peer.py")
    parser.add_argument("--essays", type=int, default=50)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        header = ["Text", "Command", "Seconds", "Peak GB", "API call, seconds"]
        print_table(header, sizes(options.data, Path(scratch)))
        if options.peers:
            header = ["Command", "Peer", "Essays", "Seconds", "Peer's seconds",
                      "Peer's start-up share", "Times as fast"]  # fmt: skip
            print_table(header, corpus(options.data, Path(scratch), options.peers, options.essays))


if __name__ == "__main__":
    main()
