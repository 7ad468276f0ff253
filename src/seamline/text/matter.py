"""What frames the prose and is not judged: names, dates, titles, greetings, references."""

import re
from dataclasses import dataclass
from itertools import groupby

from seamline.text.dialogue import opens_speech
from seamline.text.document import BlockKind
from seamline.text.normal import Flat
from seamline.text.prose import dangles, is_title_case, is_wordy, reads_as_sentence
from seamline.text.sentences import ends_sentence

_HELLO = (
    r"(?i:dear|hi|hello|hey|greetings|good (?:morning|afternoon|evening)|to whom it may concern\w*"
    r"|gentil[ei]|gentilissim[oaie]|egregi[oa]?|car[oaie]|spettabile|ciao|buongiorno|sehr geehrte"
    r"r?|lieber?|hallo|guten tag|estimad[oa]s?|querid[oa]s?|hola|ch[eè]re?s?|bonjour|madame"
    r"|monsieur)\b"
)
_GOODBYE = (
    r"(?i:(?:yours )?(?:s[ie]n[cs]\w{1,4}ly|faithfully|truly|respectfully|cordially)(?: yours)?"
    r"|(?:(?:best|kind|warm|warmest|with) )*(?:regards|wishes)|(?:cordiali|distinti) saluti"
    r"|mit freundlichen grü(?:ß|ss)en|(?:viele|liebe|beste) grü(?:ß|ss)e|atentamente"
    r"|(?:bien )?cordialement|un (?:cordial )?saludo)\b"
)
_INFORMAL_GOODBYE = r"(?i:(?:many )?thanks|thank you|yours|love|cheers|(?:all the )?best|saludos)"
_GREETING = re.compile(rf"{_HELLO}[,:]?(?: [^ ]+){{0,5}}(?<![.?])|(?i:dear)\W*(?: [^ ]+){{0,3}}")
_CLOSING = re.compile(rf"{_GOODBYE}(?:\W{{0,2}}|[,:](?: [^ ]+){{1,4}})|{_INFORMAL_GOODBYE}[,!]")
# The same on the line of the prose, as a table's cell holds a letter.
_RUN_IN_GREETING = re.compile(r"(?i:dear|to whom it)[,:]?(?: [^ ,:]{1,20}){1,5}[,:] (?=[A-Z@])")
_RUN_IN_CLOSING = re.compile(rf"(?<=[.!?] ){_GOODBYE}[,:]?(?: [A-Z@][^ ]*){{0,4}}$")
_FIELD = re.compile(
    r"(?i:name|student|date|class|course|teacher|instructor|period|title|author|by|from|to|cc|re"
    r"|subject|keywords|word count|e-?mail|tel|phone|source|photo|nome|data|oggetto|datum|betreff"
    r"|nombre|fecha|asunto|nom|objet) ?:"
)
_CAPTION = re.compile(
    r"(?i:fig\.|figure|table|figura|tabella|tabla|abbildung|tabelle|tableau) \d[\d.]*[.:] "
    r"|(?:\u00a9|Copyright (?:\u00a9|\(c\)|\d))"
)
_REFERENCES = re.compile(
    r"(?:\d+\.? )?(?:references?(?: list)?|works? (?:cited|consulted)|bibliograph(?:y|ie)|sources?"
    r"|citations|(?:foot|end)?notes|further reading|bibliograf[ií]a|riferimenti(?: bibliografici)?"
    r"|fonti|(?:literatur|quellen)(?:verzeichnis)?|referencias|fuentes|références):?",
    re.IGNORECASE,
)
_CITED = re.compile(
    r"\b(?:1[5-9]|20)\d\d[a-z]?\b|https?:|www\.|\bn\.d\.|\bpp?\. ?\d|\b(?i:doi|ibid)\b"
)
_NAME = r"[^\W\d_a-z][\w'\u2019-]+"
_AUTHOR = re.compile(
    rf"\[\d{{1,3}}\] |{_NAME}(?: {_NAME})?, (?:[A-Z]\.[ -]?)+(?:[(,&]|and |et al|\d)"
    rf"|{_NAME}, {_NAME}(?: [A-Z])?\. .*, (?:\d{{4}}|pp?\. [\d-]+)\.?$"
    rf"|{_NAME}(?: {_NAME}){{0,3}}\.? \((?:\d{{4}}|n\.d\.)[^)]*\)\."
)
_INNER_STOP = re.compile(r"[a-z]{4}[.!?] ")
_LONGEST_TITLE = 14  # words
_LONGEST_REFERENCE = 400  # characters
_HEADER_BLOCKS = 12  # two addresses and a date may come before a greeting


