"""Text into a Document."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from seamline.text.clauses import LONGEST
from seamline.text.dialogue import speech_spans
from seamline.text.document import Block, BlockKind, Document, Sentence, Status
from seamline.text.language import NAMES, SUPPORTED, detect_language, language_code
from seamline.text.layout import find_layout, paragraphs_within
from seamline.text.matter import Part, settle_parts
from seamline.text.normal import Flat, normalise
from seamline.text.prose import is_wordy
from seamline.text.sentences import Span, ends_sentence, split_flat
from seamline.text.words import find_words

MAX_CHARACTERS = 2_000_000

_LONGEST_SENTENCE = 40  # words; a lone stretch above this that never stops lacks boundaries
_REASONS: dict[Status, str] = {
    "empty": "The text is empty.",
    "too_short": "The text has one sentence, and coherence needs at least two.",
    "no_sentence_boundaries": "No sentences could be told apart: add full stops.",
    "not_prose": "The text has no running prose, only such things as code, figures or labels.",
    "too_long": f"The text is over {MAX_CHARACTERS:,} characters: split it, say by chapter.",
    "unsupported_language": f"The text is not in a supported language ({', '.join(NAMES.values())}"
    "): name its language to get an uncalibrated score.",
}


def parse(text: str, *, language: str | None = None) -> Document:
    """Parse plain text or Markdown. The language is detected unless it is given."""
    language = language_code(language) if language else None
    if refusal := _refuse(text):
        return refusal
    layout = find_layout(text)
    return _build(text, layout.visible, layout.blocks, language)


def parse_blocks(
    blocks: Iterable[tuple[BlockKind, str]], *, language: str | None = None
) -> Document:
    """Parse blocks whose kinds a file format gave. The text is theirs, with blank lines between."""
    language = language_code(language) if language else None
    kept = [(kind, body.strip()) for kind, body in blocks if body.strip()]
    text = "\n\n".join(body for _, body in kept)
    if refusal := _refuse(text):
        return refusal
    spans = _joined_spans([body for _, body in kept], gap=2)
    placed = [
        (kind, *piece)
        for (kind, _), span in zip(kept, spans, strict=True)
        for piece in (paragraphs_within(text, *span) if kind == "paragraph" else [span])
    ]
    return _build(text, text, placed, language)


def parse_sentences(sentences: Iterable[str], *, language: str | None = None) -> Document:
    """Take each non-blank string as a sentence. The text is theirs, joined by spaces."""
    language = language_code(language) if language else None
    given = list(sentences)
    text = " ".join(given)
    if refusal := _refuse(text):
        return refusal
    code = language or detect_language(text)
    found = []
    for start, end in _joined_spans(given, gap=1):
        flat = Flat(text, start, end)
        if body := flat.text.strip():
            first = flat.text.index(body)
            span = first, first + len(body)
            found.append(_sentence(flat, span, code, 0, dialogue=bool(speech_spans(body))))
    block = Block("paragraph", found[0].start, found[-1].end)
    status = _status(found, is_wordy(text), bool(language) or code in SUPPORTED, split=False)
    return Document(text, (block,), tuple(found), code, 1.0, status, _REASONS.get(status))


def _refuse(text: str) -> Document | None:
    if len(text) > MAX_CHARACTERS:
        return Document(text, (), (), None, None, "too_long", _REASONS["too_long"])
    if not normalise(text[:100]) and not normalise(text):
        return Document(text, (), (), None, None, "empty", _REASONS["empty"])
    return None


def _joined_spans(pieces: Sequence[str], gap: int) -> Iterator[Span]:
    start = 0
    for piece in pieces:
        yield start, start + len(piece)
        start += len(piece) + gap


def _build(
    text: str, visible: str, blocks: list[tuple[BlockKind, int, int]], forced: str | None
) -> Document:
    prose = (
        visible[start:end] for kind, start, end in blocks if kind in ("paragraph", "list_item")
    )
    language = forced or detect_language(" ".join(prose))
    parts = settle_parts(visible, blocks, language)
    sentences = list(_sentences(parts, language))
    judged = sum(len(part.flat.text.split()) for part in parts if part.judged)
    coverage = judged / max(1, sum(len(part.flat.text.split()) for part in parts))
    is_prose = bool(sentences)
    if not sentences:  # scorers still need something to read
        is_prose = len(parts) == 1 and parts[0].kind in ("paragraph", "list_item")
        coverage = float(is_prose)
        whole = Part("paragraph", 0, len(text), Flat(text, 0, len(text)), judged=True)
        sentences = list(_sentences([whole], language))
    status = _status(sentences, is_prose, bool(forced) or language in SUPPORTED, split=True)
    return Document(
        text,
        tuple(Block(part.kind, part.start, part.end) for part in parts),
        tuple(sentences),
        language,
        coverage,
        status,
        _REASONS.get(status),
    )


def _sentences(parts: list[Part], language: str) -> Iterator[Sentence]:
    paragraph = 0
    after_heading = False
    for part in parts:
        after_heading |= part.kind == "heading" and paragraph > 0
        if not part.judged:
            continue
        speech = speech_spans(part.flat.text.lstrip())
        speech_ends = [end for _, end in speech]
        mark = "."
        for start, end in split_flat(part.flat.text, language):
            nearest = bisect_right(speech_ends, start)
            yield _sentence(
                part.flat,
                (start, end),
                language,
                paragraph,
                after_heading=after_heading,
                list_item=part.kind == "list_item",
                dialogue=nearest < len(speech) and speech[nearest][0] < end,
                runs_on=mark.isalnum() or mark == ",",
            )
            after_heading, mark = False, part.flat.text[end - 1]
        paragraph += 1


def _sentence(flat: Flat, span: Span, language: str, paragraph: int, **roles: bool) -> Sentence:
    plain = normalise(flat.text[span[0] : span[1]])
    words = find_words(flat, *span, plain, language)
    return Sentence(*flat.source_span(*span), plain, words, paragraph, **roles)


def _status(sentences: list[Sentence], is_prose: bool, supported: bool, *, split: bool) -> Status:
    if not is_prose:
        return "not_prose"
    if not supported:
        return "unsupported_language"
    lengths = [sentence.plain.count(" ") + 1 for sentence in sentences]
    if split and 2 * sum(length for length in lengths if length >= LONGEST) >= sum(lengths):
        return "no_sentence_boundaries"
    if len(sentences) > 1:
        return "ok"
    unstopped = split and lengths[0] > _LONGEST_SENTENCE and not ends_sentence(sentences[0].plain)
    return "no_sentence_boundaries" if unstopped else "too_short"
