"""Sentence boundaries within one paragraph: sentencex's, mended where it is known to slip."""

import re
from collections.abc import Iterable, Iterator

import sentencex

from seamline.text.clauses import split_run_on
from seamline.text.function_words import FUNCTION_WORDS, NO_WORDS
from seamline.text.normal import Flat

Span = tuple[int, int]

_CLOSERS = "\"'\u201d\u2019\u201c\u00bb\u00ab)]"
_STOP = r"[.!?\u2026\u3002\uff01\uff1f\u061f\u0964]"
_ENDING = re.compile(
    rf"{_STOP}(?: ?[{re.escape(_CLOSERS)}*_]| ?\[[^\]]{{1,16}}\]|[^\w\s,:;]| (?=\W))*$"
)
_INNER_STOP = re.compile(rf"{_STOP}\S{{0,2}} ")
_UNQUOTE = re.compile(
    r"""["\u201c\u201d\u201e\u00ab\u00bb\u2018()\[\]`]|(?<!\w)'|['\u2019](?!\w)"""
)
_LEADING_CLOSERS = re.compile(r"(?:[\u201d\u2019)\]]|[\"'\u201c\u00bb\u00ab]+(?= |$))+")
_MISSED_STOP = re.compile(
    r"""(?<![\w/@=-])(?:
          [^\W\d_]{2,}+[.!?]++(?=(?P<glued>@[A-Z]|[^\W\d_]++(?=[ ,'\u2019])))
        | (?:(?<=[a-z]\ )[A-Z]|(?<=\ )(?!(?:vs|cf|viz|bzw|vgl|cfr)\.)[a-z]{2,}+)\.
          (?=\ (?P<spaced>[A-Z][a-z]++(?=[ ,'\u2019])|I(?=[ '\u2019])))
    )""",
    re.VERBOSE,
)
_DOMAINS = frozenset(("com", "org", "net", "edu", "gov", "io", "js", "us", "uk", "pdf", "txt"))
_NUMBERING = re.compile(
    r"\b(?:n|nn|nr|no|núm|art|artt|abs|pag|pág|cap|vol|ca|sects?|ch|chap|tab|eqs?|eqn|figs)\.$",
    re.IGNORECASE,
)
# German writes ordinals with a stop: `im 19. Jahrhundert`.
_ORDINAL = re.compile(
    r"\b(?:im|am|vom|zum|zur|beim|ins|de[rmns]|die|das|(?:sein|ihr|früh|spät)\w{0,2}) \d{1,3}\.$",
    re.IGNORECASE,
)
_SHORT_FORM = re.compile(r"(?<![\w'\u2019])([A-Za-zü]{1,3})\.$")
_COUNTED = re.compile(r"Jahrhundert|Jahrtausend|Jh\.|(?:und|bis|oder) ")
_TITLE = re.compile(r"(?<![^ ])(?:MM?|Mme|Mlle|Sra?|Srta|Dott|Sig|Mrs?|Ms|Dr|Prof)\.$")
_EXCLAIMED = re.compile(r"[?!] ?[\"'\u201d\u2019\u201c\u00bb\u00ab]$")
_SPEECH_TAG = re.compile(
    r"(?:[A-Z][\w.]* ){1,3}(?:said|says?|ask(?:ed|s)?|cried|called|shouted|yelled|replied|answered"
    r"|exclaimed|whispered|screamed|demanded)(?:[,.]| \w+ly[,.]| (?:me|him|her|them)[,.])"
)
# What sentencex leaves on the wrong side of a cut: a citation after it, an opening quote before.
_CITATIONS = re.compile(r"(?:\[[^\]]{1,16}\] ?){1,9}?(?= [A-Z]|$)")
_LETTER = re.compile(r"[^\W\d_]")
_CHUNK = 20_000
_LONG_QUOTATION = 40  # words


def split_sentences(text: str, language: str = "en") -> list[Span]:
    """Return each sentence's (start, end) in code points, without surrounding whitespace."""
    flat = Flat(text, 0, len(text))
    return [flat.source_span(*span) for span in split_flat(flat.text, language)]


def split_flat(text: str, language: str) -> list[Span]:
    """`split_sentences` for a text that is already on one line, with single spaces."""
    spans = (
        piece
        for whole in _segment(text, 0, len(text), language)
        for part in _open_quotation(text, *whole, language)
        for piece in _split_missed(text, *part, language)
    )
    return [
        clause
        for start, end in _rejoin(text, spans, language)
        for clause in split_run_on(text, start, end, language, stopped=not text[end - 1].isalnum())
    ]


def ends_sentence(text: str) -> bool:
    """Whether the text ends in a stop, perhaps followed by quotes, a citation or an emoji."""
    return bool(_ENDING.search(text[-24:].rstrip()))