@dataclass(slots=True)
class Part:
    """A block while its kind is being settled. `judged` blocks are split into sentences."""

    kind: BlockKind
    start: int
    end: int
    flat: Flat
    judged: bool = False


def is_frame(line: str, following: str) -> bool:
    """Whether a greeting or a signature makes the break between two lines a real one."""
    if len(line) < 80 and (_CLOSING.fullmatch(line) or (_FIELD.match(line) and len(line) < 40)):
        return True
    if len(line) < 60 and line[-1:] in ",:!" and _GREETING.fullmatch(line):
        return True
    return len(following) < 60 and following[0].isupper() and bool(_CLOSING.fullmatch(following))


def settle_parts(
    visible: str, blocks: list[tuple[BlockKind, int, int]], language: str
) -> list[Part]:
    """Decide which blocks are prose, and give the others their true kind."""
    parts = [Part(kind, start, end, Flat(visible, start, end)) for kind, start, end in blocks]
    for part in parts:
        if part.kind in ("paragraph", "list_item") and not is_wordy(part.flat.text):
            part.kind = "table" if part.flat.text.count(" ") > 5 else "matter"
    _mark_references(parts)
    _mark_frames(parts)
    parts = _mend_paragraphs(visible, parts)
    _mark_prose(parts, language)
    return [piece for part in parts for piece in _cut_run_ins(visible, part)]


def _text(part: Part) -> str:
    return part.flat.text.strip()


def _mark_references(parts: list[Part]) -> None:
    """Entries under a heading such as `References`, and unmistakable ones that end the text."""
    listed = False
    for part in parts:
        text = _text(part)
        if len(text) < 40 and _REFERENCES.fullmatch(text):
            part.kind, listed = "matter", True
        elif part.kind == "heading":
            listed = False
        elif listed and part.kind in ("paragraph", "list_item"):
            bare = _CITED.search(text) or _is_label(text) or is_title_case(text)
            if _AUTHOR.match(text[:300]) or (bare and len(text) < _LONGEST_REFERENCE):
                part.kind = "matter"
    for part in reversed(parts):
        if part.kind in ("paragraph", "list_item"):
            text = _text(part)
            if not (len(text) < _LONGEST_REFERENCE and _AUTHOR.match(text) and _CITED.search(text)):
                break
            part.kind = "matter"


def _mark_frames(parts: list[Part]) -> None:
    signed = False
    for index, part in enumerate(parts):
        text = _text(part)
        if part.kind != "paragraph" or len(text) > 200:
            signed = False
        elif _CLOSING.fullmatch(text):
            part.kind, signed = "matter", True
        elif (
            ((signed or _FIELD.match(text)) and (_is_label(text) or is_title_case(text)))
            or (_CAPTION.match(text) and not _INNER_STOP.search(text, 10))
            or (index < _HEADER_BLOCKS and _GREETING.fullmatch(text))
        ):
            part.kind = "matter"


def _is_label(text: str) -> bool:
    """Whether the text is short and lacks a sentence's punctuation."""
    if text.count(" ") >= _LONGEST_TITLE or len(text) > 150 or _INNER_STOP.search(text):
        return False
    return not ends_sentence(text)


def _mend_paragraphs(visible: str, parts: list[Part]) -> list[Part]:
    """Join paragraphs that a stray blank line or a page break parted in mid-sentence."""
    groups: list[list[Part]] = []
    for part in parts:
        if groups and groups[-1][-1].kind == part.kind == "paragraph":
            before, after = _text(groups[-1][-1]), _text(part)
            titled = len(groups) == len(groups[-1]) == 1 and _is_label(before)
            runs_on = after[0].islower() and not titled and not before.endswith(":")
            if not ends_sentence(before) and (runs_on or dangles(before)):
                groups[-1].append(part)
                continue
        groups.append([part])
    return [
        _span("paragraph", visible, group[0].start, group[-1].end) if group[1:] else group[0]
        for group in groups
    ]


