"""The paper's model: the transformer on the graph of focus segments."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from seamline.models.paper.sentences import Window
from seamline.models.paper.tree_transformer import TRANSFORMER, TreeTransformer


class Centering(TreeTransformer):
    """The published prior joins only consecutive sentences. `tree_paths` follows the tree."""

    defaults: ClassVar[Mapping[str, Any]] = TRANSFORMER | {"tree_paths": False}

    def wiring(self, window: Window) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        previous = np.arange(len(window)) - 1
        return window.edges, window.parents if self.setup.options["tree_paths"] else previous
