"""Memory, long texts, cores, Ray, kills and limits, measured on the whole `check` command.

    python -m benchmarks.scale DATA_FOLDER [PART...] [--full] [--size N]

Runs use --fast unless --full is given. --size is the number of documents, or of words in `length`.
"""

import argparse
import gzip
import json
import os
import random
import re
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

from benchmarks.markdown import print_table
from benchmarks.timing import SEAMLINE, timed

KILLS = 20
Rows = Iterator[tuple[str, ...]]  # a table, with its header first


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


@dataclass(frozen=True)
class Bench:
    data: Path
    folder: Path
    full: bool
    size: int | None

    @property
    def mode(self) -> str:
        return "default" if self.full else "--fast"

    def command(self, source: Path, output: str, *more: str) -> list[str | Path]:
        fast = ["--fast"] * (not self.full)
        return [SEAMLINE, "check", source, "-o", self.folder / output, *more, *fast]

    def run(self, source: Path, output: str = "out.jsonl", *more: str, cores: int = 0) -> Cost:
        threads = {"SEAMLINE_THREADS": str(cores)} if cores else {}
        before = _cpu_seconds()
        seconds, gigabytes = timed(self.command(source, output, *more), **threads)
        return Cost(seconds, _cpu_seconds() - before, gigabytes * 2**30 / 1e6)

    def paragraphs(self) -> Iterator[str]:
        with (self.data / "prose" / "en-wikipedia-core.jsonl").open(encoding="utf-8") as rows:
            for row in rows:
                yield from json.loads(row)["paragraphs"]

    def passages(self, words: int) -> Iterator[str]:
        """Running text, cut at the first paragraph end after that many words."""
        held, count = [], 0
        for paragraph in self.paragraphs():
            held.append(paragraph)
            count += len(paragraph.split())
            if count >= words:
                yield "\n\n".join(held)
                held, count = [], 0

    def short_texts(self) -> Iterator[str]:
        """Pairs of short sentences. The same 2,000 recur, so that only their number differs."""
        pair = re.compile(r"(?:^|(?<=\. ))[A-Z][^.]{20,90}\. [A-Z][^.]{20,90}\.")
        return cycle(islice((x for p in self.paragraphs() for x in pair.findall(p)), 2000))

    def table(self, texts: Iterable[str], count: int) -> Path:
        path = self.folder / f"{count}.jsonl"
        with path.open("w") as file:
            file.writelines(json.dumps({"text": text}) + "\n" for text in islice(texts, count))
        return path

    def same(self, first: str, second: str) -> str:
        alike = (self.folder / first).read_bytes() == (self.folder / second).read_bytes()
        return "yes" if alike else "NO"


