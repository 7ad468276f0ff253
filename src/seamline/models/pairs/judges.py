"""Transformers that read a context and a text together, and say whether one follows the other."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seamline.encoders.cache import Arrays, Cache
from seamline.encoders.catalogue import EncoderSpec, digest
from seamline.encoders.loading import load_encoder
from seamline.encoders.pairs import NextSentenceHead, pair_tokens
from seamline.encoders.protocol import Floats
from seamline.errors import SeamlineError
from seamline.models.pairs.pair import Pair
from seamline.seams.reader import WindowReader

_LONGEST_PAIR = 256  # word pieces
_SENTENCES_BEFORE, _SENTENCES_AFTER = 6, 3


@dataclass(frozen=True, slots=True)
class Judgement:
    """`odds` are a pretrained head's log-odds, and `state` is what they were computed from."""

    odds: Floats
    state: Floats
    whole_text: bool


class CrossEncoder:
    """Any encoder's first token, with BERT's next-sentence head where the model has one."""

    def __init__(self, spec: EncoderSpec, device: str) -> None:
        self._encoder = load_encoder(spec, device=device)
        self._head = None
        with suppress(SeamlineError, FileNotFoundError):
            self._head = NextSentenceHead(spec)

    def __call__(self, pair: Pair, cache: Cache) -> Judgement:
        tokens = pair_tokens(self._encoder, pair.joined, pair.text, _LONGEST_PAIR)

        def compute() -> Arrays:
            return {"state": self._encoder.run([tokens])[0].layers[0, 0].astype(np.float16)}

        key = ("pair state", self._encoder.signature, str(tokens.ids.tolist()))
        state = cache.fetch(key, compute)["state"].astype(np.float32)
        odds = self._head(state[None]) if self._head else np.zeros(1, np.float32)
        room = min(_LONGEST_PAIR, self._encoder.window)
        # In a full window the text keeps at least half, less the special tokens.
        whole = len(tokens.ids) < room or len(self._encoder.tokenizer.encode(pair.text)) < room / 2
        return Judgement(odds, state, whole)


class SeamReader:
    """The reader that `check` uses for English, which also knows the order of sentences."""

    def __init__(self, weights: Path, device: str) -> None:
        self._reader = WindowReader(weights, device)
        self._key = ("pair reading", self._reader.encoder.signature, digest(weights))

    def __call__(self, pair: Pair, cache: Cache) -> Judgement:
        before = pair.context[-_SENTENCES_BEFORE:] or ("",)
        sentences = (*before, *pair.sentences[:_SENTENCES_AFTER])

        def compute() -> Arrays:
            reading = self._reader.read(sentences)
            join, role = reading.joins[len(before) - 1], reading.roles[len(before)]
            chances = np.exp(np.concatenate([join, role])).clip(1e-4, 1 - 1e-4)
            state = reading.states[len(before)].astype(np.float16)
            return {"odds": np.log(chances / (1 - chances)), "state": state}

        found = cache.fetch((*self._key, str(len(before)), *sentences), compute)
        whole = len(pair.sentences) <= _SENTENCES_AFTER
        return Judgement(found["odds"], found["state"].astype(np.float32), whole)
