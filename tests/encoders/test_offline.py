"""The network serves only to fetch a missing encoder."""

import os
import socket
import subprocess
import sys

import seamline
from tests.texts import BEES

WATCHED = """
import sys
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and sys.exit(9))
import seamline
print(seamline.check(sys.argv[1]).score, "torch" in sys.modules)
"""


def run(code, *arguments, **environment):
    command = [sys.executable, "-c", code, *arguments]
    env = os.environ | environment
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)


def test_cached_encoders_need_neither_the_network_nor_torch(tmp_path):
    expected = [str(seamline.check(BEES).score), "False"]
    assert run(WATCHED, BEES).stdout.split() == expected
    assert run(WATCHED, BEES, SEAMLINE_CACHE=str(tmp_path)).stdout.split() == expected


def test_a_missing_encoder_offline_says_how_to_fetch_it(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run(
            "import sys; from seamline.cli.app import main; sys.exit(main())",
            *("check", "--example"),
            HF_ENDPOINT=f"http://127.0.0.1:{closed.getsockname()[1]}",
            HF_HUB_CACHE=str(tmp_path),
            SEAMLINE_CACHE=str(tmp_path),
        )
    assert result.returncode == 2
    assert "seamline download" in result.stderr
    assert len(result.stderr.strip().splitlines()) == 1
