"""Input for the word-level models: a vocabulary and its frozen vectors."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from seamline.encoders.cache import Cache
from seamline.encoders.loading import load_encoder
from seamline.encoders.sentences import encode_sentences
from seamline.errors import SeamlineError
from seamline.models.paper.layers import pad, passes
from seamline.models.paper.neural import TRAINING, NeuralModel
from seamline.models.protocol import Row

Words = tuple[tuple[str, ...], ...]  # a window's sentences

WORDS = TRAINING | {
    "learning_rate": 0.003,
    "vocabulary": 4000,
    "glove": "",  # a file of word vectors; without one they come from the encoder
    "dimensions": 100,  # of the encoder's word vectors, after PCA
}
_TOKEN = re.compile(r"\w+|[^\w\s]")
_LONGEST_SENTENCE = 150  # tokens; word-level attention is cubic in it, so longer ones are split
_WORDS_A_CALL = 1024


class WordModel(NeuralModel[Words]):
    """The saved network holds its word vectors, so scoring needs neither file nor encoder."""

    defaults: ClassVar[Mapping[str, Any]] = WORDS

    @cached_property
    def signature(self) -> list[str]:
        return [f"torch-{self._device}"]

    def prepare(self) -> None:
        super().prepare()
        if self.setup.options["glove"] and not hasattr(self, "_network"):
            read_glove(Path(self.setup.options["glove"]), [])

    def read(self, row: Row, cache: Cache) -> list[Words]:
        assert row.document
        sentences = []
        for sentence in row.document.sentences:
            tokens = [sys.intern(x) for x in _TOKEN.findall(sentence.plain.lower())] or [""]
            starts = range(0, len(tokens), _LONGEST_SENTENCE)
            sentences += [tuple(tokens[x : x + _LONGEST_SENTENCE]) for x in starts]
        return [tuple(sentences[span]) for span in self.spans(len(sentences))]

    def survey(self, windows: Sequence[Words]) -> tuple[dict[str, Any], dict[str, Tensor]]:
        options = self.setup.options
        counts = Counter(word for window in windows for sentence in window for word in sentence)
        words = [word for word, _ in counts.most_common(options["vocabulary"])]
        if options["glove"]:
            vectors = read_glove(Path(options["glove"]), words)
        else:
            vectors = self._encoder_vectors(words)
        table = torch.from_numpy(np.pad(vectors, ((1, 0), (0, 0))))
        return {"words": words, "dimensions": table.shape[1]}, {"lexicon.vectors": table}

    def _encoder_vectors(self, words: list[str]) -> NDArray[np.float32]:
        """The mean embedding of each word's pieces, reduced to about the size of GloVe's."""
        encoder = load_encoder(self.setup.encoders["main"], layers=(0,), device=self.setup.device)
        encoded = encode_sentences(encoder, [f" {word}" for word in words])
        vectors = np.array(
            [x.vector if x.special.all() else x.layers[0, ~x.special].mean(0) for x in encoded]
        )
        vectors -= vectors.mean(0)
        axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -self.setup.options["dimensions"] :]
        reduced = vectors @ axes
        return reduced / (2 * reduced.std() + 1e-9)


def read_glove(path: Path, words: Sequence[str]) -> NDArray[np.float32]:
    """The words' vectors from a text file, with zeros for those that it lacks."""
    wanted = {word.encode(): index for index, word in enumerate(words)}
    try:
        with path.expanduser().open("rb") as lines:
            first = lines.readline(100_000).split()
            if len(first) == 2:  # word2vec and fastText put the counts on a line of their own
                first = lines.readline(100_000).split()
            size = len(np.array(first[1:], np.float32))
            if not size:
                raise ValueError("its first line has no numbers")
            vectors = np.zeros((len(words), size), np.float32)
            lines.seek(0)
            for line in lines if wanted else ():
                word, _, rest = line.partition(b" ")
                if word in wanted and len(numbers := rest.split()) == size:
                    vectors[wanted[word]] = np.array(numbers, np.float32)
    except (OSError, ValueError) as error:
        raise SeamlineError(
            f"Cannot read word vectors from {path} ({error!s:.80}): give an unzipped GloVe "
            "file, with a word and its numbers on each line."
        ) from error
    if wanted and not vectors.any():
        raise SeamlineError(f"{path} has none of the texts' words: use vectors for their language.")
    return vectors


class Lexicon(nn.Module):
    """Frozen word vectors. Unknown words and padding are zero."""

    vectors: Tensor

    def __init__(self, words: Sequence[str], dimensions: int) -> None:
        super().__init__()
        self.index = {word: number for number, word in enumerate(words, 1)}
        self.dimensions = dimensions
        self.register_buffer("vectors", torch.zeros(len(words) + 1, dimensions))

    def forward(self, runs: Sequence[Sequence[str]]) -> tuple[Tensor, Tensor]:
        ids = torch.from_numpy(np.array([self.index.get(word, 0) for run in runs for word in run]))
        padded, mask = pad(ids.split([len(run) for run in runs]), self.vectors.device)
        return nn.functional.embedding(padded, self.vectors), mask

    def each_sentence(
        self, windows: Sequence[Words], encode: Callable[[Tensor, Tensor], Tensor]
    ) -> tuple[Tensor, Tensor]:
        """Padded sentence vectors, with their mask. Sentences go through `encode` by length."""
        sentences = [sentence for window in windows for sentence in window]
        runs = list(passes(sentences, range(len(sentences)), _WORDS_A_CALL))
        vectors = torch.cat([encode(*self([sentences[index] for index in run])) for run in runs])
        vectors = vectors[np.concatenate(runs).argsort()]
        return pad(vectors.split([len(window) for window in windows]), vectors.device)
