"""Telling prose from code, figures and fragments, without a tagger."""

import re

from seamline.text.function_words import AUXILIARIES, FUNCTION_WORDS, NO_WORDS, SUBJECTS
from seamline.text.sentences import ends_sentence

_LETTERS = re.compile(r"[^\W\d_]+")
_PLAIN_WORD = re.compile(r"\W{0,3}[^\W\d_]+(?:[-'\u2019,.][^\W\d_]+)*\W{0,4}|@[A-Z]+\d+\S*")
_STATEMENT = re.compile(
    r"""(?:def|class|function|func|fn)\ \w+\ ?[(:{<]
      | (?:import\ [\w.]+(?:\ as\ \w+)?;?|from\ [\w.]+\ import\ .*)$
      | (?:return(?:\ \S+|\ .*[-+*/(\[].*[^.])?)$
      | (?:(?:var|let|const|int|float)\ )?[\w.\[\]]+\ ?[-+*/:]?=\ ?\S(?!.*\w{2}\.$)
      | (?:if|elif|for|while|with)\b.*[=(<>\[].*[:{]$ | (?:else|try|finally|except\ ?\w*):$
      | [\w.]+\(.*\)[;,]?$ | .*(?:[{}]|\);|\w\(\)|=.*;)$ | [\]})]+[;,]?$ | "[\w -]+":\ ?[\["{\d]
      | \#include | \#! | //\ | \$\ [a-z] | </?\w+[^>]*>$
      | (?:SELECT|INSERT\ INTO|CREATE\ TABLE|FROM|WHERE|GROUP\ BY|ORDER\ BY)\ [a-z*]""",
    re.VERBOSE,
)
# Words that no sentence or title ends with, in any supported language.
_DANGLING = re.compile(
    r"(?:,|(?<![^ ])(?:the|an?|and|or|but|of|because|my|our|their|your|il|della|und|oder|der|el"
    r"|los|las|y|et|les|du|de))$"
)
_LONGEST_STATEMENT = 200


def is_code(lines: list[str]) -> bool:
    """Whether most of the lines are statements of a programming language."""
    statements = sum(len(x) <= _LONGEST_STATEMENT and bool(_STATEMENT.match(x)) for x in lines)
    return statements * 2 >= len(lines) and sum(map(ends_sentence, lines)) <= len(lines) / 2


def is_wordy(text: str) -> bool:
    """Whether the text is made of words more than of figures and symbols."""
    tokens = [token for token in text[:2000].split() if len(token) > 1 or token.isalnum()]
    words = len([x for x in tokens if len(x) < 60 and (x.isalpha() or _PLAIN_WORD.fullmatch(x))])
    if words and words >= len(tokens) * (0.25 if ends_sentence(text) else 0.5):
        return True
    # Scripts without spaces, or whose vowels are marks, have no such tokens.
    sample = text[:2000]
    return sum(letter > "\u0590" and letter.isalpha() for letter in sample) * 3 > len(sample)


def dangles(text: str) -> bool:
    """Whether the text stops where a sentence cannot."""
    return bool(_DANGLING.search(text[-12:]))


def is_title_case(text: str) -> bool:
    """Whether every longer word starts with a capital, as in a title or a name."""
    words = _LETTERS.findall(text)
    return bool(words) and not text.islower() and not any(len(x) > 3 and x.islower() for x in words)


def reads_as_heading(text: str) -> bool:
    """Whether a line that is all in bold is a heading, rather than a stressed sentence."""
    return 0 < len(text.strip()) <= 120 and not text.rstrip().endswith((".", "!", '"', "\u201d"))


def reads_as_sentence(text: str, language: str) -> bool:
    """Whether a list item or a short line says something, rather than naming it."""
    words = _LETTERS.findall(text[:1000].lower())
    if ends_sentence(text):
        return len(words) > 1 or not text.isascii()
    if len(words) > 14:
        return True
    if len(words) < 3 or is_title_case(text):
        return False
    verbal = AUXILIARIES.get(language, NO_WORDS), SUBJECTS.get(language, NO_WORDS)
    if any(not known.isdisjoint(words) for known in verbal):
        return True
    return len(words) >= 6 and not FUNCTION_WORDS.get(language, NO_WORDS).isdisjoint(words)
