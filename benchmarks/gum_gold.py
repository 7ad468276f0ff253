"""GUM's documents with their paragraphs hidden, beside what its annotation says of them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from benchmarks.conllu import GoldSentence
from seamline.encoders.sentences import EncodedSentence
from seamline.text.document import Document
from seamline.text.parse import parse_sentences

Encode = Callable[[Sequence[str]], list[EncodedSentence]]

_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*)")
_BRACKET = re.compile(r"\((?P<opens>\d+)-(?P<fields>[^()]*)(?P<single>\))?|(?P<closes>\d+)\)")
# GUM's transitions that keep the Cb, or have one after none. The rest count as shifts.
_KEPT = ("continue", "retain", "establishment")


@dataclass(frozen=True)
class Mention:
    """Offsets index the document's text. `nouns` are the starts of the nouns that head it."""

    entity: str
    start: int
    end: int
    rank: int
    backward: bool
    nouns: frozenset[int]


@dataclass(frozen=True)
class GoldDocument:
    """`mentions`, `opens_paragraph` and `transitions` have an entry for each sentence."""

    document: Document
    encoded: list[EncodedSentence]
    mentions: list[list[Mention]]
    nouns: frozenset[int]
    opens_paragraph: list[bool]
    transitions: list[str]

    def backward_spans(self) -> list[list[tuple[int, int]]]:
        """For each sentence, every mention in the document of its backward-looking centre."""
        spans = defaultdict(list)
        for mention in (mention for found in self.mentions for mention in found):
            spans[mention.entity].append((mention.start, mention.end))
        return [next((spans[x.entity] for x in found if x.backward), []) for found in self.mentions]


def prepare(sentences: list[GoldSentence], encode: Encode) -> GoldDocument:
    """Join a document's sentences into one paragraph, and encode them."""
    document = parse_sentences([sentence.text for sentence in sentences], language="en")
    placed = list(zip(sentences, (x.start for x in document.sentences), strict=True))
    nouns = frozenset(
        offset + token.start
        for sentence, offset in placed
        for token in sentence.tokens
        if token.tag in ("NOUN", "PROPN")
    )
    mentions = [list(_mentions(sentence, offset, nouns)) for sentence, offset in placed]
    return GoldDocument(
        document,
        encode([sentence.plain for sentence in document.sentences]),
        mentions,
        nouns,
        ["newpar" in sentence.notes for sentence in sentences],
        list(map(_transition, sentences, mentions)),
    )


def _transition(sentence: GoldSentence, mentions: list[Mention]) -> str:
    ranks = [mention.rank for mention in mentions if mention.backward]
    if not ranks or sentence.notes.get("transition") not in _KEPT:
        return "shift"
    return "continue" if 1 in ranks else "retain"


def _mentions(sentence: GoldSentence, offset: int, nouns: frozenset[int]) -> Iterator[Mention]:
    opened = defaultdict(list)
    for index, token in enumerate(sentence.tokens):
        annotation = _ENTITY.search(token.misc)
        for bracket in _BRACKET.finditer(annotation[1] if annotation else ""):
            entity = bracket["opens"] or bracket["closes"]
            if bracket["opens"]:
                opened[entity].append((index, bracket["fields"].split("-")))
            if (bracket["single"] or bracket["closes"]) and opened[entity]:
                first, (_, _, _, centre, heads, *_) = opened[entity].pop()
                tokens = sentence.tokens[first : index + 1]
                places = {int(place) for place in heads.split(",")}
                starts = {offset + x.start for at, x in enumerate(tokens, 1) if at in places}
                yield Mention(
                    entity,
                    offset + tokens[0].start,
                    offset + token.end,
                    int(centre.strip("cf*")),
                    "*" in centre,
                    nouns & starts,
                )
