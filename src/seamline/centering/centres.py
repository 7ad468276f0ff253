"""Forward-looking, preferred and backward-looking centres."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from seamline.centering.ranking import pool_words, rank_words, word_features
from seamline.centering.settings import CenteringSettings
from seamline.centering.terms import Terms
from seamline.centering.vectors import unit
from seamline.encoders.protocol import Floats
from seamline.encoders.sentences import EncodedSentence
from seamline.errors import SeamlineError
from seamline.text.document import Document, Sentence
from seamline.text.function_words import NO_WORDS, PRONOUNS

# How much a step down the previous sentence's ranking costs, as a cosine.
_RANK_COST = 0.1
# A pronoun stands for the previous centre only if no more content words than this precede it.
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
    """Yield each sentence's centres, holding no more than two sentences' states at a time."""
    pronouns = PRONOUNS.get(document.language or "", NO_WORDS)
    previous: list[Candidate] = []
    for index, (sentence, pieces) in enumerate(zip(document.sentences, encoded, strict=True)):
        words, stems = terms[index].words, terms[index].stems
        states = pool_words(words, pieces, pieces.layers[-1])
        salience = rank_words(word_features(terms, spread, index, states, pieces.vector))
        if settings.unit == "piece":
            forward = _best_pieces(document.text, sentence, index, pieces, settings.size)
        else:
            scores = salience
            if settings.ranking == "attention":
                scores = pool_words(words, pieces, _attention(pieces)[:, None])[:, 0]
            order = np.argsort(-scores, kind="stable").tolist()
            best = {stems[at]: at for at in reversed(order)}  # each stem's best place
            forward = []
            for at in [at for at in order if best[stems[at]] == at][: settings.size]:
                word = words[at]
                text = sentence.plain[word.plain_start : word.plain_end]
                centre = Centre(text, word.start, word.end, index)
                forward.append(Candidate(centre, states[at].copy(), stems[at]))
        focus = forward[0].centre if forward else None
        backward, link = None, 1.0
        if previous and settings.ranking == "attention":
            nearness = unit(np.stack([x.state for x in previous])) @ pieces.vector
            backward = previous[int(nearness.argmax())]
        elif previous:
            backward, link = _best_realised(previous, stems, states)
            if link < 1 and _opens_with_pronoun(sentence, terms[index], pronouns):
                backward, link = previous[0], 1.0
                forward = [backward, *forward][: settings.size]
        yield Centres(forward, backward, link, focus, salience)
        previous = forward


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
    """Find a piece of `sentence.plain` in the text, from the start of the word it is in or after."""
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
    previous: list[Candidate], stems: list[str], states: Floats
) -> tuple[Candidate, float]:
    """Centering theory's Cb: the highest previous centre that this sentence mentions again."""
    if not stems:
        return previous[0], 0.0
    links = (unit(np.stack([x.state for x in previous])) @ unit(states).T).max(1)
    links = np.where([x.stem in stems for x in previous], 1.0, np.minimum(links, 0.99))
    best = int((links - _RANK_COST * np.arange(len(links))).argmax())
    return previous[best], float(links[best])


def _opens_with_pronoun(sentence: Sentence, terms: Terms, pronouns: frozenset[str]) -> bool:
    content = 0
    for word, token in zip(sentence.words, terms.tokens, strict=True):
        if token in pronouns:
            return True
        content += word.content
        if content > _PRONOUN_REACH:
            break
    return False
