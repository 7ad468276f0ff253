"""A text cut into the pieces that a report marks up.

Joined in order, the pieces are the text, character for character. All slicing happens here, in
code points, so a browser never has to interpret an offset.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

from seamline.records import Analysis, JudgedSentence, Seam
from seamline.text.document import BlockKind, Document

_FIRST_WORD = re.compile(r"\S*")


@dataclass(frozen=True, slots=True)
class Run:
    """Some characters. `focus` is the focus word that they spell, if they do."""

    text: str
    focus: str | None = None


@dataclass(frozen=True, slots=True)
class MarkedSentence:
    """`gap` precedes the sentence. Its first word, `opening`, anchors the seam's marks."""

    index: int
    gap: str
    opening: list[Run]
    rest: list[Run]
    seam: Seam | None


@dataclass(frozen=True, slots=True)
class MarkedBlock:
    """`tail` is the unjudged text after the sentences, and `gap` the white space after that."""

    kind: BlockKind
    sentences: list[MarkedSentence]
    tail: str
    gap: str


def marked_blocks(analysis: Analysis) -> list[MarkedBlock]:
    """The whole text, whether or not it was judged."""
    if analysis.document is None:
        return []
    text, sentences = analysis.document.text, analysis.sentences
    starts = [sentence.start for sentence in sentences]
    seams = {seam.sentence: seam for seam in analysis.seams}
    kinds = _block_starts(analysis.document, sentences, starts)
    blocks = []
    for start, end in pairwise([*kinds, len(text)]):
        position, marked = start, []
        for index in range(bisect_left(starts, start), bisect_left(starts, end)):
            sentence = sentences[index]
            opening, rest = _split(text, sentence)
            gap = text[position : sentence.start]
            marked.append(MarkedSentence(index, gap, opening, rest, seams.get(index)))
            position = sentence.end
        tail = text[position:end].rstrip()
        blocks.append(MarkedBlock(kinds[start], marked, tail, text[position + len(tail) : end]))
    return blocks


def _block_starts(
    document: Document, sentences: tuple[JudgedSentence, ...], starts: list[int]
) -> dict[int, BlockKind]:
    """Where blocks begin, with their bullets or hashes, but never inside a sentence."""
    kinds: dict[int, BlockKind] = {0: "paragraph"}
    previous_end = 0
    for block in document.blocks:
        start = max(document.text.rfind("\n", previous_end, block.start) + 1, previous_end)
        before = bisect_left(starts, start)
        if not before or sentences[before - 1].end <= start:
            kinds[start] = block.kind
        previous_end = block.end
    return dict(sorted(kinds.items()))


def _split(text: str, sentence: JudgedSentence) -> tuple[list[Run], list[Run]]:
    first_word = _FIRST_WORD.match(text, sentence.start, sentence.end)
    cut = first_word.end() if first_word else sentence.start
    return _runs(text, sentence.start, cut, sentence), _runs(text, cut, sentence.end, sentence)


def _runs(text: str, start: int, end: int, sentence: JudgedSentence) -> list[Run]:
    left, right = max(start, sentence.focus_start or 0), min(end, sentence.focus_end or 0)
    if left >= right:
        return [Run(text[start:end])]
    return [Run(text[start:left]), Run(text[left:right], sentence.focus), Run(text[right:end])]
