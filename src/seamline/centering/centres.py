"""Forward-looking, preferred and backward-looking centres."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from seamline.centering.ranking import pool_words, rank_words, word_features
from seamline.centering.settings import CenteringSettings
from seamline.centering.terms import Terms
from seamline.encoders.protocol import Floats
from seamline.encoders.sentences import EncodedSentence
from seamline.encoders.vectors import unit
from seamline.errors import SeamlineError
from seamline.text.document import Document, Sentence, Word
from seamline.text.function_words import NO_WORDS, PERSONAL, PRONOUNS, SUBJECTS

# How much a step down the previous sentence's ranking costs, as a cosine.
_RANK_COST = 0.1
# A pronoun is the preferred centre only if no more content words than this precede it.
_PRONOUN_REACH = 1


@dataclass(frozen=True, slots=True)
class Centre:
    """A word or word piece. `start` and `end` index the document's text."""

    text: str
    start: int
    end: int
    sentence: int


@dataclass(frozen=True, slots=True)
class Candidate:
    """A centre with what it is matched by. Pieces have no stem."""

    centre: Centre
    state: Floats
    stem: str | None = None


@dataclass(frozen=True, slots=True)
class Centres:
    """One sentence's centres. `link` is how strongly it realises `backward`, as a cosine."""

    forward: list[Candidate]
    backward: Candidate | None
    link: float
    focus: Centre | None
    salience: Floats  # of each content word


def find_centres(
    document: Document,
    encoded: Sequence[EncodedSentence],
    terms: Sequence[Terms],
    spread: Counter[str],
    settings: CenteringSettings,
) -> Iterator[Centres]:
    """Yield each sentence's centres. `I` is a centre itself; `she` inherits the previous one."""
    language = document.language or ""
    pronouns = PRONOUNS.get(language, NO_WORDS)
    speakers = SUBJECTS.get(language, NO_WORDS) - pronouns - {"there"}
    openers = pronouns | speakers
    previous: list[Candidate] = []
    for index, (sentence, pieces) in enumerate(zip(document.sentences, encoded, strict=True)):
        found = terms[index]
        states = pool_words(found.words, pieces, pieces.layers[-1])
        salience = rank_words(word_features(terms, spread, index, states, pieces.vector))
        if settings.unit == "piece":
            forward = _best_pieces(document.text, sentence, index, pieces, settings.size)
        else:
            scores = salience
            if settings.ranking == "attention":
                scores = pool_words(found.words, pieces, _attention(pieces)[:, None])[:, 0]
            forward = [
                Candidate(
                    _word(sentence, index, found.words[at]), states[at].copy(), found.stems[at]
                )
                for at in _best_words(found.stems, scores, settings.size)
            ]
        focus = forward[0].centre if forward else None
        backward, link = None, 1.0
        if settings.ranking == "discourse":
            if previous:
                backward, link = _best_realised(previous, found, states)
            subject = _opening_pronoun(sentence, found, openers)
            if subject is not None and found.tokens[subject] in speakers:
                word = sentence.words[subject]
                state = pool_words([word], pieces, pieces.layers[-1])[0]
                forward.insert(
                    0, Candidate(_word(sentence, index, word), state, found.tokens[subject])
                )
            elif subject is not None and link < 1:
                antecedents = [x for x in previous if x.stem not in speakers]
                if found.tokens[subject] in PERSONAL:
                    antecedents.sort(key=lambda x: not x.centre.text.istitle())
                if antecedents:
                    backward, link = antecedents[0], 1.0
                    forward.insert(0, backward)
        elif previous:
            nearness = unit(np.stack([x.state for x in previous])) @ pieces.vector
            backward = previous[int(nearness.argmax())]
        previous = forward[: settings.size]
        yield Centres(previous, backward, link, focus, salience)


def _word(sentence: Sentence, index: int, word: Word) -> Centre:
    return Centre(sentence.plain[word.plain_start : word.plain_end], word.start, word.end, index)


def _best_words(stems: list[str], scores: Floats, size: int) -> list[int]:
    """The places of the best words, each stem once. The earlier word wins a tie."""
    places: dict[str, int] = {}
    for at in np.argsort(-scores, kind="stable").tolist():
        places.setdefault(stems[at], at)
    return list(places.values())[:size]


def _attention(pieces: EncodedSentence) -> Floats:
    if pieces.salience is None:
        raise SeamlineError("ranking by attention needs an encoder loaded with salience=True")
    return pieces.salience


def _best_pieces(
    text: str, sentence: Sentence, index: int, pieces: EncodedSentence, size: int
) -> list[Candidate]:
    """The published filter bars the special tokens and the last piece, unless it is alone."""
    real = np.flatnonzero(~pieces.special)
    eligible = real[:-1] if len(real) > 1 else real
    best = eligible[np.argsort(-_attention(pieces)[eligible], kind="stable")[:size]]
    return [
        Candidate(
            _piece(text, sentence, index, *pieces.offsets[at].tolist()), pieces.layers[-1, at]
        )
        for at in best
    ]


def _piece(text: str, sentence: Sentence, index: int, start: int, end: int) -> Centre:
    """Find a piece of `sentence.plain` in the text, counting from the nearest word before it."""
    spelt = sentence.plain[start:end].strip()
    start = end - len(spelt)
    word = bisect_right(sentence.words, start, key=lambda word: word.plain_start) - 1
    origin, walked = sentence.start, start
    if word >= 0:
        origin, walked = sentence.words[word].start, start - sentence.words[word].plain_start
    first = min(origin + walked, sentence.end - 1)
    exact = text.find(spelt, first, min(sentence.end, first + len(spelt) + 8))
    first = max(first, exact)
    return Centre(spelt, first, min(first + len(spelt), sentence.end), index)


def _best_realised(
    previous: list[Candidate], terms: Terms, states: Floats
) -> tuple[Candidate, float]:
    """Centering theory's Cb: the highest previous centre that this sentence mentions again."""
    links = (unit(np.stack([x.state for x in previous])) @ unit(states).T).max(1, initial=0)
    repeated = [x.stem in terms.stems or x.stem in terms.tokens for x in previous]
    links = np.where(repeated, 1.0, np.minimum(links, 0.99))
    best = int((links - _RANK_COST * np.arange(len(links))).argmax())
    return previous[best], float(links[best])


def _opening_pronoun(sentence: Sentence, terms: Terms, pronouns: frozenset[str]) -> int | None:
    """The place of a pronoun that comes early enough to be the subject."""
    content = 0
    for at, (word, token) in enumerate(zip(sentence.words, terms.tokens, strict=True)):
        if token in pronouns:
            return at
        content += word.content
        if content > _PRONOUN_REACH:
            break
    return None
