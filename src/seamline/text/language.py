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
_SAMPLES, _SAMPLE_LENGTH = 8, 400
# English words that are as common in other languages, and so prove nothing.
_SHARED_TEXT = "a i u s t d m re ve ll ca wo am an as at be by do for had he her in is me men my no"
_ENGLISH = FUNCTION_WORDS["en"] - {
    *_SHARED_TEXT.split(),
    "of",
    "on",
    "over",
    "so",
    "to",
    "was",
    "we",
}
# Above this share of function words, a neighbour such as Portuguese or Catalan is ruled out.
_CERTAIN_SHARE = 0.44
_ENGLISH_SHARE = 0.12
# The log-odds by which the identifier must prefer another language to English.
_MARGIN = 25.0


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
    words = _LETTERS.findall(sample.lower())
    if not words:
        return "en"
    hits = {code: sum(map(known.__contains__, words)) for code, known in FUNCTION_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    if best == "en":
        if sum(map(_ENGLISH.__contains__, words)) >= max(2, _ENGLISH_SHARE * len(words)):
            return "en"
    elif len(words) >= 40 and hits[best] >= _CERTAIN_SHARE * len(words):
        return best
    return _identify(sample, best)


def _sample(text: str) -> str:
    if len(text) > _SAMPLES * _SAMPLE_LENGTH:
        starts = (len(text) * index // _SAMPLES for index in range(_SAMPLES))
        text = " ".join(text[start : start + _SAMPLE_LENGTH] for start in starts)
    return unicodedata.normalize("NFKC", text)


def _identify(sample: str, likeliest: str) -> str:
    """Ask the identifier, and overrule it unless it clearly beats the function words' choice."""
    words = sample.split()
    # Names say little about the language around them, but German capitalises every noun.
    common = [word for word in words if not word.istitle()]
    if likeliest != "de" and len(common) >= len(words) / 4:
        words = common
    scores = dict(_identifier().rank(" ".join(words).lower()))
    winner = max(scores, key=scores.__getitem__)
    if winner in SUPPORTED and winner == likeliest:
        return winner
    for fallback in (likeliest, "en"):
        if scores[winner] - scores[fallback] < _MARGIN:
            return fallback
    return "en" if winner in {"pcm", "zxx"} else winner  # Pidgin, and "no language"


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
