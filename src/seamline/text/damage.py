"""Ways to break a text on purpose, for training, benchmarks and gaming probes."""

from collections.abc import Sequence
from random import Random
from string import ascii_lowercase
from typing import TypeVar

T = TypeVar("T")


def shuffle(items: Sequence[T], rng: Random) -> list[T]:
    """Return the items in another order, if there is one."""
    original = list(range(len(items)))
    order = original.copy()
    while len(items) > 1 and order == original:
        rng.shuffle(order)
    return [items[index] for index in order]


def insert(items: Sequence[T], strays: Sequence[T], position: int) -> list[T]:
    """Put the strays before `items[position]`."""
    return [*items[:position], *strays, *items[position:]]


def move(items: Sequence[T], source: int, target: int) -> list[T]:
    """Move one item so that its index becomes `target`."""
    return insert([*items[:source], *items[source + 1 :]], [items[source]], target)


def repeat(items: Sequence[T], index: int) -> list[T]:
    """Say one item twice in a row."""
    return insert(items, [items[index]], index)


def misspell(text: str, rng: Random, rate: float) -> str:
    """Drop, double, swap or replace one letter in about `rate` of the longer words."""

    def slip(word: str) -> str:
        if len(word) < 4 or not word.isalpha() or rng.random() >= rate:
            return word
        at = rng.randrange(1, len(word) - 1)
        first, second = word[at], word[at + 1]
        typed = [second, first * 2 + second, second + first, rng.choice(ascii_lowercase) + second]
        return word[:at] + rng.choice(typed) + word[at + 2 :]

    return " ".join(slip(word) for word in text.split(" "))
