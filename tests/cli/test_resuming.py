import json
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from seamline.formats.jobs import CheckJob
from seamline.formats.journal import Journal
from seamline.models.scorer import Scorer
from tests.texts import BEES

ROWS = 12
CHECK = ["check", "in.jsonl", "--fast", "--keep", "n", "-o"]
# A shell's background jobs ignore Ctrl-C, and so would their children.
PROGRAM = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
    "from seamline.cli.app import main; sys.exit(main())"
)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and file limits")


def write_input(rows=ROWS, changed=None):
    texts = (f"{BEES} We sold {n} of them{'!' if n == changed else '.'}" for n in range(rows))
    lines = (json.dumps({"n": n, "text": text}) + "\n" for n, text in enumerate(texts))
    Path("in.jsonl").write_text("".join(lines))


def interrupted(seamline, monkeypatch, *arguments, after=5):
    """Ctrl-C, once that many results are saved."""
    real, added = Journal.add, []

    def add(journal, item, record):
        if len(added) == after:
            raise KeyboardInterrupt
        added.append(real(journal, item, record))

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "add", add)
        outcome = seamline(*arguments)
    assert outcome.status == 130 and "same command carries on" in outcome.err
    assert not Path(arguments[-1]).exists()


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".csv.gz", ".parquet"])
def test_a_stopped_run_carries_on_to_the_same_bytes(seamline, monkeypatch, suffix):
    write_input()
    seamline(*CHECK, f"whole{suffix}")
    interrupted(seamline, monkeypatch, *CHECK, f"out{suffix}")
    with Path(f"out{suffix}.partial").open("ab") as journal:
        journal.write(b'0123456789abcdef {"record": {"id": "torn')
    real, computed = CheckJob.record, []
    monkeypatch.setattr(CheckJob, "record", lambda job, x: computed.append(x) or real(job, x))
    outcome = seamline(*CHECK, f"out{suffix}")
    assert len(computed) == ROWS - 5 and f"{ROWS} texts: {ROWS} ok" in outcome.err
    assert Path(f"out{suffix}").read_bytes() == Path(f"whole{suffix}").read_bytes()
    assert {path.name for path in Path().iterdir()} == {
        "in.jsonl",
        f"out{suffix}",
        f"whole{suffix}",
    }


@pytest.mark.parametrize(
    ("change", "options"),
    [({"changed": 2}, []), ({"rows": 3}, []), ({}, ["--moves"])],
    ids=["edited", "shortened", "other options"],
)
def test_nothing_stale_is_reused(seamline, monkeypatch, change, options):
    write_input()
    interrupted(seamline, monkeypatch, *CHECK, "out.jsonl")
    write_input(**change)
    for name in ("out.jsonl", "whole.jsonl"):
        seamline(*CHECK, name, *options)
    assert Path("out.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()


def test_check_starts_again_with_rebuilt_weights(seamline, monkeypatch):
    write_input()
    interrupted(seamline, monkeypatch, *CHECK, "out.csv")
    monkeypatch.setattr("seamline.formats.jobs._shipped_weights", lambda: "rebuilt")
    assert "starting again at 1" in seamline(*CHECK, "out.csv").err


def test_score_starts_again_with_a_retrained_model(seamline, monkeypatch):
    write_input()
    texts = [" ".join([BEES] * (1 + n % 4)) for n in range(20)]
    Scorer("length").fit(texts, [1 + n % 4 for n in range(20)]).save("model")
    interrupted(seamline, monkeypatch, "score", "model", "in.jsonl", "-o", "out.csv")
    Scorer("length").fit(texts, [14 - n % 4 for n in range(20)]).save("model")
    assert "changed" in seamline("score", "model", "in.jsonl", "-o", "out.csv").err
    seamline("score", "model", "in.jsonl", "-o", "whole.csv")
    assert Path("out.csv").read_bytes() == Path("whole.csv").read_bytes()
    printed = seamline("score", "model", "in.jsonl").out.splitlines()
    assert printed[0].startswith("Text") and printed[1].split()[:2] == ["in.jsonl:1", "14"]


def test_two_runs_never_write_one_output(seamline):
    write_input()
    with Journal(Path("out.csv"), "another run"):
        outcome = seamline(*CHECK, "out.csv")
    assert outcome.status == 2 and "Another run" in outcome.err


@posix_only
def test_a_full_disk_then_kills_then_a_finishing_run(seamline):
    write_input(rows=150)
    seamline(*CHECK, "whole.csv")
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000));"
    full = subprocess.run(
        [sys.executable, "-B", "-c", limit + PROGRAM, *CHECK, "out.csv"],
        capture_output=True,
        text=True,
    )
    assert full.returncode == 2 and full.stderr.count("\n") == 1, full.stderr
    assert "Cannot write out.csv" in full.stderr
    journal, chance = Path("out.csv.partial"), random.Random(0)
    for stop in (signal.SIGKILL, signal.SIGINT):
        size = journal.stat().st_size + chance.randrange(2000, 6000)
        with subprocess.Popen([sys.executable, "-c", PROGRAM, *CHECK, "out.csv"]) as process:
            while process.poll() is None and journal.stat().st_size < size:
                time.sleep(0.002)
            process.send_signal(stop)
        assert not Path("out.csv").exists()
    assert "Carrying on" in seamline(*CHECK, "out.csv").err
    assert Path("out.csv").read_bytes() == Path("whole.csv").read_bytes()
