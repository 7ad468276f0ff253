"""Clause boundaries, for sentences that run on."""

import re
from collections.abc import Iterator

from seamline.text import function_words as classes

# A stretch with no clause boundary at all is cut after this many words.
LONGEST = 100

_TOKEN = re.compile(r"\S+")
_PAUSE = re.compile(r"[,;:\u2014(]")
_LETTERS = re.compile(r"[^\W\d_]+")
# Edited prose has long sentences too, but it punctuates them.
_RUN_ON, _WORDS_PER_PAUSE = 50, 20
_SHORTEST, _IDEAL, _WINDOW = 6, 20, 40


def split_run_on(
    text: str, start: int, end: int, language: str, *, stopped: bool
) -> Iterator[tuple[int, int]]:
    """Yield the sentence's span, or its clauses' spans if it runs on."""
    length = text.count(" ", start, end) + 1
    tolerable = stopped and length < LONGEST
    if length <= _WINDOW or (
        tolerable
        and (
            length <= _RUN_ON or len(_PAUSE.findall(text, start, end)) * _WORDS_PER_PAUSE >= length
        )
    ):
        yield start, end
        return
    tokens = list(_TOKEN.finditer(text, start, end))
    cues = _cues([token[0] for token in tokens], language)
    first = 0
    while first < len(tokens):
        cut = _next_cut(cues, first, weakest=2 if tolerable else 1)
        yield tokens[first].start(), tokens[cut - 1].end()
        first = cut


def _next_cut(cues: list[int], first: int, weakest: int) -> int:
    if len(cues) - first <= _WINDOW:
        return len(cues)
    for reach in (_WINDOW, LONGEST):
        places = range(first + _SHORTEST, min(first + reach, len(cues) - _SHORTEST))
        best = max(places, key=lambda at: (cues[at], -abs(at - first - _IDEAL)))
        if cues[best] >= weakest:
            return best
    return len(cues) if len(cues) - first < LONGEST + _SHORTEST else first + LONGEST


def _cues(tokens: list[str], language: str) -> list[int]:
    """Rate each token, from 0 to 5, as the first of a clause."""
    function, subjects, connectives, determiners, prepositions = (
        words.get(language, classes.NO_WORDS)
        for words in (
            classes.FUNCTION_WORDS,
            classes.SUBJECTS,
            classes.CONNECTIVES,
            classes.DETERMINERS,
            classes.PREPOSITIONS,
        )
    )
    words = [match[0] if (match := _LETTERS.match(token)) else "" for token in tokens]
    lower = [word.lower() for word in words] + [""]
    cues = [0] * len(tokens)
    for at in range(1, len(tokens)):
        word, following, mark = lower[at], lower[at + 1], tokens[at - 1][-1]
        if mark.isalpha() and (lower[at - 1] in connectives or lower[at - 1] in determiners):
            continue
        free = lower[at - 1] not in prepositions
        capital = words[at].istitle() and word != "i" and not words[at - 1].istitle()
        if mark in ";.?!" or (capital and free and word in function):
            cues[at] = 5
        elif word in connectives and following in subjects:
            cues[at] = 4 if mark == "," else 3
        elif mark in ",:" and (word in subjects or word in connectives):
            cues[at] = 3
        elif (word in connectives and (following in determiners or following in connectives)) or (
            word in subjects and lower[at - 1] not in function
        ):
            cues[at] = 2
        elif mark in ",:" or word in connectives or (capital and language == "en" and free):
            cues[at] = 1
    return cues
