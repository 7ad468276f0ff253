"""A real server on loopback and a real browser, for the benchmark, the screenshot and the tests."""

import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.timing import SEAMLINE

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@dataclass(frozen=True)
class Server:
    """`log` receives everything that the server prints on standard error."""

    url: str
    process: subprocess.Popen[str]
    log: Path


@contextmanager
def serving(*options: str) -> Iterator[Server]:
    """Run `seamline serve` on a free port."""
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as errors:
        command = [SEAMLINE, "serve", "--port", "0", *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, text=True) as process:
            try:
                address = re.search(r"http://\S+", process.stdout.readline())
                if address is None:
                    raise RuntimeError(f"The server did not start: {log.read_text()}")
                yield Server(address[0], process, log)
            finally:
                process.send_signal(signal.SIGINT)


@contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on PATH, headless."""
    if CHROMIUM is None:
        raise SystemExit("Chromium is not on PATH. On Debian: apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)


def settle(page: Page) -> None:
    """Wait until the marks, the moves and the prediction are all for the current text."""
    page.locator("#results[aria-busy=false]:not(:has(.pending))").wait_for(timeout=120_000)
