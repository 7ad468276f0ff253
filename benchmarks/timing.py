"""Timing whole processes. Run as a script, it times the command that it is given."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

SEAMLINE = Path(sys.executable).with_name("seamline")


def timed(command: Sequence[object], stdin: Path | None = None, **settings: str) -> list[float]:
    """A process's seconds and peak gigabytes.

    A small process starts it, because a child's peak is never less than its parent's size.
    """
    starter = [sys.executable, "-I", "-S", __file__, *map(str, command)]
    with (stdin or Path(os.devnull)).open("rb") as source:
        figures = subprocess.check_output(starter, stdin=source, env=os.environ | settings)
    return [*map(float, figures.split())]


if __name__ == "__main__":
    started = time.perf_counter()
    subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(time.perf_counter() - started, peak / 2**20)
