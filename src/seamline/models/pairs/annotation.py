"""Lemmas, tenses and named entities, from spaCy."""

import json
import textwrap
import threading
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from seamline.encoders.cache import Arrays, Cache
from seamline.errors import SeamlineError

PIPELINES = {
    "en": "en_core_web_sm",
    "it": "it_core_news_md",
    "de": "de_core_news_md",
    "es": "es_core_news_md",
    "fr": "fr_core_news_md",
}
SHORTEST_LEMMA = 3
_PASSAGE = 5_000  # characters; spaCy's memory grows with the length of one document
_one_at_a_time = threading.Lock()  # a pipeline adds to its vocabulary as it reads


@dataclass(frozen=True, slots=True)
class Annotation:
    """`lemmas` is the preprocessed text: no stray characters or short words, stop words kept."""

    lemmas: tuple[str, ...]
    tenses: frozenset[str]
    entities: frozenset[str]


@cache
def load_pipeline(language: str) -> Any:
    """The language's spaCy pipeline, or an error with its install command."""
    import spacy

    if language not in PIPELINES:
        raise SeamlineError(
            f"The galletti model reads {', '.join(PIPELINES)}, not {language!r}: "
            "use the default model."
        )
    name = PIPELINES[language]
    if not spacy.util.is_package(name):
        raise SeamlineError(
            f"The galletti model needs spaCy's {name}: run python -m spacy download {name}"
        )
    return spacy.load(name, exclude=["parser"])


def annotate(text: str, language: str, cache: Cache) -> Annotation:
    pipeline = load_pipeline(language)

    def compute() -> Arrays:
        words, tenses, entities = [], [], []
        with _one_at_a_time:
            for doc in map(pipeline, textwrap.wrap(text, _PASSAGE)):
                # A lemma may be several words: Italian "della" gives "di il".
                words += [word for token in doc for word in token.lemma_.lower().split()]
                tenses += [tense for token in doc for tense in token.morph.get("Tense", [])]
                entities += [entity.text.lower() for entity in doc.ents]
        cleaned = ("".join(filter(str.isalnum, word)) for word in words)
        lemmas = [lemma for lemma in cleaned if len(lemma) >= SHORTEST_LEMMA]
        return {"json": np.frombuffer(json.dumps([lemmas, tenses, entities]).encode(), np.uint8)}

    key = ("annotation", PIPELINES[language], pipeline.meta["version"], text)
    lemmas, tenses, entities = json.loads(cache.fetch(key, compute)["json"].tobytes())
    return Annotation(tuple(lemmas), frozenset(tenses), frozenset(entities))