def _segment(text: str, start: int, end: int, language: str) -> Iterator[Span]:
    """Run sentencex a chunk at a time, since its time is not linear in a paragraph's length."""
    while start < end:
        stop = min(end, start + _CHUNK)
        spans = []
        cursor = start
        for piece in sentencex.segment(language, text[start:stop]):
            if sentence := piece.strip():
                first = text.index(sentence, cursor)
                cursor = first + len(sentence)
                spans.append((first, cursor))
        if stop < end and spans and spans[-1][0] > start + _CHUNK // 2:
            stop = spans.pop()[0]
        yield from spans
        start = stop


def _open_quotation(text: str, start: int, end: int, language: str) -> list[Span]:
    """A short quotation stays in its sentence. A long or unclosed one is split."""
    sentence = text[start:end]
    if not _INNER_STOP.search(sentence) or not _UNQUOTE.search(sentence):
        return [(start, end)]
    # Each mark becomes a space, so that sentencex sees no quotation to keep whole.
    stops = [last for _, last in _segment(_UNQUOTE.sub(" ", sentence), 0, end - start, language)]
    cuts = []
    for cut in stops[:-1]:
        closers = _LEADING_CLOSERS.match(sentence, cut)
        cut = closers.end() if closers else cut
        if not (sentence[cut : cut + 2].islower() and closers) and sentence[cut] == " ":
            cuts.append(cut)
    if len(cuts) < 2 and sentence.count(" ") < _LONG_QUOTATION:
        return [(start, end)]
    starts = [start, *(start + cut + 1 for cut in cuts)]
    return list(zip(starts, [*(start + cut for cut in cuts), end], strict=True))


def _split_missed(text: str, start: int, end: int, language: str) -> Iterator[Span]:
    """Split `school.it is` and `got a C. It was`, where a function word shows a new sentence."""
    function_words = FUNCTION_WORDS.get(language, NO_WORDS)
    quoted = _UNQUOTE.search(text, start, end)
    for match in _MISSED_STOP.finditer(text, start, end):
        if match["spaced"] and quoted and quoted.start() < match.start():
            continue
        word = (match["glued"] or match["spaced"]).lower()
        opens = word in function_words and word != language and word not in _DOMAINS
        if opens or word[0] == "@" or match[0][-1] != ".":
            yield start, match.end()
            start = match.end() + bool(match["spaced"])
    yield start, end


def _rejoin(text: str, spans: Iterable[Span], language: str) -> list[Span]:
    """Undo the cuts that leave a piece with no words, or that no stop calls for."""
    joined: list[Span] = []
    worded = False
    for start, end in spans:
        if joined and (citations := _CITATIONS.match(text, start, end)):
            joined[-1] = (joined[-1][0], citations.end())
            start = citations.end() + 1
            if start >= end:
                continue
        elif joined and text[max(0, start - 2) : start] == ' "' and joined[-1][0] < start - 2:
            start -= 1
            joined[-1] = (joined[-1][0], start - 1)
        has_letters = bool(_LETTER.search(text, start, end))
        if joined and not (
            worded and has_letters and _is_boundary(text, joined[-1], start, language)
        ):
            joined[-1] = (joined[-1][0], end)
            worded |= has_letters
        else:
            joined.append((start, end))
            worded = has_letters
    return joined


def _is_boundary(text: str, previous: Span, start: int, language: str) -> bool:
    end = previous[1]
    before, after = text[max(0, end - 24) : end], text[start : start + 80]
    if after[0] in ",;:" or not ends_sentence(before) or _TITLE.search(before):
        return False
    if language != "en" and _is_abbreviation(before, after, text[previous[0]], language):
        return False
    if after[0].isdigit():
        return not _NUMBERING.search(before)
    if start == end and re.split(r"\W", after, maxsplit=1)[0].lower() in _DOMAINS:
        return False
    if _EXCLAIMED.search(before):
        return not (after[0].islower() or _SPEECH_TAG.match(after))
    return not (after[0].islower() and before[-1] in ")]")


def _is_abbreviation(before: str, after: str, opening: str, language: str) -> bool:
    """sentencex knows English initials and short forms, but not `a.C.`, `J.-C.` or `B. Obama`."""
    if language == "de" and before[-2:-1].isdigit():
        return bool(_ORDINAL.search(before) or _COUNTED.match(after))
    short = _SHORT_FORM.search(before)
    if not short:
        return False
    if after[0].islower():
        return opening.isupper()
    word = re.split(r"\W", after, maxsplit=1)[0].lower()
    return len(short[1]) == 1 and (
        after[1:2] == "." or word not in FUNCTION_WORDS.get(language, NO_WORDS)
    )
