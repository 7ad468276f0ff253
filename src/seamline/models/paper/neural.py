"""What the six models share: their targets, their loop and their files."""

import json
import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence, Sized
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, mse_loss

from seamline.encoders.catalogue import MBERT, ROBERTA, EncoderSpec
from seamline.errors import SeamlineError
from seamline.metrics.agreement import accuracy, pearson
from seamline.models.calibration import Stretch
from seamline.models.paper import loop
from seamline.models.paper.layers import passes
from seamline.models.protocol import Examples, Model, Output, Progress
from seamline.models.scale import MAX_CLASSES, Scale

W = TypeVar("W", bound=Sized)

TRAINING = {
    "epochs": 20,
    "batch": 32,
    "learning_rate": 0.001,
    "epsilon": 1e-8,
    "clip": 1.0,
    "dropout": 0.1,
    "classify": False,  # treat the steps of an ordered scale as classes
    "window": 1000,  # sentences; a longer text is read in equal parts, whose outputs are averaged
}
PAPER_TRAINING = {"learning_rate": 0.003, "epsilon": 1e-4, "classify": True}
_POSITIVE = ("epochs", "batch", "window", "layers", "heads", "hidden", "vocabulary", "dimensions")
_ROWS_FOR_A_SPREAD = 30


class NeuralModel(Model[list[W]]):
    """A row's features are its windows. The network maps a list of windows to a row of outputs."""

    defaults: ClassVar[Mapping[str, Any]] = TRAINING
    refits = False

    @classmethod
    def encoders(cls, language: str) -> dict[str, EncoderSpec]:
        return {"main": ROBERTA if language == "en" else MBERT}

    @abstractmethod
    def survey(self, windows: Sequence[W]) -> tuple[dict[str, Any], dict[str, Tensor]]:
        """What the training rows settle: JSON for `build`, and values for frozen buffers."""

    @abstractmethod
    def build(self, outputs: int, **surveyed: Any) -> nn.Module:
        """An untrained network."""

    def prepare(self) -> None:
        options = self.setup.options
        if empty := next((name for name in _POSITIVE if options.get(name) == 0), None):
            raise SeamlineError(f"The parameter {empty} must be at least 1.")
        if options["dropout"] >= 1:
            raise SeamlineError("The parameter dropout must be below 1.")
        if self.setup.device.startswith("cuda") and not torch.cuda.is_available():
            raise SeamlineError("torch finds no CUDA device: leave out --device to use the CPU.")

    def spans(self, sentences: int) -> list[slice]:
        count = math.ceil(sentences / self.setup.options["window"])
        return [slice(sentences * i // count, sentences * (i + 1) // count) for i in range(count)]

    def fit(
        self,
        train: Examples[list[W]],
        validation: Examples[list[W]] | None,
        scale: Scale,
        progress: Progress,
    ) -> None:
        held_out = validation or train
        windows = [window for row in train.features for window in row]
        numbers = np.repeat(train.targets, [len(row) for row in train.features])
        self._surveyed, buffers = self.survey(windows)

        def validate() -> float:
            outputs = self._outputs(held_out.features)
            if self._classifies:
                return accuracy(scale.indices(held_out.targets), outputs.argmax(1)) or 0.0
            return pearson(held_out.targets, outputs[:, 0]) or 0.0  # the stretch sets the rest

        with torch.random.fork_rng():
            torch.manual_seed(self.setup.seed)
            self._start(scale)
            self._network.load_state_dict(buffers, strict=False)
            if self._classifies:
                targets, loss = torch.from_numpy(scale.indices(numbers)), _class_loss
            else:
                standard = (numbers - numbers.mean()) / numbers.std()
                targets, loss = torch.from_numpy(standard).float(), _number_loss
            targets, options = targets.to(self._device), self.setup.options
            self._epoch = loop.train(
                self._network, windows, targets, loss, validate, options, progress
            )
        if not self._classifies:
            sample = held_out if len(held_out.targets) >= _ROWS_FOR_A_SPREAD else train
            self._stretch = Stretch.fit(self._outputs(sample.features)[:, 0], sample.targets)

    def predict(self, features: list[W]) -> Output:
        output = self._outputs([features])[0]
        return output if self._classifies else float(self._stretch(output[0]))

    def details(self) -> dict[str, Any]:
        size = sum(parameter.numel() for parameter in self._network.parameters())
        return {"epoch": self._epoch, "parameters": size}

    def save(self, folder: Path) -> None:
        state = {name: x.cpu().contiguous() for name, x in self._network.state_dict().items()}
        save_file(state, folder / "network.safetensors")
        facts = {"surveyed": self._surveyed, "stretch": vars(self._stretch), "epoch": self._epoch}
        (folder / "network.json").write_text(json.dumps(facts))

    def restore(self, folder: Path, scale: Scale) -> None:
        facts = json.loads((folder / "network.json").read_bytes())
        self._surveyed, self._epoch = facts["surveyed"], facts["epoch"]
        NeuralModel.prepare(self)
        self._start(scale)
        self._network.load_state_dict(load_file(folder / "network.safetensors"))
        self._stretch = Stretch(**facts["stretch"])

    @property
    def _device(self) -> str:
        return self.setup.device if self.setup.device.startswith("cuda") else "cpu"

    def _start(self, scale: Scale) -> None:
        few_steps = 0 < len(scale.points) <= MAX_CLASSES
        self._classifies = scale.categorical or (self.setup.options["classify"] and few_steps)
        outputs = len(scale.points) if self._classifies else 1
        self._network = self.build(outputs, **self._surveyed).to(self._device).eval()
        self._stretch = Stretch(1.0, 0.0)

    def _outputs(self, rows: Sequence[list[W]]) -> NDArray[np.float64]:
        """Each row's probabilities or raw number, averaged over its windows."""
        windows = [window for row in rows for window in row]
        found: dict[int, NDArray[np.float64]] = {}
        with torch.inference_mode():
            for indices in passes(windows, range(len(windows))):
                outputs = self._network([windows[index] for index in indices]).cpu().double()
                outputs = outputs.softmax(1) if self._classifies else outputs
                found.update(zip(indices, outputs.numpy(), strict=True))
        ordered = np.array([found[index] for index in range(len(windows))])
        ends = np.cumsum([len(row) for row in rows])
        return np.array([part.mean(0) for part in np.split(ordered, ends[:-1])])


def _class_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    return cross_entropy(outputs, targets, reduction="sum")


def _number_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    return mse_loss(outputs[:, 0], targets, reduction="sum")
