"""Which language a text is in.

Function words settle nearly every text at once. The statistical identifier takes most of a second
to load, so it sees only the rest.
"""

import re
import unicodedata
from functools import cache
from typing import Any

from seamline.errors import SeamlineError
from seamline.text.function_words import FUNCTION_WORDS

NAMES = {"en": "English", "it": "Italian", "de": "German", "es": "Spanish", "fr": "French"}
SUPPORTED = tuple(NAMES)

_ALIASES = {name.lower(): code for code, name in NAMES.items()} | {
    **{"eng": "en", "ita": "it", "deu": "de", "ger": "de", "spa": "es", "fra": "fr", "fre": "fr"},
    **{"italiano": "it", "deutsch": "de", "español": "es", "français": "fr"},
}
_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})*")
_LETTERS = re.compile(r"[^\W\d_]+")
_NOT_LANGUAGE = re.compile(r"\S*[@_/\d]\S*")
_PARTICLES = re.compile(r"(?<=[a-z]) (?:de la|van der|de|del|della|di|da|du|von|van) (?=[A-Z])")
_SAMPLES, _SAMPLE_LENGTH = 8, 400
# English words that are as common in other languages, and so prove nothing.
_SHARED = """a i u s t d m re ve ll ca wo am an as at be by do for had he her in is me my no of on
over so to was we"""
_ENGLISH = FUNCTION_WORDS["en"].difference(_SHARED.split())
# This share of function words, with a telltale among them, rules out a neighbour such as Catalan.
_CERTAIN_SHARE = 0.42
_TELLTALES = {"it": "di", "de": "und", "es": "y", "fr": "et"}
_ENGLISH_SHARE = 0.08
# In log-odds: an unsupported language's needed lead, English's head start, one function word.
_MARGIN, _HEAD_START, _HIT = 25.0, 15.0, 5.0


def language_code(name: str) -> str:
    """Turn `en-GB`, `EN` or `English` into `en`."""
    key = name.strip().lower()
    if tag := _TAG.fullmatch(key):
        return _ALIASES.get(tag[1], tag[1])
    if key in _ALIASES:
        return _ALIASES[key]
    raise SeamlineError(f"{name!r} is not a language code: use one such as {', '.join(SUPPORTED)}")


def detect_language(text: str) -> str:
    """Return an ISO 639 code. A text that gives little evidence counts as English."""
    sample = " ".join(x for x in _sample(text).split() if not _NOT_LANGUAGE.match(x))
    sample = _PARTICLES.sub(" ", sample)
    words = _LETTERS.findall(sample.lower())
    if not words:
        return "en"
    hits = {code: sum(map(known.__contains__, words)) for code, known in FUNCTION_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    if best == "en":
        if sum(map(_ENGLISH.__contains__, words)) >= max(2, _ENGLISH_SHARE * len(words)):
            return "en"
    elif (
        len(words) >= 40 and hits[best] >= _CERTAIN_SHARE * len(words) and _TELLTALES[best] in words
    ):
        return best
    return _identify(sample if best == "de" else _without_names(sample), hits)


def _sample(text: str) -> str:
    if len(text) > _SAMPLES * _SAMPLE_LENGTH:
        starts = (len(text) * index // _SAMPLES for index in range(_SAMPLES))
        text = " ".join(text[start : start + _SAMPLE_LENGTH] for start in starts)
    return unicodedata.normalize("NFKC", text)


def _without_names(sample: str) -> str:
    """Names say little about the language around them. German would lose its nouns, though."""
    words = sample.split()
    common = [word for word in words if not word.istitle()]
    return " ".join(common) if len(common) >= len(words) / 5 else sample


def _identify(sample: str, hits: dict[str, int]) -> str:
    """Weigh the identifier's log-odds with the function words, and favour what is supported."""
    scores = dict(_identifier().rank(sample.lower()))
    favour = {code: scores[code] + _HIT * hits[code] for code in SUPPORTED}
    favour["en"] += _HEAD_START
    supported = max(favour, key=favour.__getitem__)
    winner = max(scores, key=scores.__getitem__)
    # `pcm` is Nigerian Pidgin, which misspelt English resembles, and `zxx` is "no language".
    if winner in (*SUPPORTED, "pcm", "zxx") or scores[winner] - scores[supported] < _MARGIN:
        return supported
    return winner


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
