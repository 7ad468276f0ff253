"""A text's content words, with the grammatical cues that can be read off their neighbours."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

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
_NOTHING = re.compile("(?!)")
# Content words that are too common to name a topic.
_LIGHT = """thing things way ways time times people person kind sort part example examples reason
reasons conclusion opinion fact case day days year years today make makes made making get gets got
getting go goes going went gone take takes took taken give gives gave given come comes came say says
said think thinks thought know knows knew known want wants need needs see sees saw seen use uses
used using help helps keep keeps let put find found feel feels believe agree disagree become becomes
became good better best bad new great big important different able little long right sure
cosa cose modo volta parte esempio fare fatto fa dire disse detto anni anno grande
beispiel teil jahr jahre jahren mal art leute
cosa cosas vez veces manera forma ejemplo hacer hace dijo decir año años gran
chose choses fois façon exemple partie faire dit dire an ans grand grande"""
_LIGHT_WORDS = frozenset(_LIGHT.split())

CUES = (
    "order",  # log of the word's place among the sentence's content words
    "after_determiner",  # its run of content words follows one
    "after_preposition",  # with or without a determiner between
    "after_subject",  # as a verb does
    "after_auxiliary",
    "before_auxiliary",  # as a subject does
    "before_determiner",  # as a verb does
    "before_content",  # as a modifier does
    "before_verb_form",
    "verb_form",  # an ending that few nouns have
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
    ending = _NOT_NOUN.get(language, _NOTHING)
    verbal = [
        word.content and bool(ending.search(text if language == "de" else token))
        for word, text, token in zip(words, spelt, tokens, strict=True)
    ]
    terms = Terms([], [], [], tokens)
    opener = governor = ""  # the two words before the current run of content words
    for at, word in enumerate(words):
        token = tokens[at]
        if at and "," in plain[words[at - 1].plain_end : word.plain_start]:
            opener = governor = ""
        if not word.content:
            opener, governor = token, opener
            continue
        adjacent = at + 1 < len(words) and words[at + 1].plain_start - word.plain_end == 1
        following = tokens[at + 1] if adjacent else ""
        previous = tokens[at - 1] if at else ""
        terms.cues.append(
            (
                len(terms.words),
                opener in determiners,
                opener in prepositions or (opener in determiners and governor in prepositions),
                previous in subjects or (previous == "to" and language == "en"),
                previous in auxiliaries,
                following in auxiliaries,
                following in determiners,
                adjacent and words[at + 1].content,
                adjacent and verbal[at + 1],
                verbal[at],
                at > 0 and spelt[at].istitle(),
                token in _LIGHT_WORDS,
            )
        )
        terms.words.append(word)
        terms.stems.append(_stem(token))
    return terms