def memory(bench: Bench) -> Rows:
    size = bench.size or 20_000
    costs = {n: bench.run(bench.table(bench.short_texts(), n)) for n in (size // 10, size)}
    yield (f"Short documents ({bench.mode})", "Peak memory", "Against the first")
    for count, cost in costs.items():
        growth = cost.megabytes / costs[size // 10].megabytes - 1
        yield (f"{count:,}", f"{cost.megabytes:,.0f} MB", f"{growth:+.1%}")


def length(bench: Bench) -> Rows:
    size, path = bench.size or 100_000, bench.folder / "long.txt"
    costs = {}
    for words in (size // 10, size):
        path.write_text(next(bench.passages(words)), encoding="utf-8")
        costs[words] = bench.run(path)
    yield (f"Words ({bench.mode})", "Time", "CPU time", "CPU time against the first", "Memory")
    for words, cost in costs.items():
        ratio = cost.cpu_seconds / costs[size // 10].cpu_seconds
        times = f"{cost.seconds:.1f} s", f"{cost.cpu_seconds:.1f} s"
        yield (f"{words:,}", *times, f"{ratio:.1f}", f"{cost.megabytes:,.0f} MB")


def throughput(bench: Bench) -> Rows:
    """One core, two cores and Ray on two, each less the time of a run on four documents."""
    size = bench.size or (40 if bench.full else 300)
    few, many = (bench.table(bench.passages(450), count) for count in (4, size + 4))
    ways = {"One core": (1, ()), "Two cores": (2, ()), "Ray, two cores": (2, ("--ray", "local"))}
    yield (
        f"{size:,} documents of about 500 words ({bench.mode})",
        *("Start-up", "Documents a second", "Against the row above"),
        *("Core-hours a million", "Same bytes"),
    )
    before = None
    for name, (cores, more) in ways.items():
        start, whole = (bench.run(x, f"{name}.jsonl", *more, cores=cores) for x in (few, many))
        rate = size / (whole.seconds - start.seconds)
        yield (
            name,
            *(f"{start.seconds:.1f} s", f"{rate:.2f}", f"{rate / before:.2f}" if before else ""),
            *(f"{1e6 / rate * cores / 3600:,.0f}", bench.same("One core.jsonl", f"{name}.jsonl")),
        )
        before = rate


def kills(bench: Bench) -> Rows:
    """Each kill comes a random time after the journal has grown by a random amount."""
    source, chance = bench.table(bench.short_texts(), bench.size or 600), random.Random(0)
    yield ("Output", "Kills", "Looked finished too early", "Same bytes")
    for suffix in (".jsonl", ".csv"):
        bench.run(source, f"whole{suffix}")
        output, journal = bench.folder / f"cut{suffix}", bench.folder / f"cut{suffix}.partial"
        step = (bench.folder / "whole.jsonl").stat().st_size // (KILLS + 10)
        early = 0
        for _ in range(KILLS):
            goal = _size(journal) + chance.randrange(step)
            command = bench.command(source, output.name)
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
                while process.poll() is None and _size(journal) < goal:
                    time.sleep(0.002)
                time.sleep(chance.random() / 100)
                process.kill()
            early += output.exists()
        bench.run(source, output.name)
        yield (suffix, str(KILLS), str(early), bench.same(f"whole{suffix}", output.name))


def limits(bench: Bench) -> Rows:
    megabyte = b"Bees hum. " * 100_000
    files = {
        "Text, 100 MB": ("a.txt", b"", 100, b""),
        "HTML, 100 MB": ("a.html", b"<p>", 100, b""),
        "gzip that unpacks to 1 GB": ("a.txt.gz", b"", 1000, b""),
        "Word file that unpacks to 1 GB": ("a.docx", b"", 1000, b""),
        "CSV cell, 20 MB": ("a.csv", b'id,text\n1,"', 20, b'"\n'),
        "JSON line, 200 MB": ("a.jsonl", b'{"text": ""}\n{"text": "', 200, b'"}\n'),
    }
    yield ("Input past a limit", "Status", "Time", "CPU time", "Peak memory")
    for label, (name, opening, megabytes, closing) in files.items():
        path = bench.folder / name
        _write(path, [opening, *[megabyte] * megabytes, closing])
        cost = bench.run(path)
        status = json.loads((bench.folder / "out.jsonl").read_text().splitlines()[-1])["status"]
        times = f"{cost.seconds:.1f} s", f"{cost.cpu_seconds:.1f} s"
        yield (label, status, *times, f"{cost.megabytes:,.0f} MB")
        path.unlink()


def _write(path: Path, pieces: list[bytes]) -> None:
    if path.suffix == ".docx":
        with (
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            archive.open("word/document.xml", "w") as file,
        ):
            file.writelines(pieces)
    else:
        with gzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb") as file:
            file.writelines(pieces)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _cpu_seconds() -> float:
    """Of all the processes that have ended."""
    times = os.times()
    return times.children_user + times.children_system


def main() -> None:
    parts = {part.__name__: part for part in (memory, length, throughput, kills, limits)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--size", type=int)
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            rows = parts[name](Bench(arguments.data, Path(folder), arguments.full, arguments.size))
            print_table(next(rows), rows)


if __name__ == "__main__":
    main()