def _mark_prose(parts: list[Part], language: str) -> None:
    """Judge paragraphs and lists of sentences. Labels are matter at either end, else headings."""
    for part in parts:
        part.judged = part.kind == "paragraph" and not _is_label(_text(part))
    for kind, group in groupby(parts, lambda part: None if part.judged else part.kind):
        run = list(group)
        if kind == "list_item" or (kind == "paragraph" and len(run) > 2):
            sentences = [reads_as_sentence(_text(part), language) for part in run]
            mostly = sum(sentences) * 2 >= len(run)
            for part, sentence in zip(run, sentences, strict=True):
                if kind == "list_item" or mostly:
                    part.judged = sentence or (mostly and _text(part).count(" ") > 1)
    begun = False
    for index, part in enumerate(parts):
        if part.kind == "paragraph" and not part.judged:
            text = _text(part)
            if text.endswith(":"):  # it introduces what follows
                quotes = index + 1 < len(parts) and opens_speech(_text(parts[index + 1]))
                part.judged = quotes or reads_as_sentence(text, language)
            elif begun and parts[index - 1].kind == "heading":
                part.judged = text.count(" ") > 1 and not is_title_case(text)
            elif begun and parts[index - 1].judged:
                part.judged = _is_unstopped_prose(text, language)
        begun |= part.judged
    _trim_ends([part for part in parts if part.judged])
    body = [index for index, part in enumerate(parts) if part.judged]
    for index, part in enumerate(parts):
        if part.kind == "paragraph" and not part.judged and body:
            part.kind = "heading" if body[0] < index < body[-1] else "matter"


def _is_unstopped_prose(text: str, language: str) -> bool:
    """Whether a short line is broken-off speech or a sentence without its stop, not a heading."""
    unlike_heading = text[0].islower() or text.count(" ") > 7 or text.startswith(("I ", "We "))
    return opens_speech(text) or (unlike_heading and reads_as_sentence(text, language))


def _trim_ends(body: list[Part]) -> None:
    """A title or a name may have a stop: `Why Keep Bees?`, `4 May 2024.`, `Ada Okafor, Ph.D.`"""
    if not any(
        _INNER_STOP.search(part.flat.text) and not part.flat.text.isupper() for part in body
    ):
        return
    for opening, ordered in ((True, body), (False, body[::-1])):
        for part in ordered:
            text = _text(part)
            asks = opening and part is body[0] and text.endswith("?") and text.count(" ") < 10
            bare = text.rstrip(".?!")
            if part.kind != "paragraph" or not bare[:1].isalnum() or not _is_label(bare):
                break
            if not (asks or (is_title_case(text) and not _has_short_verb(text))):
                break
            part.judged = False


def _has_short_verb(text: str) -> bool:
    """`It is hot.` has no long lower-case word, yet is no title."""
    return text.endswith((".", "!")) and any(word.islower() for word in text.split())


def _cut_run_ins(visible: str, part: Part) -> list[Part]:
    """Take a greeting off the start of a paragraph, and a signature off its end."""
    if not part.judged:
        return [part]
    text = part.flat.text
    greeting = _RUN_IN_GREETING.match(text)
    closing = _RUN_IN_CLOSING.search(text, max(0, len(text) - 100))
    first = greeting.end() if greeting else 0
    last = closing.start() - 1 if closing else len(text)
    if not (greeting or closing) or first >= last:
        return [part]
    spans: list[tuple[BlockKind, int, int]] = [
        ("matter", 0, first - 1),
        (part.kind, first, last),
        ("matter", last + 1, len(text)),
    ]
    return [
        _span(kind, visible, *part.flat.source_span(start, end), judged=kind != "matter")
        for kind, start, end in spans
        if start < end
    ]


def _span(kind: BlockKind, visible: str, start: int, end: int, judged: bool = False) -> Part:
    return Part(kind, start, end, Flat(visible, start, end), judged)
