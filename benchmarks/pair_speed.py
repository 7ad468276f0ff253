"""The default pair model's scoring speed, against transformers running the same encoder.

python -m benchmarks.pair_speed DATA [--rows N]

Run it on an idle machine. Both sides use every core, and neither's loading is timed.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import torch
from transformers import AutoTokenizer, BertForNextSentencePrediction

from benchmarks.discotex import Pairs, test_pairs, training_pairs
from benchmarks.markdown import print_table
from seamline import Scorer
from seamline.encoders.catalogue import MBERT


def transformers_head(batch: int, by_length: bool) -> Callable[[Pairs], None]:
    tokenizer = AutoTokenizer.from_pretrained(MBERT.folder())
    model = BertForNextSentencePrediction.from_pretrained(MBERT.folder())

    def run(rows: Pairs) -> None:
        rows = sorted(rows, key=lambda row: len("".join(row))) if by_length else rows
        for start in range(0, len(rows), batch):
            contexts, texts = map(list, zip(*rows[start : start + batch], strict=True))
            inputs = tokenizer(
                contexts, texts, padding=True, truncation=True, max_length=256, return_tensors="pt"
            )
            with torch.inference_mode():
                model(**inputs)

    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=160)
    options = parser.parse_args()
    every = test_pairs(options.data)[0]
    rows = every[:: len(every) // options.rows][: options.rows]
    sides = {
        "Seamline": Scorer().fit(*training_pairs(options.data, 40)[:2]).predict,
        "transformers, batches of 16": transformers_head(16, by_length=False),
        "transformers, batches of 16 sorted by length": transformers_head(16, by_length=True),
    }
    speeds = {}
    for name, run in sides.items():
        run(rows[:2])
        started = time.perf_counter()
        run(rows)
        speeds[name] = len(rows) / (time.perf_counter() - started)
    print_table(
        [f"{len(rows)} DisCoTeX pairs", "Pairs a second", "Seamline's lead"],
        ((name, speed, speeds["Seamline"] / speed) for name, speed in speeds.items()),
    )


if __name__ == "__main__":
    main()
