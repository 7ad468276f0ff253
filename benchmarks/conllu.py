"""Just enough of CoNLL-U for the GUM and Universal Dependencies benchmarks."""

import re
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_COMMENT = re.compile(r"# (\S+)(?: id)?(?: = (.*))?")


@dataclass(frozen=True)
class Token:
    """`start` and `end` index the sentence's text; the parts of a contraction share its span."""

    start: int
    end: int
    tag: str
    misc: str


@dataclass(frozen=True)
class GoldSentence:
    """`notes` holds the comment lines, such as `newpar` and `transition`."""

    text: str
    tokens: list[Token]
    notes: dict[str, str]


def read_sentences(source: str) -> Iterator[GoldSentence]:
    """Yield the sentences of one file's content."""
    for block in source.strip().split("\n\n"):
        lines = block.splitlines()
        notes = {match[1]: match[2] or "" for match in map(_COMMENT.match, lines) if match}
        rows = [line.split("\t") for line in lines if not line.startswith("#")]
        yield GoldSentence(notes["text"], list(_tokens(notes["text"], rows)), notes)


def read_gum(data: Path, split: str) -> dict[str, list[GoldSentence]]:
    """Return one of GUM's standard splits, by document name."""
    sections = (data / "gum" / "splits.md").read_text(encoding="utf-8").split("\n## ")
    names = set(next(x for x in sections if x.split()[0] == split).split())
    documents = {}
    with tarfile.open(data / "gum" / "conllu.tar.gz") as archive:
        for member in archive:
            name = Path(member.name).stem
            if name in names and (file := archive.extractfile(member)):
                documents[name] = list(read_sentences(file.read().decode()))
    return dict(sorted(documents.items()))


def paragraphs(sentences: list[GoldSentence]) -> list[list[GoldSentence]]:
    """Group sentences by the corpus's paragraph marks."""
    groups: list[list[GoldSentence]] = []
    for sentence in sentences:
        if not groups or "newpar" in sentence.notes or "newdoc" in sentence.notes:
            groups.append([])
        groups[-1].append(sentence)
    return groups


def _tokens(text: str, rows: list[list[str]]) -> Iterator[Token]:
    start = end = contracted_until = 0
    for number, form, _, tag, *_, misc in rows:
        if "." in number:  # an empty node
            continue
        if "-" in number or int(number) > contracted_until:
            start = text.index(form, end)
            end = start + len(form)
        if "-" in number:
            contracted_until = int(number.partition("-")[2])
        else:
            yield Token(start, end, tag, misc)
