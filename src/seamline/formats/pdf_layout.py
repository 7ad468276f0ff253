"""Printed lines into paragraphs: a PDF knows where its lines are, and nothing more."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from seamline.text.document import BlockKind
from seamline.text.prose import reads_as_heading
from seamline.text.sentences import ends_sentence

HYPHEN = "\ufffe"  # PDFium's mark for a hyphen that ends a line
_PAGE_NUMBER = re.compile(r"\W*([^\W\d]+\.? )?(\d+|[ivx]{1,5})( ?(/|[^\W\d]+) ?\d+)?\W*", re.I)
_BULLET = re.compile(r"[\u2022\u25aa\u25cf\u25e6\uf0a7\uf0b7]\s*")
_SPLIT_WORD = re.compile(rf"\b(\w+){HYPHEN} (\w+)")
_HYPHENATED = 0.04  # more justified lines than this end in a hyphen only where words are split
_MARGIN = 0.09  # of the page's height


@dataclass(frozen=True, slots=True)
class PrintedLine:
    """Lengths are in points. `edge` is the distance to the top or foot, as a share of the page."""

    text: str
    left: float
    right: float
    depth: float
    size: float
    edge: float
    bold: bool


def find_blocks(pages: list[list[PrintedLine]]) -> list[tuple[BlockKind, str]]:
    """Paragraphs run on across pages. Footnotes come after the body."""
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page):
        sizes[line.size] += len(line.text)
    size = sizes.most_common(1)[0][0]
    steps = (b.depth - a.depth for page in pages for a, b in pairwise(page) if b.size == size)
    leading = _usual_leading([round(step) for step in steps if step > size / 2], size)
    groups: list[list[PrintedLine]] = []
    footnotes: list[tuple[BlockKind, str]] = []
    room = 0.0
    for page in _without_furniture(pages, leading):
        notes = _footnotes(page, size)
        footnotes += [("matter", line.text.replace(HYPHEN, "-")) for line in notes]
        body = page[: len(page) - len(notes)]
        for index, line in enumerate(body):
            if not groups or _parts(groups[-1][-1], line, room, leading, same_page=index > 0):
                groups.append([])
            groups[-1].append(line)
            nearby = body[max(0, index - 8) : index + 9]
            room = max(x.right for x in [line, *nearby] if x is line or x.left < line.right)
            room -= line.right
    mend = _hyphen_mender([line for page in pages for line in page])
    return [_block(group, size, mend) for group in groups] + footnotes


def _usual_leading(steps: list[int], size: float) -> float:
    """The smallest common step between lines: the larger ones are between paragraphs."""
    counts = Counter(steps)
    common = [step for step, count in counts.items() if 3 * count >= max(counts.values())]
    return min(common, default=1.2 * size)


def _without_furniture(
    pages: list[list[PrintedLine]], leading: float
) -> Iterator[list[PrintedLine]]:
    def key(line: PrintedLine) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text), round(line.depth / 4)

    ordered = [sorted(page, key=lambda line: line.depth) for page in pages]
    seen = Counter(k for page in ordered for k in {key(line) for line in page[:3] + page[-3:]})
    for page, lines in zip(pages, ordered, strict=True):
        furniture = set()
        for inward in (lines, lines[::-1]):
            for line, neighbour in zip(inward[:3], [*inward[1:4], None], strict=False):
                apart = neighbour is None or abs(line.depth - neighbour.depth) > 1.4 * leading
                marginal = line.edge < _MARGIN
                repeats = seen[key(line)] > 1 and (marginal or not ends_sentence(line.text))
                numbered = _PAGE_NUMBER.fullmatch(line.text) and (apart or marginal)
                label = marginal and apart and neighbour and not ends_sentence(line.text)
                if not (repeats or numbered or label):
                    break
                furniture.add(line)
        yield [line for line in page if line not in furniture]


def _footnotes(page: list[PrintedLine], size: float) -> list[PrintedLine]:
    """Small print that closes a page of ordinary print, and starts with a note's mark."""
    start = len(page)
    while start and page[start - 1].size < 0.93 * size:
        start -= 1
    marked = 0 < start < len(page) and re.match(r"[\d*\u2020\u00b9\u00b2\u00b3]", page[start].text)
    return page[start:] if marked else []


def _parts(
    before: PrintedLine, line: PrintedLine, room: float, leading: float, *, same_page: bool
) -> bool:
    """Whether `line` opens a block. `room` is the space left at the end of the line before."""
    step = line.depth - before.depth if same_page else leading
    if before.text.endswith(HYPHEN) or abs(step) < line.size / 2:
        return False
    if _BULLET.match(line.text) or abs(line.size - before.size) > 0.12 * line.size:
        return True
    if step > 1.25 * max(leading, 1.2 * line.size):
        return True
    if step > 0 and line.left - before.left > line.size and ends_sentence(before.text):
        return True
    next_word = (len(line.text.split()[0]) + 1) * (line.right - line.left) / len(line.text)
    return room > 1.3 * next_word + line.size and not line.text[0].islower()


def _hyphen_mender(lines: list[PrintedLine]) -> Callable[[str], str]:
    """A hyphen at a line's end may split a word or be part of it. The rest of the text tells."""
    words = {word.lower() for line in lines for word in re.findall(r"\w+(?:-\w+)?", line.text)}
    splits = _SPLIT_WORD.findall(" ".join(line.text for line in lines).lower())
    # Word processors leave the right edge ragged, and break only at hyphens that are there.
    justified = 3 * sum(abs(a.right - b.right) < 2 for a, b in pairwise(lines)) >= len(lines)
    splits_words = any(start + end in words for start, end in splits) or (
        justified and len(splits) > _HYPHENATED * len(lines)
    )

    def mended(split: re.Match[str]) -> str:
        joined, compound = split[1] + split[2], f"{split[1]}-{split[2]}"
        if compound.lower() in words or not split[2].islower():
            return compound
        return joined if splits_words else compound

    return lambda text: _SPLIT_WORD.sub(mended, text).replace(HYPHEN, "-")


def _block(
    lines: list[PrintedLine], size: float, mend: Callable[[str], str]
) -> tuple[BlockKind, str]:
    text = mend(" ".join(line.text for line in lines))
    if bullet := _BULLET.match(text):
        return "list_item", text[bullet.end() :]
    large = lines[0].size > 1.12 * size and len(lines) < 4
    bold = all(line.bold for line in lines) and reads_as_heading(text)
    return "heading" if large or bold else "paragraph", text
