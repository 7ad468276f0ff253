"""The first stage of the seam model: a transformer reads consecutive sentences."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import chain, islice
from pathlib import Path

import numpy as np
from safetensors import safe_open

from seamline.encoders.catalogue import EncoderSpec
from seamline.encoders.loading import load_encoder
from seamline.encoders.protocol import Floats, Tokens
from seamline.seams.memory import Memory
from seamline.seams.packing import Packed, ends_of, pack, windows

WEIGHTS = Path(__file__).parent / "weights"
PAIR_HEAD = WEIGHTS / "pair-head-multilingual.safetensors"
_WINDOWS_A_CALL = 64  # bounds the token states held at once

Pieces = tuple[int, ...]
Window = tuple[Pieces, ...]


class Join(IntEnum):
    """Where a sentence stood in relation to the one now before it."""

    NEXT = 0
    SKIP = 1  # a little later
    BACK = 2  # a little earlier
    FAR = 3  # elsewhere in the same document
    FOREIGN = 4


class Role(IntEnum):
    FITS = 0
    MISPLACED = 1
    STRAY = 2


@dataclass(frozen=True, slots=True)
class Reading:
    """Log-probabilities for each seam (`joins`) and sentence, and each sentence's mean state."""

    joins: Floats  # by Join
    roles: Floats  # by Role
    opens: Floats  # nothing, a paragraph, a document
    states: Floats
    pair_joins: Floats | None = None  # a second opinion, from each pair read alone


def log_softmax(logits: Floats) -> Floats:
    result: Floats = logits - np.logaddexp.reduce(logits, axis=-1, keepdims=True)
    return result


def sound_odds(joins: np.ndarray) -> np.ndarray:
    """The log-odds that each seam is the one that its writer made."""
    odds: np.ndarray = joins[:, Join.NEXT] - np.logaddexp.reduce(joins[:, Join.NEXT + 1 :], axis=1)
    return odds


class Reader(ABC):
    """Reads a text window by window, and joins what it finds."""

    def __init__(self, weights: Path, device: str = "cpu", memory: int = 0) -> None:
        """It remembers its last `memory` windows."""
        with safe_open(weights, "np") as file:
            settings = file.metadata()
            self._weight, self._bias = file.get_tensor("head.weight"), file.get_tensor("head.bias")
            tuned = any(name.startswith("change.") for name in file.keys())  # noqa: SIM118
        self.spec = EncoderSpec(settings["encoder"], settings["revision"])
        self.encoder = load_encoder(
            self.spec,
            layers=[int(settings["depth"])],
            device=device,
            changes=weights if tuned else None,
        )
        self._opener, self._separator = self.encoder.tokenizer.encode("").ids
        self._memory: Memory[Window, Reading] = Memory(memory)

    def read(self, sentences: Sequence[str]) -> Reading:
        """Read one text of at least one sentence."""
        return self.read_many([sentences])[0]

    def read_many(self, texts: Sequence[Sequence[str]]) -> list[Reading]:
        tokenizer = self.encoder.tokenizer
        pieces = {
            sentence: ends_of(tokenizer.encode(sentence, add_special_tokens=False).ids)
            for sentence in set(chain.from_iterable(texts))
        }
        layouts = [self._windows([pieces[sentence] for sentence in text]) for text in texts]
        keys = [
            tuple(pieces[text[index]] for index in window)
            for text, layout in zip(texts, layouts, strict=True)
            for window in layout
        ]
        readings = iter(self._memory.recall(keys, self._read_windows))
        return [_join(layout, list(islice(readings, len(layout)))) for layout in layouts]

    def _read_windows(self, keys: list[Window]) -> list[Reading]:
        readings: list[Reading] = []
        for start in range(0, len(keys), _WINDOWS_A_CALL):
            batch = [
                pack(key, opener=self._opener, separator=self._separator)
                for key in keys[start : start + _WINDOWS_A_CALL]
            ]
            outputs = self.encoder.run([Tokens(x.ids, x.segments) for x in batch])
            readings += map(self._interpret, batch, (output.layers[0] for output in outputs))
        return readings

    def _head(self, features: Floats) -> Floats:
        # einsum stays on this thread; BLAS would start its own beside the workers.
        logits: Floats = np.einsum("...i,oi->...o", features, self._weight) + self._bias
        return logits

    @abstractmethod
    def _windows(self, sentences: list[Pieces]) -> list[range]: ...

    @abstractmethod
    def _interpret(self, window: Packed, states: Floats) -> Reading: ...


class WindowReader(Reader):
    """A fine-tuned encoder that judges about ten seams in one pass."""

    def _windows(self, sentences: list[Pieces]) -> list[range]:
        return windows(sentences)

    def _interpret(self, window: Packed, states: Floats) -> Reading:
        means = window.means(states)
        pooled = np.stack([states[window.ends - 1], means], 1)
        pooled -= pooled.mean(2, keepdims=True)
        pooled /= np.sqrt(pooled.var(2, keepdims=True) + 1e-5)
        logits = self._head(pooled.reshape(len(means), -1))
        before, after, roles, opens = np.split(logits, [5, 10, 13], axis=1)
        joins = log_softmax(before[1:] + after[:-1])
        return Reading(joins, log_softmax(roles), log_softmax(opens), means)


class PairReader(Reader):
    """A frozen encoder, pretrained on sentence pairs, that judges one seam a pass."""

    def _windows(self, sentences: list[Pieces]) -> list[range]:
        count = len(sentences)
        return [range(start, min(start + 2, count)) for start in range(max(1, count - 1))]

    def _interpret(self, window: Packed, states: Floats) -> Reading:
        means = window.means(states)
        joins = log_softmax(self._head(states[: len(means) - 1]))
        no_opinion = log_softmax(np.zeros((len(means), 3), np.float32))
        return Reading(joins, no_opinion, no_opinion, means)


def reader_weights(language: str) -> Path:
    """The shipped weights for a language."""
    return WEIGHTS / f"reader-{'en' if language == 'en' else 'multilingual'}.safetensors"


class Panel:
    """A language's readers. Beyond English, frozen BERT is the better one at seeing a stray."""

    def __init__(self, language: str, device: str = "cpu", memory: int = 0) -> None:
        self.main = WindowReader(reader_weights(language), device, memory)
        self._second = None if language == "en" else PairReader(PAIR_HEAD, device, memory)

    def read_many(self, texts: Sequence[Sequence[str]]) -> list[Reading]:
        readings = self.main.read_many(texts)
        if self._second is None:
            return readings
        both = zip(readings, self._second.read_many(texts), strict=True)
        return [replace(main, pair_joins=second.joins) for main, second in both]


def _join(layout: list[range], readings: list[Reading]) -> Reading:
    """Average a seam read twice; take each sentence from a window where it is not the first."""
    if len(readings) == 1:
        return readings[0]
    joins = np.zeros((layout[-1].stop - 1, len(Join)), np.float32)
    counts = np.zeros((len(joins), 1), np.float32)
    for window, reading in zip(layout, readings, strict=True):
        joins[window.start : window.stop - 1] += reading.joins
        counts[window.start : window.stop - 1] += 1
    cuts = [0, *(window.start + 1 for window in layout[1:]), layout[-1].stop]
    kept = [slice(cuts[i] - x.start, cuts[i + 1] - x.start) for i, x in enumerate(layout)]
    roles, opens, states = (
        np.concatenate([getattr(x, name)[rows] for x, rows in zip(readings, kept, strict=True)])
        for name in ("roles", "opens", "states")
    )
    return Reading(log_softmax(joins / counts), roles, opens, states)
