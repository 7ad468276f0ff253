"""The default essay model.

    score = stretch(regression(what the essay really says) - deductions)

Copies and unrelated passages are set aside before the regression sees the essay, so they earn
nothing. The deductions for them, and for disorder, have fixed weights that no labels can reverse.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from seamline.encoders.cache import Cache
from seamline.encoders.catalogue import MBERT, ROBERTA, EncoderSpec, sentence_spec
from seamline.encoders.checkpoint import depth, read_config
from seamline.encoders.loading import load_encoder
from seamline.encoders.protocol import Encoder, Floats
from seamline.errors import SeamlineError
from seamline.models.calibration import Odds, Stretch
from seamline.models.default import order
from seamline.models.default.features import Features, extract
from seamline.models.default.prompts import Prompts
from seamline.models.default.regression import Regression, Views
from seamline.models.default.ridge import Doubles
from seamline.models.default.topic import find_appended, find_unrelated
from seamline.models.pairs.evidence import Witness, seam_spec
from seamline.models.protocol import Examples, Model, Output, Progress, Row, Setup
from seamline.models.scale import Scale
from seamline.text.document import Document

_FLAGGED_UNRELATED = 0.1
_FILE = "model.safetensors"


class DefaultModel(Model[Features]):
    defaults: ClassVar[Mapping[str, Any]] = {
        "layers": "",  # of the main encoder, as in 4,6,8; by default its middle third
        "ngrams": 20_000,
        "relatedness": 0.28,  # the cosine with the essay's topic below which text is set aside
        "digression": 0.14,  # the same for a passage after which the essay returns to its topic
        "ending": 0.6,  # the likeness to the rest below which an essay's ending is set aside
        "passage": 6,  # texts of so many sentences or fewer are also read seam by seam
        # Deductions in raters' standard deviations, for a share or a disorder of 1.
        "repeated": 0.4,
        "unrelated": 0.3,
        "disorder": 0.4,
    }

    @classmethod
    def encoders(cls, language: str) -> dict[str, EncoderSpec]:
        return {"main": ROBERTA if language == "en" else MBERT, "sentence": sentence_spec(language)}

    @classmethod
    def adapted(cls, setup: Setup, sample: Iterable[Document]) -> Setup:
        """Seams sway the raters of short passages. In essays they cost time and add nothing."""
        usual, long = np.percentile([len(x.sentences) for x in sample], [50, 90])
        if usual < 3 or long > setup.options["passage"]:
            return setup
        return replace(setup, encoders=setup.encoders | {"seams": seam_spec(setup.language)})

    def prepare(self) -> None:
        if not self.setup.options["ngrams"]:
            raise SeamlineError("The parameter ngrams must be at least 1.")
        _ = self._main, self._sentence_encoder, self._witness and self._witness.judge

    def read(self, row: Row, cache: Cache) -> Features:
        assert row.document
        return extract(
            row.document,
            main=self._main,
            layers=self._layers,
            sentence_encoder=self._sentence_encoder,
            find_unrelated=self._find_unrelated,
            witness=self._witness,
            cache=cache,
        )

    def fit(
        self,
        train: Examples[Features],
        validation: Examples[Features] | None,
        scale: Scale,
        progress: Progress,
    ) -> None:
        essays, targets = train.features, train.targets
        self._direction, directions = order.fit_direction([essay.sentences for essay in essays])
        self._prompts = Prompts.fit(np.array([essay.meaning for essay in essays]))
        # Classes without an order have no "down" to deduct towards.
        self._unit = float(targets.std()) if scale.ordered else 0.0
        deductions = np.array(list(map(self._deduction, essays, directions)))[:, None]
        wanted = targets[:, None] if scale.ordered else targets[:, None] == scale.points
        # The regression learns what is left once the deductions are made.
        self._regression, left_out = Regression.fit(
            essays, wanted + deductions, self.setup.options["ngrams"], progress
        )
        raw = left_out - deductions
        self._head: Odds | Stretch
        if scale.categorical:
            if scale.ordered and np.cov(raw[:, 0], targets)[0, 1] < 0:
                raw[:] = 0  # nothing was learnt, and a falling curve would pay for faults
            self._head = Odds.fit(raw, scale.indices(targets), len(scale.points))
        else:
            self._head = Stretch.fit(raw[:, 0], targets)

    def predict(self, features: Features) -> Output:
        raw: Doubles = self._regression(features) - self._deduction(features, self._direction)
        return self._head(raw) if isinstance(self._head, Odds) else float(self._head(raw[0]))

    def flags(self, features: Features) -> list[str]:
        reasons = {
            "off_prompt": not self._prompts.covers(features.meaning),
            "unrelated_passage": features.unrelated > _FLAGGED_UNRELATED,
        }
        return [reason for reason, applies in reasons.items() if applies]

    def save(self, folder: Path) -> None:
        groups: dict[str, dict[str, Any]] = {
            "views": self._regression.views.arrays,
            "regression": {
                "weights": self._regression.weights,
                "intercept": self._regression.intercept,
            },
            "prompts": vars(self._prompts),
            "head": vars(self._head),
            "order": {"direction": self._direction, "unit": self._unit},
            "encoder": {"layers": self._layers},
        }
        arrays = {
            f"{group}/{name}": np.array(value, order="C")
            for group, members in groups.items()
            for name, value in members.items()
        }
        save_file(arrays, folder / _FILE)
        if self._witness:
            self._witness.save(folder)

    def restore(self, folder: Path, scale: Scale) -> None:
        groups: dict[str, dict[str, Any]] = {}
        for key, array in load_file(folder / _FILE).items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = array if array.ndim else array.item()
        self._regression = Regression(Views(groups["views"]), **groups["regression"])
        self._prompts = Prompts(**groups["prompts"])
        self._head = (Odds if scale.categorical else Stretch)(**groups["head"])
        self._direction, self._unit = groups["order"]["direction"], groups["order"]["unit"]
        self._layers = groups["encoder"]["layers"].tolist()
        if self._witness:
            self._witness.restore(folder)

    def _find_unrelated(self, vectors: Floats, words: NDArray[np.int64]) -> NDArray[np.bool_]:
        options = self.setup.options
        strays = find_unrelated(
            vectors, words, threshold=options["relatedness"], digression=options["digression"]
        )
        # Only among the rest, or padding could shield an ending that would have been set aside.
        rest = ~strays
        strays[rest] = find_appended(vectors[rest], words[rest], threshold=options["ending"])
        return strays

    def _deduction(self, essay: Features, direction: Floats) -> float:
        faults = {
            "repeated": essay.repeated,
            "unrelated": essay.unrelated,
            "disorder": order.disorder(essay.sentences, direction),
        }
        return self._unit * sum(self.setup.options[name] * x for name, x in faults.items())

    @cached_property
    def _layers(self) -> list[int]:
        given = [x.strip(" []()") for x in self.setup.options["layers"].split(",")]
        if given == [""]:
            count = depth(read_config(self.setup.encoders["main"].folder()))
            return sorted({max(1, count * sixths // 6) for sixths in (2, 3, 4)})
        if not all(layer.isdecimal() for layer in given):
            raise SeamlineError("The parameter layers takes numbers, as in layers=4,6,8.")
        return sorted(set(map(int, given)))

    @cached_property
    def _witness(self) -> Witness | None:
        spec = self.setup.encoders.get("seams")
        return Witness(spec, self.setup.language, self.setup.device) if spec else None

    @property
    def _main(self) -> Encoder:
        spec = self.setup.encoders["main"]
        return load_encoder(spec, layers=self._layers, device=self.setup.device)

    @property
    def _sentence_encoder(self) -> Encoder:
        return load_encoder(self.setup.encoders["sentence"], device=self.setup.device)
