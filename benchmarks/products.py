"""The share of `check`'s time that matrix products take: the rest is all that could be saved.

python -m benchmarks.products TABLE [--fast]

Prints the seconds in products, as ONNX Runtime's profiler counts them. `benchmarks.speed` runs it.
"""

import argparse
import json
import tempfile
from pathlib import Path
from unittest.mock import patch

import seamline
from seamline.encoders.runtime import onnxruntime

PRODUCTS = ("MatMul", "Attention")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="JSON Lines with a text in each")
    parser.add_argument("--fast", action="store_true")
    options = parser.parse_args()
    texts = [json.loads(line)["text"] for line in options.table.read_text().splitlines()]
    sessions, open_session = [], onnxruntime.InferenceSession

    def profiled(model: Path, settings: onnxruntime.SessionOptions, **more: object) -> object:
        settings.enable_profiling = True
        settings.profile_file_prefix = f"{scratch}/{len(sessions)}"
        sessions.append(open_session(model, settings, **more))
        return sessions[-1]

    with tempfile.TemporaryDirectory() as scratch:
        with patch.object(onnxruntime, "InferenceSession", profiled):
            list(seamline.check_many(texts, fast=options.fast))
        events = [
            x for each in sessions for x in json.loads(Path(each.end_profiling()).read_text())
        ]
    kernels = ((x["args"]["op_name"], x["dur"]) for x in events if x["cat"] == "Node")
    print(sum(time for name, time in kernels if name.endswith(PRODUCTS)) / 1e6)


if __name__ == "__main__":
    main()
