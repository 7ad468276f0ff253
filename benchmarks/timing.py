"""Timing whole processes."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

SEAMLINE = Path(sys.executable).with_name("seamline")


def timed(command: Sequence[object], stdin: Path | None = None, **settings: str) -> list[float]:
    """A process's seconds and peak gigabytes. The peak is never less than the caller's size."""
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
