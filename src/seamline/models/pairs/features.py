"""The 23 features of Galletti, Gravino and Prevedello (2023). NaN stands for a missing value."""

import json
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file
from sklearn.feature_extraction.text import TfidfVectorizer

from seamline.encoders.cache import Cache
from seamline.encoders.protocol import Encoder, Floats
from seamline.models.pairs.annotation import annotate
from seamline.models.pairs.pair import Pair
from seamline.models.pairs.projection import Points, Projection
from seamline.models.pairs.similarity import cosines, sentence_vectors

NAMES = (
    "tfidf_raw_wjac", "tfidf_raw_cos", "tfidf_red_euc", "tfidf_red_cos",
    "upper_case_word_count_t_over_tp", "word_density_t_over_tp", "punctuation_count_t_over_tp",
    "char_count_t_over_tp", "word_count_t_over_tp",
    "tense_tar_per", "tense_iou", "ent_tar_per", "ent_iou",
    "sbert_umap1_pro", "sbert_umap2_pro", "sbert_umap1_tar", "sbert_umap2_tar",
    "sbert_red_euc", "sbert_red_cos",
    "emb_cos_mean", "emb_cos_max", "emb_cos_last", "emb_cos_min",
)  # fmt: skip
REDUCED = 30


@dataclass(frozen=True, slots=True)
class Measured:
    """What one row gives by itself. Each tuple is the context's, then the text's."""

    pair: Pair
    lemmas: tuple[tuple[str, ...], tuple[str, ...]]
    vectors: Floats
    own: dict[str, float]  # the features that need no fitting


def measure(pair: Pair, encoder: Encoder, language: str, cache: Cache) -> Measured:
    before, after = (annotate(x, language, cache) for x in (pair.joined, pair.text))
    own = {}
    context_counts = _counts(pair.joined)
    for name, count in _counts(pair.text).items():
        own[f"{name}_t_over_tp"] = _ratio(count, count + context_counts[name])
    sets = {"tense": (before.tenses, after.tenses), "ent": (before.entities, after.entities)}
    for name, (old, new) in sets.items():
        own[f"{name}_tar_per"] = _ratio(len(old & new), len(new))
        own[f"{name}_iou"] = _ratio(len(old & new), len(old | new))

    vectors = sentence_vectors(encoder, [*pair.context, pair.text], cache)
    target = vectors[-1] * bool(pair.text)
    context = vectors[:-1] if pair.context else np.zeros_like(vectors)
    apart = 1 - cosines(context, target)
    summaries = {"mean": apart.mean(), "max": apart.max(), "last": apart[-1], "min": apart.min()}
    own |= {f"emb_cos_{name}": float(distance) for name, distance in summaries.items()}
    return Measured(pair, (before.lemmas, after.lemmas), np.stack([context.mean(0), target]), own)


@dataclass(frozen=True)
class FeatureSpace:
    """What the training rows contribute: TF-IDF's weights and the UMAP layouts."""

    tfidf: TfidfVectorizer
    words: Projection
    meanings: Projection

    @classmethod
    def fit(cls, rows: Sequence[Measured], seed: int) -> "FeatureSpace":
        texts = [lemmas for row in rows for lemmas in row.lemmas]
        # scikit-learn refuses an empty vocabulary, and no lemma is the empty string.
        tfidf = _vectorizer(sorted({lemma for text in texts for lemma in text}) or [""])
        words = Projection.fit(tfidf.fit_transform(texts), [REDUCED], seed)
        vectors = np.vstack([row.vectors for row in rows]).astype(np.float16)
        return cls(tfidf, words, Projection.fit(vectors, [2, REDUCED], seed))

    def transform(self, rows: Sequence[Measured]) -> NDArray[np.float32]:
        """A column for each of `NAMES`. Contexts and texts alternate in the arrays here."""
        weights = self.tfidf.transform(lemmas for row in rows for lemmas in row.lemmas)
        words = self.words.place(weights)
        placed = self.meanings.place(np.vstack([row.vectors for row in rows]))
        columns = {name: np.array([row.own[name] for row in rows]) for name in rows[0].own}
        columns |= _raw_distances(weights[::2], weights[1::2])
        for name, points in ("tfidf", words), ("sbert", placed[:, 2:]):
            columns[f"{name}_red_euc"] = np.linalg.norm(points[::2] - points[1::2], axis=1)
            columns[f"{name}_red_cos"] = 1 - cosines(points[::2], points[1::2])
        for axis in 0, 1:
            columns[f"sbert_umap{axis + 1}_pro"] = placed[::2, axis]
            columns[f"sbert_umap{axis + 1}_tar"] = placed[1::2, axis]
        return np.column_stack([columns[name] for name in NAMES]).astype(np.float32)

    def save(self, folder: Path) -> None:
        arrays = self.words.arrays("words") | self.meanings.arrays("meanings")
        save_file(arrays | {"idf": self.tfidf.idf_}, folder / "features.safetensors")
        (folder / "vocabulary.json").write_text(json.dumps(self.tfidf.vocabulary))

    @classmethod
    def restore(cls, folder: Path) -> "FeatureSpace":
        arrays = load_file(folder / "features.safetensors")
        tfidf = _vectorizer(json.loads((folder / "vocabulary.json").read_bytes()))
        tfidf.idf_ = arrays["idf"]
        words, meanings = (Projection.restore(arrays, name) for name in ("words", "meanings"))
        return cls(tfidf, words, meanings)


def _vectorizer(vocabulary: Iterable[str]) -> TfidfVectorizer:
    return TfidfVectorizer(analyzer=list, vocabulary=vocabulary, dtype=np.float32)


def _raw_distances(context: Points, text: Points) -> dict[str, NDArray[Any]]:
    """TF-IDF rows have length 1, or 0 where no lemma is known."""

    def total(matrix: Points) -> NDArray[Any]:
        return np.asarray(matrix.sum(axis=1)).ravel()

    both = (total(context) > 0) & (total(text) > 0)
    with np.errstate(invalid="ignore"):
        jaccard = 1 - total(context.minimum(text)) / total(context.maximum(text))
    cosine = np.where(both, 1 - total(context.multiply(text)), np.nan)
    return {"tfidf_raw_wjac": jaccard, "tfidf_raw_cos": cosine}


def _counts(text: str) -> dict[str, float]:
    words = text.split()
    return {
        "upper_case_word_count": sum(map(str.isupper, words)),
        "word_density": _ratio(len(text), len(words)),
        "punctuation_count": sum(unicodedata.category(char)[0] == "P" for char in text),
        "char_count": len(text),
        "word_count": len(words),
    }


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else np.nan
