"""`check`: a text in, its score, seams and outline out."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from seamline.centering.settings import settings_for
from seamline.centering.structure import Structure, analyse_structure
from seamline.encoders.catalogue import sentence_spec
from seamline.encoders.loading import check_device, load_encoder
from seamline.encoders.sentences import EncodedSentence, encode_sentences
from seamline.encoders.vectors import unit
from seamline.encoders.workers import ordered_map
from seamline.errors import SeamlineError
from seamline.records import Analysis, JudgedSentence, Segment
from seamline.seams.evidence import Passage
from seamline.seams.flags import judge_seams, settle, stray_sentences
from seamline.seams.memory import Memory
from seamline.seams.model import VERSION, SeamModel
from seamline.seams.moves import suggest_moves
from seamline.seams.repetition import find_repeats
from seamline.seams.run_ons import run_on_notes, with_run_ons
from seamline.seams.score import band_of, flow, leaning, score_of
from seamline.text.document import Document
from seamline.text.language import language_code
from seamline.text.parse import parse, parse_sentences
from seamline.version import __version__

Text = str | Document

_REMEMBERED_SENTENCES, _REMEMBERED_WINDOWS = 2000, 1000
_CONTEXT_SENTENCES = 8
_FAST_NOTE = "Fast mode judges topic only: it cannot see order, so it never flags out_of_order."
_UNCALIBRATED_NOTE = "The model is not calibrated for this language: its score and flags are rough."


class _Pipeline:
    """The models for one language."""

    def __init__(self, language: str, fast: bool, device: str, remember: bool) -> None:
        spec = sentence_spec(language)
        self.settings = settings_for(spec.name)
        self.encoder = load_encoder(spec, salience=self.settings.needs_salience, device=device)
        self.seams = SeamModel(
            language, fast=fast, device=device, memory=remember * _REMEMBERED_WINDOWS
        )
        self._memory: Memory[str, EncodedSentence] = Memory(remember * _REMEMBERED_SENTENCES)
        largest = self.seams.readers.main.encoder if self.seams.readers else self.encoder
        self.signature = (
            f"seamline:{__version__}|seams:{self.seams.name}|encoder:{largest.signature}"
        )
        self.notes = (_FAST_NOTE,) * fast + (_UNCALIBRATED_NOTE,) * (not self.seams.calibrated)

    def encode(self, plains: Sequence[str]) -> list[EncodedSentence]:
        return self._memory.recall(plains, partial(encode_sentences, self.encoder))


class Checker:
    """`check` with its options fixed. One instance serves any number of threads.

    With `remember`, recent sentences' encodings stay in memory, so that a text that is being
    edited is encoded again only where it changed. The results are the same either way.
    """

    def __init__(
        self,
        *,
        language: str | None = None,
        fast: bool = False,
        moves: bool = False,
        device: str = "cpu",
        remember: bool = False,
    ) -> None:
        check_device(device)
        self.language = language_code(language) if language else None
        self.fast, self.moves, self.device, self.remember = fast, moves, device, remember
        self._pipelines: dict[str, _Pipeline] = {}
        self._lock = threading.Lock()

    @property
    def signature(self) -> str:
        """Names the release, whatever the language. A scored text's signature names more."""
        return f"seamline:{__version__}|seams:{'fast-' * self.fast}{VERSION}"

    def check(self, text: Text, id: str | None = None, moves: bool | None = None) -> Analysis:
        """Check one text. `moves` overrides the checker's own setting."""
        document = self._parse(text)
        moves = self.moves if moves is None else moves
        if document.status != "ok" or document.language is None:
            return Analysis(
                id,
                document.status,
                document.reason,
                language=document.language,
                moves=() if moves else None,
                signature=self.signature,
                document=document,
            )
        pipeline = self._pipeline(document.language)
        encoded = pipeline.encode([sentence.plain for sentence in document.sentences])
        structure = analyse_structure(document, encoded, pipeline.settings)
        passage = Passage(document.sentences, unit([sentence.vector for sentence in encoded]))
        model = pipeline.seams
        repeats = find_repeats(passage)
        verdict = model.judge_text(passage, repeats)
        seams = judge_seams(passage, verdict, repeats, model.calibration)
        odds = with_run_ons(settle(flow(verdict), passage, repeats), document.sentences)
        score = round(score_of(odds, leaning(verdict), model.calibration.score), 1)
        return Analysis(
            id,
            "ok",
            score=score,
            band=band_of(score),
            coverage=round(document.coverage or 0, 4),
            language=document.language,
            sentences=_judged_sentences(document, structure),
            seams=seams,
            segments=_segments(document, structure, stray_sentences(seams)),
            moves=suggest_moves(passage, verdict, seams, model) if moves else None,
            notes=pipeline.notes + run_on_notes(document.sentences),
            signature=pipeline.signature,
            document=document,
        )

    def follows(self, context: str, sentence: str) -> float | None:
        """See `seamline.follows`."""
        whole = self._parse(f"{context}\n\n{sentence}")
        if whole.status in ("too_long", "unsupported_language"):
            raise SeamlineError(whole.reason)
        before, after = (parse(x, language=whole.language).sentences for x in (context, sentence))
        if not (before and after and whole.language):
            return None
        before = before[-_CONTEXT_SENTENCES:]
        sentences = [replace(x, paragraph=0) for x in (*before, *after[:_CONTEXT_SENTENCES])]
        pipeline = self._pipeline(whole.language)
        vectors = unit([x.vector for x in pipeline.encode([x.plain for x in sentences])])
        [verdict] = pipeline.seams.judge([Passage(sentences, vectors)])
        return round(float(pipeline.seams.calibration.follows(verdict.odds[len(before) - 1])), 4)

    def _parse(self, text: Text) -> Document:
        if isinstance(text, Document):
            return text
        if isinstance(text, str):
            return parse(text, language=self.language)
        if text is None:  # a table's missing cell
            return parse("")
        if isinstance(text, list | tuple):
            raise SeamlineError(
                "check takes one text: use check_many(texts) for several, or "
                "check(sentences=[...]) for one text's sentences"
            )
        raise SeamlineError(f"a text must be a str, not {type(text).__name__}")

    def _pipeline(self, language: str) -> _Pipeline:
        with self._lock:
            if language not in self._pipelines:
                self._pipelines[language] = _Pipeline(
                    language, self.fast, self.device, self.remember
                )
            return self._pipelines[language]


