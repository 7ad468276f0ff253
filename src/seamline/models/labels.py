"""One label, as raters type it."""

import math
import re
import unicodedata
from numbers import Real

import numpy as np

Label = str | float | bool

_MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "-", "–", "—", "?", "."}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?")

# Ladders whose order nobody disputes, lowest first; `/` separates words of one rank.
# Letters are absent on purpose: A is the top grade in school and the bottom level in languages.
_LADDERS = (
    "very low, low, medium/mid/middle/med/moderate/average, high, very high",
    "very poor/very bad, poor/bad, fair/average/ok/typical, good, very good/verygood, excellent",
    "very weak, weak, average/medium/adequate/moderate, strong, very strong",
    "fail, pass, merit, distinction",
    "beginner, intermediate, advanced",
    "below basic, basic, proficient, advanced",
    "a1, a2, b1, b2, c1, c2",
    "incoherent, coherent",
    "false/falso/falsch/faux, true/vero/verdadero/wahr/vrai",
    "no/n/nein/non, yes/y/sì/sí/si/ja/oui",
    "basso/bajo/niedrig/faible, medio/mittel/moyen, alto/hoch/élevé",
    "ungenügend, mangelhaft, ausreichend, befriedigend, gut, sehr gut",
    "insufficiente, sufficiente, discreto, buono, distinto, ottimo",
    "insuficiente/suspenso, suficiente/aprobado, bien, notable, sobresaliente",
    "insuffisant, passable, assez bien, bien, très bien",
)


def _fold(label: object) -> str:
    text = unicodedata.normalize("NFKC", str(label)).replace("−", "-")
    return " ".join(text.casefold().split())


def is_blank(label: object) -> bool:
    """Whether the cell holds no rating: empty, or a usual mark for a missing value."""
    return label is None or _fold(label) in _MISSING


def parse_number(label: object) -> float | None:
    """The label as a number, if it is one. `1,5` is one and a half, and `85%` is 85."""
    if isinstance(label, bool | np.bool_):
        return None
    if isinstance(label, Real):
        return float(str(label)) if math.isfinite(label) else None  # str: float32's 0.1 is 0.1
    text = _fold(label).removesuffix("%").strip()
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def identity(label: object) -> str | float:
    """What two spellings of one label share: `Good` and `good `, or `1` and `1.0`."""
    number = parse_number(label)
    return _fold(label) if number is None else number


def tidy(label: object) -> Label:
    """The label as it is given back: a JSON number if it looks like one."""
    if isinstance(label, bool | np.bool_):
        return bool(label)
    number = parse_number(label)
    if number is None:
        return " ".join(str(label).split())
    return int(number) if number.is_integer() else number


def known_order(names: list[Label]) -> list[Label] | None:
    """The names lowest first, if they are different rungs of one well-known ladder."""
    words = [re.sub(r"[_-]", " ", _fold(name)) for name in names]
    for ladder in _LADDERS:
        ranks = {
            word: rank for rank, rung in enumerate(ladder.split(", ")) for word in rung.split("/")
        }
        by_rank = {ranks[w]: name for w, name in zip(words, names, strict=True) if w in ranks}
        if len(by_rank) == len(names):
            return [by_rank[rank] for rank in sorted(by_rank)]
    return None
