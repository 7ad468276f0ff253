"""A text's content words, with the grammatical cues that can be read off their neighbours."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import log1p

from seamline.text import function_words as classes
from seamline.text.document import Document, Sentence, Word

_INFLECTION = re.compile(r"(?<=..)(?:ies|[aeio]s|(?<!s)s|[aeioy]|en)$")
_NOT_NOUN = {
    "en": re.compile(r"..(?:ly|[^e]ed|ous|ful|ive|able|ible|ical|est|less)$"),
    "it": re.compile(r"..(?:mente|ando|endo|[aei]re|[aei]va|[aei]vano|ano|ono|ò|bile|issim.)$"),
    "de": re.compile(r"^[a-zäöü]"),
    "es": re.compile(r"..(?:mente|ando|iendo|[aei]r|aba|aban|ían|aron|ieron|ó|ble|an)$"),
    "fr": re.compile(r"..(?:amment|emment|ait|aient|èrent|er|ez|ons|é|és|ible|able)$"),
}
_S_FORM = re.compile(r"[^sui]s$")
_NOUN_FIRST = ("it", "es", "fr")
_NOTHING = re.compile("(?!)")
# Content words that are too common to name a topic.
_LIGHT = """thing things way ways time times people person kind sort part example examples reason
reasons conclusion opinion fact case day days year years today make makes made making get gets got
getting go goes going went gone take takes took taken give gives gave given come comes came say says
said think thinks thought know knows knew known want wants need needs see sees saw seen use uses
used using help helps keep keeps let put find found feel feels believe agree disagree become becomes
became good better best bad new great big important different able little long right sure
ago everyday point show shows look looks try tell told mean means likes happen happens set
cosa cose modo volta parte esempio fare fatto fa dire disse detto anni anno grande ciascun ciascuna
beispiel teil jahr jahre jahren mal art leute vieles
cosa cosas vez veces manera forma ejemplo hacer hace dijo decir año años gran
chose choses fois façon exemple partie faire dit dire an ans grand grande"""
LIGHT_WORDS = frozenset(_LIGHT.split())

CUES = (
    "order",  # log of the word's place among the sentence's content words
    "after_determiner",  # its run of content words follows one
    "after_preposition",  # with or without a determiner between
    "after_subject",  # as a verb does
    "after_auxiliary",
    "before_auxiliary",  # as a subject does
    "before_determiner",  # as a verb does
    "modifier",  # a content word follows it, or precedes it where nouns come first
    "before_verb_form",
    "verb_form",
    "capital",
    "light",
)


@dataclass(frozen=True, slots=True)
class Terms:
    """One sentence's content words. `cues` has a row for each, in the order of `CUES`."""

    words: list[Word]
    stems: list[str]
    cues: list[tuple[float, ...]]
    tokens: list[str]  # every word, in lower case


def read_terms(document: Document) -> tuple[list[Terms], Counter[str]]:
    """Return each sentence's terms, and the number of sentences that each stem occurs in."""
    terms = [_terms(sentence, document.language or "") for sentence in document.sentences]
    return terms, Counter(stem for found in terms for stem in dict.fromkeys(found.stems))


@lru_cache(maxsize=1 << 15)
def _stem(word: str) -> str:
    """Enough to join a noun's singular and plural in every supported language."""
    return _INFLECTION.sub("", word)


def _verb_forms(
    words: tuple[Word, ...], spelt: list[str], joined: list[bool], language: str
) -> list[bool]:
    """Whether each word has a form that few nouns have."""
    ending = _NOT_NOUN.get(language, _NOTHING)
    verbal = [
        word.content and bool(ending.search(text if language == "de" else text.lower()))
        for word, text in zip(words, spelt, strict=True)
    ]
    if language != "en":
        return verbal
    for at in range(1, len(words)):
        after_noun = joined[at] and words[at - 1].content and not verbal[at - 1]
        if not (after_noun and words[at].content and spelt[at].islower()):
            continue
        if _S_FORM.search(spelt[at]):  # a verb if it has an object: `Ada keeps bees`
            verbal[at] |= joined[at + 1] and (
                spelt[at + 1] in classes.DETERMINERS["en"]
                or (words[at + 1].content and not verbal[at + 1])
            )
        elif _S_FORM.search(spelt[at - 1]):  # plurals seldom modify: `the bees live`
            verbal[at] = True
    return verbal


def _terms(sentence: Sentence, language: str) -> Terms:
    determiners, prepositions, subjects, auxiliaries = (
        words.get(language, classes.NO_WORDS)
        for words in (
            classes.DETERMINERS,
            classes.PREPOSITIONS,
            classes.SUBJECTS,
            classes.AUXILIARIES,
        )
    )
    plain, words = sentence.plain, sentence.words
    spelt = [plain[word.plain_start : word.plain_end] for word in words]
    tokens = [text.lower() for text in spelt]
    # Whether only a space parts each word from the one before.
    joined = [False, *(y.plain_start - x.plain_end == 1 for x, y in pairwise(words)), False]
    head = -1 if language in _NOUN_FIRST else 1
    verbal = _verb_forms(words, spelt, joined, language)
    terms = Terms([], [], [], tokens)
    opener = governor = ""  # the two words before the current run of content words
    for at, word in enumerate(words):
        token = tokens[at]
        if at and "," in plain[words[at - 1].plain_end : word.plain_start]:
            opener = governor = ""
        if not word.content:
            opener, governor = token, opener
            continue
        adjacent = joined[at + 1]
        following = tokens[at + 1] if adjacent else ""
        previous = tokens[at - 1] if at else ""
        terms.cues.append(
            (
                log1p(len(terms.words)),
                opener in determiners,
                opener in prepositions or (opener in determiners and governor in prepositions),
                previous in subjects or (previous == "to" and language == "en"),
                previous in auxiliaries,
                following in auxiliaries,
                following in determiners,
                joined[at + (head > 0)] and words[at + head].content,
                adjacent and verbal[at + 1],
                verbal[at],
                at > 0 and spelt[at].istitle(),
                token in LIGHT_WORDS,
            )
        )
        terms.words.append(word)
        terms.stems.append(_stem(token))
    return terms
