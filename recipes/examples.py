"""Damaged passages, and the labels that follow from where each sentence came from."""

from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random

from recipes.prose import Line, Prose
from seamline.seams.reader import Join, Role
from seamline.text import damage

GENRE_SHARES = {
    "encyclopedia": 36, "textbook": 14, "news": 11, "blog": 12, "speech": 10, "fiction": 9,
    "children": 7, "how-to": 1, "children-encyclopedia": 20, "guide": 10,
}  # fmt: skip
# Beyond English there are few genres, and fiction is the one that the encoder knows least.
SHARES_BEYOND_ENGLISH = GENRE_SHARES | {"fiction": 26, "how-to": 2}
NEXT, SKIP, BACK, FAR, FOREIGN = map(int, Join)
FITS, MISPLACED, STRAY = map(int, Role)
UNKNOWN = -100
NEAR = 4
_LEANING = {
    "he",
    "she",
    "it",
    "they",
    "this",
    "that",
    "these",
    "and",
    "but",
    "i",
    "we",
    "you",
    "so",
}


@dataclass(frozen=True)
class Example:
    """A passage after damage. `roles` says which of its sentences are the intruders."""

    kind: str
    lines: list[Line]
    roles: list[int]

    @property
    def texts(self) -> list[str]:
        return [line.text for line in self.lines]

    @property
    def joins(self) -> list[int]:
        return [_join(before, after) for before, after in pairwise(self.lines)]


def _join(before: Line, after: Line) -> int:
    if before.document != after.document:
        return FOREIGN
    step = after.index - before.index
    if abs(step) > NEAR:
        return FAR
    return NEXT if step == 1 else SKIP if step > 1 else BACK


def distant(document: list[Line], lines: list[Line], position: int) -> list[Line]:
    """The document's sentences outside the passage, at least five from `position` in it."""
    anchor = lines[0].index + position
    inside = {line.index for line in lines}
    return [x for x in document if x.index not in inside and abs(x.index - anchor + 0.5) > NEAR + 1]


def _genre(prose: Prose, rng: Random) -> str:
    return prose.genre(GENRE_SHARES if prose.language == "en" else SHARES_BEYOND_ENGLISH, rng)


def _aside(prose: Prose, host: list[Line], rng: Random) -> Line:
    """A short remark from any genre. Short sentences are otherwise nearly always innocent."""
    longest = rng.choice([8, 8, 12, 20])
    while True:
        [line] = prose.foreign(_genre(prose, rng), host, 1, rng)
        words = line.text.lower().split()
        if 2 < len(words) <= longest and '"' not in line.text and words[0] not in _LEANING:
            return line


def draw(prose: Prose, kind: str, length: int, rng: Random) -> Example:
    """Draw a passage of about `length` sentences and damage it in the named way."""
    genre = _genre(prose, rng)
    opening = rng.random() < (0.4 if kind == "extract" else 0.05)  # summaries draw on the lead
    lines, document = prose.passage(genre, length, rng, opening=opening)
    position = rng.randint(0, length)
    if kind.endswith("_ending"):  # as `follows` is asked
        kind, position = kind.removesuffix("_ending"), length
    intruders: dict[Line, int] = {}
    if kind in ("foreign", "foreign_run"):
        strays = prose.foreign(genre, document, 1 if kind == "foreign" else rng.randint(2, 4), rng)
        lines = damage.insert(lines, strays, position)
        intruders = dict.fromkeys(strays, STRAY if len(strays) < length else UNKNOWN)
    elif kind in ("aside", "jumble"):
        strays = [_aside(prose, document, rng) for _ in range(1 if kind == "aside" else length + 1)]
        lines = damage.insert(lines, strays, position) if kind == "aside" else lines[:4] + strays
        intruders = dict.fromkeys(strays, STRAY)
    elif kind == "misplaced" and (candidates := distant(document, lines, position)):
        stray = rng.choice(candidates)
        lines, intruders = damage.insert(lines, [stray], position), {stray: MISPLACED}
    elif kind in ("moved", "misplaced"):
        if length < 2:
            raise LookupError("the document is too short to misplace a sentence")
        source, target = rng.sample(range(length), 2)
        role = MISPLACED if abs(source - target) > 1 else UNKNOWN
        intruders = {lines[source]: role}
        if role == UNKNOWN:  # either of two swapped neighbours may be the one that moved
            intruders[lines[target]] = role
        lines = damage.move(lines, source, target)
    elif kind == "shuffled":
        lines = damage.shuffle(lines, rng)
        intruders = dict.fromkeys(lines, UNKNOWN)
    elif kind == "extract":  # sentences picked from a long stretch, as a poor summary does
        stretch = document[lines[0].index :][: 3 * length]
        lines = sorted(rng.sample(stretch, length), key=lambda x: x.index + rng.gauss(0, length))
        intruders = dict.fromkeys(lines, UNKNOWN)
    elif kind == "dropped" and length > 2:
        start = rng.randrange(1, length - 1)
        lines = lines[:start] + lines[min(start + rng.randint(1, 2), length - 1) :]
    if length < 3:
        intruders = dict.fromkeys(lines, UNKNOWN if intruders else FITS)
    return Example(kind, lines, [intruders.get(line, FITS) for line in lines])


def with_typos(example: Example, rng: Random) -> Example:
    """Misspell some passages, so that poor spelling is not taken for poor coherence."""
    if rng.random() > 0.15:
        return example
    rate = rng.uniform(0.05, 0.25)
    lines = [replace(line, text=damage.misspell(line.text, rng, rate)) for line in example.lines]
    return replace(example, lines=lines)
