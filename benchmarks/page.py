"""How soon the page's marks follow an edit, and how the server bears 20 clients.

    python -m benchmarks.page DATA_FOLDER [edits|load] [--texts N] [--seconds N]

Everything runs on loopback, against a server that this script starts. Memory is read from /proc.
"""

import argparse
import json
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from random import Random

import httpx
import numpy as np
from playwright.sync_api import Page

from benchmarks.live import Server, chromium, serving, settle
from benchmarks.markdown import print_table
from benchmarks.timing import SEAMLINE
from seamline.text.parse import parse

CLIENTS = 20
EDITS_A_TEXT = 8

# From the input event to the first frame after the new marks are in place.
TIMED_EDIT = """([before, after]) => new Promise((done) => {
  const editor = document.getElementById("editor");
  const results = document.getElementById("results");
  const at = editor.value.indexOf(before);
  editor.setRangeText(after, at, at + before.length);
  const start = performance.now();
  new MutationObserver((_, observer) => {
    if (results.getAttribute("aria-busy") !== "false") return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  }).observe(results, { attributes: true });
  editor.dispatchEvent(new Event("input"));
})"""


def articles(data: Path, words: int, count: int) -> list[str]:
    """The openings of encyclopedia articles, cut at the first sentence end after `words` words."""
    with (data / "prose" / "en-wikipedia-recent.jsonl").open(encoding="utf-8") as rows:
        texts = ("\n\n".join(json.loads(row)["paragraphs"]) for row in rows)
        openings = (re.match(rf"(\S+\s+){{{words}}}.*?\.(?=\s)", text) for text in texts)
        return [opening[0] for opening in islice(filter(None, openings), count)]


def time_edits(data: Path, count: int) -> None:
    pasted, edited = [], []
    rng = Random(0)
    with serving() as server, chromium() as browser:
        page = browser.new_page()
        for text in articles(data, 1000, count):
            page.goto(server.url)
            pasted.append(_timed_edit(page, "", text))
            for sentence in rng.sample(parse(text).sentences, EDITS_A_TEXT):
                before = text[sentence.start : sentence.end]
                edited.append(_timed_edit(page, before, before.replace(" ", " really ", 1)))
    ways = ("A one-sentence edit", edited), ("Pasting all of it (baseline)", pasted)
    print_table(
        ("Marks updated in 1,000 words, after", "n", "Median", "90th percentile", "Slowest"),
        (
            (name, len(times), *(f"{x:,.0f} ms" for x in np.percentile(times, [50, 90, 100])))
            for name, times in ways
        ),
    )


def _timed_edit(page: Page, before: str, after: str) -> float:
    milliseconds = page.evaluate(TIMED_EDIT, [before, after])
    settle(page)
    return milliseconds


def apply_load(data: Path, count: int, seconds: float) -> None:
    texts = articles(data, 150, count)
    with serving() as server:
        table = server.log.with_name("texts.jsonl")
        table.write_text("".join(json.dumps({"id": "a", "text": x}) + "\n" for x in texts))
        command = [SEAMLINE, "check", str(table), "--json"]
        output = subprocess.run(command, capture_output=True, check=True).stdout
        cases = list(zip(texts, map(json.loads, output.splitlines()), strict=True))
        header = "Clients", "Seconds", "Requests", "A second", "Median wait", "Errors"
        print_table(
            (*header, "Records unlike the command's", "Memory after each quarter"),
            (_load(server, cases, *load) for load in ((1, seconds / 8), (CLIENTS, seconds))),
        )


def _load(server: Server, cases: list[tuple[str, dict]], clients: int, seconds: float) -> tuple:
    def client(number: int) -> list[tuple[float, bool, bool]]:
        answers = []
        with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as http:
            for text, record in islice(cycle(cases), number, None):
                sent = time.monotonic()
                response = http.post("api/check", json={"id": "a", "text": text})
                wait = time.monotonic() - sent
                answers.append((wait, response.is_error, response.json() != record))
                if sent + wait > start + seconds:
                    break
        return answers

    start, memory = time.monotonic(), []
    with ThreadPoolExecutor(clients) as threads:
        running = threads.map(client, range(clients))
        for _ in range(4):
            time.sleep(seconds / 4)
            memory.append(_resident_megabytes(server))
        waits, errors, unlike = np.array([answer for x in running for answer in x]).T
    rate = len(waits) / (time.monotonic() - start)
    return (
        *(clients, f"{seconds:g}", len(waits), f"{rate:.1f}", f"{np.median(waits):.2f} s"),
        *(int(errors.sum()), int(unlike.sum()), f"{', '.join(map(str, memory))} MB"),
    )


def _resident_megabytes(server: Server) -> int:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("only", nargs="?", choices=["edits", "load"])
    parser.add_argument("--texts", type=int, help="5 for edits and 30 for load, if left out")
    parser.add_argument("--seconds", type=float, default=60)
    arguments = parser.parse_args()
    if arguments.only != "load":
        time_edits(arguments.data, arguments.texts or 5)
    if arguments.only != "edits":
        apply_load(arguments.data, arguments.texts or 30, arguments.seconds)


if __name__ == "__main__":
    main()
