"""Ratings of whole passages, learnt from what the default pair model finds at each seam."""

from typing import ClassVar

from seamline.encoders.cache import Cache
from seamline.models.pairs.default import DefaultPairModel
from seamline.models.pairs.evidence import Evidence
from seamline.models.protocol import Row


class PassageModel(DefaultPairModel):
    """For raters who judge flow alone. Essay raters mostly reward command of the language."""

    # People's ratings lie further from the pretrained odds than labels of what came next do.
    freedom: ClassVar = DefaultPairModel.freedom | {"state": 1.5}

    def read(self, row: Row, cache: Cache) -> Evidence:
        assert row.document
        return self._witness.of_passage([x.plain for x in row.document.sentences], cache)
