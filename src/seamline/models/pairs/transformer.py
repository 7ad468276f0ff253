"""The published features, for use with any scikit-learn estimator."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from seamline.encoders.cache import Cache
from seamline.encoders.workers import ordered_map
from seamline.errors import SeamlineError, require_extra
from seamline.models.pairs.features import NAMES, FeatureSpace, Measured
from seamline.models.pairs.galletti import PAPER_SEED, Galletti
from seamline.models.protocol import Row
from seamline.models.reading import each_row, main_language, obstacle, row_of
from seamline.models.registry import set_up
from seamline.text.language import language_code

if TYPE_CHECKING:
    from pandas import DataFrame


class GallettiFeatures(TransformerMixin, BaseEstimator):
    """Turns (context, text) rows into a data frame of Galletti et al.'s 23 features.

    `fit` learns the TF-IDF weights and UMAP layouts. An undefined value, such as the share of
    shared entities in a text that has none, is NaN.
    """

    def __init__(
        self,
        *,
        language: str | None = None,
        encoder: str | None = None,
        seed: int = PAPER_SEED,
        device: str = "cpu",
    ) -> None:
        self.language = language
        self.encoder = encoder
        self.seed = seed
        self.device = device

    def fit(self, X: Iterable[Any], y: object = None) -> "GallettiFeatures":
        self._fit(_pairs(X))
        return self

    def fit_transform(self, X: Iterable[Any], y: object = None) -> "DataFrame":
        return self._table(self._fit(_pairs(X)), X)

    def transform(self, X: Iterable[Any]) -> "DataFrame":
        check_is_fitted(self)
        return self._table(self._measure(_pairs(X)), X)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        return np.array(NAMES, object)

    def _fit(self, rows: list[Row]) -> list[Measured]:
        require_extra("galletti", "GallettiFeatures", "pandas", "spacy", "umap")
        self.language_ = language_code(self.language) if self.language else main_language(rows)
        self.setup_ = set_up(
            Galletti,
            encoder=self.encoder,
            preset=None,
            params=None,
            language=self.language_,
            device=self.device,
        )
        measured = self._measure(rows)
        self.space_ = FeatureSpace.fit(measured, self.seed)
        return measured

    def _measure(self, rows: list[Row]) -> list[Measured]:
        reader = Galletti(self.setup_)
        reader.prepare()
        return list(ordered_map(lambda row: reader.read(row, Cache()), rows))

    def _table(self, measured: list[Measured], given: object) -> "DataFrame":
        from pandas import DataFrame

        index = given.index if isinstance(given, DataFrame) else None
        return DataFrame(self.space_.transform(measured), index, list(NAMES))


def _pairs(given: Iterable[Any]) -> list[Row]:
    rows = [row_of(item) for item in each_row(given)]
    if not rows or any(row.context is None for row in rows):
        raise SeamlineError("GallettiFeatures takes one or more (context, text) pairs.")
    for number, row in enumerate(rows):
        status, reason = obstacle(row) or (None, None)
        if status == "too_long":
            raise SeamlineError(f"Row {number} is too long. {reason}")
    return rows