def _judged_sentences(document: Document, structure: Structure) -> tuple[JudgedSentence, ...]:
    rows = zip(document.sentences, structure.focus, structure.transitions, strict=True)
    return tuple(
        JudgedSentence(
            sentence.start,
            sentence.end,
            sentence.paragraph,
            focus.text if focus else None,
            transition,
            focus.start if focus else None,
            focus.end if focus else None,
        )
        for sentence, focus, transition in rows
    )


def _segments(document: Document, structure: Structure, strays: set[int]) -> tuple[Segment, ...]:
    """A stray sentence's words stand out, but must not name the topic that it interrupts."""
    segments = []
    for segment in structure.segments:
        members = range(segment.first, segment.last + 1)
        own = " ".join(document.sentences[x].plain for x in members if x not in strays).lower()
        topic = tuple(word for word in segment.topic if word.lower() in own) or segment.topic
        segments.append(replace(segment, topic=topic))
    return tuple(segments)


@cache
def _checker(language: str | None, fast: bool, device: str) -> Checker:
    return Checker(language=language, fast=fast, device=device)


def check(
    text: Text | None = None,
    *,
    sentences: Iterable[str] | None = None,
    id: str | None = None,
    language: str | None = None,
    fast: bool = False,
    moves: bool = False,
    device: str = "cpu",
) -> Analysis:
    """Score one text's coherence, and find its weak seams and its outline.

    `text` is plain text or Markdown. Give `sentences` instead to keep your own boundaries; offsets
    then index the sentences joined by spaces. `fast` judges topic but not order. `moves` also
    looks for better places for sentences. The language is detected unless it is given.
    """
    if sentences is not None:
        if text is not None or isinstance(sentences, str):
            raise SeamlineError("give check either a text, or sentences=[...] as a list")
        text = parse_sentences(sentences, language=language)
    return _checker(language, fast, device).check("" if text is None else text, id, moves)


def check_many(
    texts: Iterable[Text | tuple[str | None, Text]],
    *,
    language: str | None = None,
    fast: bool = False,
    moves: bool = False,
    device: str = "cpu",
) -> Iterator[Analysis]:
    """Check texts, or `(id, text)` pairs, lazily and in order, on all cores."""
    if isinstance(texts, str):
        raise SeamlineError("check_many takes several texts: use check(text) for one")
    checker = _checker(language, fast, device)

    def check_one(item: Text | tuple[str | None, Text]) -> Analysis:
        id, text = item if isinstance(item, tuple) else (None, item)
        return checker.check(text, id, moves)

    return ordered_map(check_one, texts)


def follows(
    context: str, sentence: str, *, language: str | None = None, device: str = "cpu"
) -> float | None:
    """The probability that `sentence` comes straight after `context`, from even odds.

    The context's last eight sentences are read. None means that one of the two is empty.
    """
    return _checker(language, False, device).follows(context, sentence)


def download(languages: Iterable[str] = ("en",)) -> None:
    """Fetch and prepare what `check` needs for these languages, for use offline later."""
    for language in languages:
        _Pipeline(language_code(language), fast=False, device="cpu", remember=False)
