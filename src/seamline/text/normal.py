"""The one spelling of a sentence that encoders see, however it was typed or wrapped."""

import re
import unicodedata

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u2032`", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
    | {"\u2014": " - ", "\u2013": "-"}
)
_STRAY_SPACE = re.compile(r" (?=[,.;:!?%)\]](?!\w)|(?:n't|'(?:s|re|ve|ll|d|m))\b)|(?<=[(\[$]) ")


def normalise(text: str) -> str:
    """Compose accents, straighten quotes, collapse whitespace and close up punctuation."""
    plain = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).replace("''", '"')
    return _STRAY_SPACE.sub("", " ".join(plain.split()))
