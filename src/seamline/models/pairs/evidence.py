"""What a transformer and the shared wording say of one seam, or of every seam in a passage."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from seamline.encoders.cache import Cache
from seamline.encoders.catalogue import ALBERT, MBERT, EncoderSpec
from seamline.encoders.protocol import Floats
from seamline.encoders.workers import ordered_map
from seamline.models.pairs.judges import CrossEncoder, SeamReader
from seamline.models.pairs.pair import Pair
from seamline.models.pairs.wording import shared_wording
from seamline.seams.reader import reader_weights

_SENTENCES_BEFORE = 3
_READER = "reader.safetensors"


@dataclass(frozen=True, slots=True)
class Evidence:
    views: dict[str, Floats]
    flags: list[str]

    @property
    def vector(self) -> Floats:
        return np.concatenate([*self.views.values()])


def seam_spec(language: str) -> EncoderSpec:
    return ALBERT if language == "en" else MBERT


class Witness:
    """Gives the evidence. A saved model keeps its own copy of any shipped weights behind it."""

    def __init__(self, spec: EncoderSpec, language: str, device: str) -> None:
        self._spec, self._language, self._device = spec, language, device
        self._weights = reader_weights("en") if (language, spec) == ("en", ALBERT) else None

    @cached_property
    def judge(self) -> CrossEncoder | SeamReader:
        if self._weights:
            return SeamReader(self._weights, self._device)
        return CrossEncoder(self._spec, self._device)

    def of_pair(self, pair: Pair, cache: Cache) -> Evidence:
        judgement = self.judge(pair, cache)
        views = {
            "odds": np.concatenate([judgement.odds, np.tanh(judgement.odds / 2)]),
            "state": judgement.state,
            "wording": shared_wording(pair, self._language),
        }
        return Evidence(views, pair.flags + ([] if judgement.whole_text else ["partly_read"]))

    def of_passage(self, plains: Sequence[str], cache: Cache) -> Evidence:
        """The seams' mean, and for all but the wide state their weakest, first and last too."""
        pairs = (
            Pair(tuple(plains[max(0, index - _SENTENCES_BEFORE) : index]), (plains[index],))
            for index in range(1, len(plains)) or [0]
        )
        seams = list(ordered_map(lambda pair: self.of_pair(pair, cache), pairs))
        views = {}
        for name in seams[0].views:
            values = np.array([seam.views[name] for seam in seams])
            summaries = [values.mean(0), values.min(0), values[0], values[-1]]
            views[name] = summaries[0] if name == "state" else np.concatenate(summaries)
        return Evidence(views, [] if len(plains) > 1 else ["no_seams"])

    def save(self, folder: Path) -> None:
        if self._weights:
            shutil.copyfile(self._weights, folder / _READER)

    def restore(self, folder: Path) -> None:
        self._weights = folder / _READER if (folder / _READER).exists() else None
