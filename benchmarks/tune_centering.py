"""Fit the weights of `centering.ranking` and `centering.outline` on GUM's training documents.

python -m benchmarks.tune_centering DATA_FOLDER
"""

import argparse
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from random import Random

import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.conllu import GoldSentence, paragraphs, read_gum
from benchmarks.gum_gold import GoldDocument, prepare
from seamline.centering import outline, ranking
from seamline.centering.terms import read_terms
from seamline.encoders.catalogue import MINILM
from seamline.encoders.loading import load_encoder
from seamline.encoders.sentences import encode_sentences


def fit_ranking(golds: Sequence[GoldDocument]) -> dict[str, float]:
    """A softmax over each sentence's content words, to pick a noun that heads its main mention."""
    rows, targets = zip(*(x for gold in golds for x in _choices(gold)), strict=True)
    features, wanted = np.concatenate(rows).astype(float), np.concatenate(targets)
    sizes = [len(row) for row in rows]
    starts = np.cumsum([0, *sizes[:-1]])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(features @ weights)
        every, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * wanted, starts)
        error = odds / np.repeat(every, sizes) - odds * wanted / np.repeat(right, sizes)
        return np.log(every / right).mean(), error @ features / len(sizes)

    fitted = minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x
    return dict(zip(ranking.WEIGHTS, fitted.round(1).tolist(), strict=True))


def _choices(gold: GoldDocument) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    terms, spread = read_terms(gold.document)
    for index, (encoded, mentions) in enumerate(zip(gold.encoded, gold.mentions, strict=True)):
        words = terms[index].words
        named = [mention for mention in mentions if mention.nouns]
        if not named:
            continue
        main = min(named, key=lambda mention: (not mention.backward, mention.rank))
        wanted = np.array([word.start in main.nouns for word in words])
        if wanted.any():
            states = ranking.pool_words(words, encoded, encoded.layers[-1])
            yield ranking.word_features(terms, spread, index, states, encoded.vector), wanted


def splice(documents: Sequence[list[GoldSentence]]) -> list[list[GoldSentence]]:
    """Texts made of whole paragraphs from different documents: each break changes the topic."""
    rng = Random(0)
    pool = [x for document in documents for x in paragraphs(document) if 2 < len(x) < 12]
    rng.shuffle(pool)
    return [list(chain(*pool[start : start + 8])) for start in range(0, len(pool) - 8, 8)]


def fit_outline(golds: Sequence[GoldDocument]) -> dict[str, float]:
    """Logistic regression for a paragraph break at each gap, in documents that have some."""
    golds = [gold for gold in golds if any(gold.opens_paragraph[1:])]
    features = [
        outline.gap_features(
            gold.document, read_terms(gold.document)[0], np.stack([x.vector for x in gold.encoded])
        )
        for gold in golds
    ]
    breaks = np.concatenate([gold.opens_paragraph[1:] for gold in golds])
    model = LogisticRegression(fit_intercept=False).fit(np.concatenate(features), breaks)
    return dict(zip(outline.WEIGHTS, model.coef_[0].astype(float).round(1).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    documents = list(read_gum(parser.parse_args().data, "train").values())
    encode = partial(encode_sentences, load_encoder(MINILM))
    golds = [prepare(sentences, encode) for sentences in documents]
    print("ranking.WEIGHTS =", fit_ranking(golds))
    print("outline.WEIGHTS =", fit_outline(golds + [prepare(x, encode) for x in splice(documents)]))


if __name__ == "__main__":
    main()
