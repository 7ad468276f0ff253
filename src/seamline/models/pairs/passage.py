"""Ratings of whole passages, learnt from what the default pair model finds at each seam."""

from typing import ClassVar

import numpy as np

from seamline.encoders.cache import Cache
from seamline.models.pairs.default import DefaultPairModel, Evidence
from seamline.models.pairs.pair import Pair
from seamline.models.protocol import Row

_SENTENCES_BEFORE = 3


class PassageModel(DefaultPairModel):
    """For raters who judge flow alone. Essay raters mostly reward command of the language."""

    # People's ratings lie further from the pretrained odds than labels of what came next do.
    freedom: ClassVar = DefaultPairModel.freedom | {"state": 1.5}

    def read(self, row: Row, cache: Cache) -> Evidence:
        assert row.document
        plains = tuple(sentence.plain for sentence in row.document.sentences)
        pairs = (
            Pair(plains[max(0, index - _SENTENCES_BEFORE) : index], (plains[index],))
            for index in range(1, len(plains)) or [0]
        )
        seams = [self._weigh(pair, cache) for pair in pairs]
        views = {}
        for name in seams[0].views:
            values = np.array([seam.views[name] for seam in seams])
            summaries = [values.mean(0), values.min(0), values[0], values[-1]]
            views[name] = summaries[0] if name == "state" else np.concatenate(summaries)
        return Evidence(views, [] if len(plains) > 1 else ["no_seams"])
