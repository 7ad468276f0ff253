"""Turning a hub model into a folder with an int8 graph, once."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx

from seamline.encoders.checkpoint import Checkpoint
from seamline.encoders.graph import GraphWriter, saturation_probe
from seamline.encoders.protocol import Floats, Tokens
from seamline.encoders.runtime import PROBE_WIDTH, feeder, open_session, read_tokenizer

# Any text shows which channels run high. Changing this one changes every result slightly.
_SAMPLES = (
    "Yes.",
    "The ferry left at 6:40, although the harbour master (Ms. Lind) had warned of fog.",
    '"Why wouldn\'t they wait?" she asked. Nobody knew; the timetable, printed in 1998, was law.',
    "Plants turn light into sugar. This process, called photosynthesis, releases oxygen. "
    "However, most of it happens at sea, where we never notice it. In short, we owe algae a lot.",
    "i think students shuld have a longer break becuase they get tired and cant focus",
    "Il treno è già partito. Der Zug fährt später ab. El tren llegó ayer. Le train est à l'heure.",
)


def compile_encoder(
    source: Path, target: Path, layers: Sequence[int], *, salience: bool, changes: Path | None
) -> None:
    """Write the graph, its weights, the tokenizer and the configuration into `target`."""
    checkpoint = Checkpoint(source, changes)
    peaks = _measure_peaks(checkpoint, source, max(1, *layers))
    model = GraphWriter(checkpoint, peaks).encoder(layers, salience=salience)
    # Weights in a file of their own are mapped, so the vocabulary's unused rows stay on disk.
    onnx.save(model, target / "model.onnx", save_as_external_data=True, location="weights.bin")
    onnx.save(saturation_probe(PROBE_WIDTH), target / "probe.onnx")
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(source / name, target / name)


def _measure_peaks(checkpoint: Checkpoint, source: Path, depth: int) -> dict[str, Floats]:
    """The largest value that each input channel of each product takes on the samples."""
    writer = GraphWriter(checkpoint)
    session = open_session(writer.encoder([depth], salience=False).SerializeToString())
    tokenizer = read_tokenizer((source / "tokenizer.json").read_text(encoding="utf-8"))
    keys, values = zip(*writer.product_inputs, strict=True)
    peaks: dict[str, Floats] = {}
    for sample in _SAMPLES:
        ids = np.array(
            tokenizer.encode(sample).ids[: checkpoint.config["max_position_embeddings"] - 2]
        )
        outputs = session.run(values, feeder(session)(Tokens(ids, np.zeros_like(ids))))
        for key, output in zip(keys, outputs, strict=True):
            peaks[key] = np.maximum(peaks.get(key, 0), np.abs(output[0]).max(0))
    return peaks
