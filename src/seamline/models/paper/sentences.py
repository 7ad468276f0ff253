"""Input for the models that read a frozen encoder: sentence vectors and the centering graph."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from seamline.centering import graph
from seamline.centering.settings import CenteringSettings, settings_for
from seamline.centering.structure import analyse_structure
from seamline.encoders.cache import Arrays, Cache
from seamline.encoders.loading import load_encoder
from seamline.encoders.protocol import Encoder
from seamline.encoders.sentences import encode_sentences
from seamline.errors import SeamlineError
from seamline.models.paper.casing import lower_case
from seamline.models.paper.layers import pad
from seamline.models.paper.neural import PAPER_TRAINING, TRAINING, NeuralModel
from seamline.models.protocol import Row
from seamline.models.registry import PAPER_ENCODER
from seamline.models.scale import Scale
from seamline.text.document import Document
from seamline.version import __version__

SENTENCES = TRAINING | {
    "layer": 0,  # of the encoder; 0 is its last
    "width": 64,  # 0 keeps the encoder's vectors as they are
    "paper_centres": False,  # lower case, word pieces ranked by attention, and Algorithm 1
    "centres": 3,
    "threshold": 0.0,  # the cosine at which centres match; 0 takes the encoder's own
}
PAPER_SENTENCES = PAPER_TRAINING | {"width": 0, "paper_centres": True}
_LAYOUT = attrgetter("paragraph", "after_heading", "list_item", "dialogue")


@dataclass(frozen=True, slots=True)
class Window:
    """Sentence vectors, the graph's edges, and each sentence's parent in the tree."""

    vectors: NDArray[np.float16]
    edges: NDArray[np.int64]
    parents: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.vectors)


class SentenceModel(NeuralModel[Window]):
    """Each sentence is encoded alone, once. The three models share their cache entries."""

    defaults: ClassVar[Mapping[str, Any]] = SENTENCES
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {"paper": PAPER_SENTENCES}

    @classmethod
    def preset_encoder(cls, preset: str) -> str | None:
        return PAPER_ENCODER

    def prepare(self) -> None:
        super().prepare()
        options = self.setup.options
        encoded = self._encoder.width
        width, heads = options["width"] or encoded, options.get("heads", 1)
        if width % heads or width % 2 or width < 4:
            raise SeamlineError(
                f"The width, {width}, must be even, above 2 and divisible by heads."
            )

    def read(self, row: Row, cache: Cache) -> list[Window]:
        assert row.document
        sentences = row.document.sentences
        if self.setup.options["paper_centres"]:
            sentences = tuple(map(lower_case, sentences))
        parts = [replace(row.document, sentences=sentences[x]) for x in self.spans(len(sentences))]
        return [self._window(part, cache) for part in parts]

    def survey(self, windows: Sequence[Window]) -> tuple[dict[str, Any], dict[str, Tensor]]:
        shape = {"encoded": windows[0].vectors.shape[1]}
        if not self.setup.options["width"]:
            return shape, {}
        count = sum(map(len, windows))
        mean = sum(x.vectors.sum(0, np.float64) for x in windows) / count
        variance = sum(np.square(x.vectors - mean).sum(0) for x in windows) / count
        spread = np.sqrt(variance) + 1e-6
        return shape, {"intake.mean": torch.tensor(mean), "intake.spread": torch.tensor(spread)}

    def save(self, folder: Path) -> None:
        super().save(folder)
        (folder / "centering.json").write_text(json.dumps(asdict(self._settings)))

    def restore(self, folder: Path, scale: Scale) -> None:
        super().restore(folder, scale)
        self._settings = CenteringSettings(**json.loads((folder / "centering.json").read_bytes()))

    @cached_property
    def _settings(self) -> CenteringSettings:
        options = self.setup.options
        usual = settings_for(self.setup.encoders["main"].name, paper=options["paper_centres"])
        # The usual thresholds were set for the last layer.
        threshold = options["threshold"] or (None if options["layer"] else usual.threshold)
        return replace(usual, size=options["centres"], threshold=threshold)

    @property
    def _encoder(self) -> Encoder:
        return load_encoder(
            self.setup.encoders["main"],
            layers=(self.setup.options["layer"] or -1,),
            salience=self._settings.needs_salience,
            device=self.setup.device,
        )

    def _window(self, document: Document, cache: Cache) -> Window:
        texts = [sentence.plain for sentence in document.sentences]

        def compute() -> Arrays:
            encoded = encode_sentences(self._encoder, texts)
            segments = analyse_structure(document, encoded, self._settings).segments
            return {
                "vectors": np.array([x.vector for x in encoded], np.float16),
                "edges": np.array(graph.edges(segments), np.int64).reshape(-1, 2),
                "parents": np.asarray(graph.sentence_parents(segments), np.int64),
            }

        how = repr((__version__, self.setup.options["layer"], self._settings, document.language))
        if self._settings.outline == "topics":  # it follows the layout too
            how += repr(list(map(_LAYOUT, document.sentences)))
        return Window(**cache.fetch(["graph", self._encoder.signature, how, *texts], compute))


class Intake(nn.Module):
    """Pads windows. Given a width, it also standardises their vectors and projects them to it."""

    mean: Tensor
    spread: Tensor

    def __init__(self, encoded: int, width: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(encoded))
        self.register_buffer("spread", torch.ones(encoded))
        self.project = nn.Linear(encoded, width) if width else nn.Identity()
        self.dropout = nn.Dropout(dropout if width else 0.0)
        self.width = width or encoded

    def forward(self, windows: Sequence[Window]) -> tuple[Tensor, Tensor]:
        vectors = torch.from_numpy(np.concatenate([x.vectors for x in windows])).to(self.mean)
        states = self.dropout(self.project(vectors.sub_(self.mean).div_(self.spread)))
        return pad(states.split([len(x) for x in windows]), states.device)
