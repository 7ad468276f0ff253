"""Sentences through an encoder, each alone, however long."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from seamline.encoders.protocol import Encoder, Floats, Ints, States, Tokens


@dataclass(frozen=True, slots=True)
class EncodedSentence:
    """A state for each word piece, special tokens included. `offsets` index the encoded text."""

    layers: Floats  # (layer, piece, width)
    vector: Floats  # the mean of the last of those layers
    offsets: Ints
    special: NDArray[np.bool_]
    salience: Floats | None


def encode_sentences(encoder: Encoder, texts: Sequence[str]) -> list[EncodedSentence]:
    """Encode each text. One longer than the encoder's window is read in equal parts."""
    encodings = [encoder.tokenizer.encode(text) for text in texts]
    specials = [np.array(encoding.special_tokens_mask, bool) for encoding in encodings]
    windows = [_windows(special, encoder.window) for special in specials]
    sequences = []
    for encoding, parts in zip(encodings, windows, strict=True):
        ids = np.array(encoding.ids, np.int64)
        sequences += [Tokens(ids[part], np.zeros(len(part), np.int64)) for part in parts]
    outputs = iter(encoder.run(sequences))
    results = []
    for encoding, special, parts in zip(encodings, specials, windows, strict=True):
        states = _join(list(islice(outputs, len(parts))), parts, len(special))
        offsets = np.array(encoding.offsets, np.int64).reshape(-1, 2)
        vector = states.layers[-1].mean(0)
        results.append(EncodedSentence(states.layers, vector, offsets, special, states.salience))
    return results


def _windows(special: NDArray[np.bool_], window: int) -> list[Ints]:
    """Positions for each pass. Every pass has the special tokens, in their places."""
    if len(special) <= window:
        return [np.arange(len(special))]
    frame, body = np.flatnonzero(special), np.flatnonzero(~special)
    passes = -(-len(body) // (window - len(frame)))
    return [np.union1d(frame, part) for part in np.array_split(body, passes)]


def _join(outputs: list[States], parts: list[Ints], length: int) -> States:
    first = outputs[0]
    if len(outputs) == 1:
        return first
    layers = np.empty((len(first.layers), length, first.layers.shape[2]), np.float32)
    salience = np.empty(length, np.float32)
    for output, part in zip(outputs, parts, strict=True):
        layers[:, part] = output.layers
        if output.salience is not None:
            salience[part] = output.salience
    return States(layers, None if first.salience is None else salience)
