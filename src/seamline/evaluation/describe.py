"""What the centering parser finds in a corpus: the shape of its trees, and its centres."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Literal

import numpy as np

from seamline.centering.settings import CenteringSettings, settings_for
from seamline.centering.statistics import (
    CentreStatistics,
    TreeStatistics,
    centre_statistics,
    tree_statistics,
)
from seamline.centering.structure import Structure, analyse_structure
from seamline.encoders.catalogue import resolve, sentence_spec
from seamline.encoders.loading import load_encoder
from seamline.encoders.protocol import Encoder
from seamline.encoders.sentences import encode_sentences
from seamline.encoders.workers import ordered_map
from seamline.errors import SeamlineError
from seamline.evaluation.dataset import Dataset, subgroup_numbers, subgroups_of
from seamline.evaluation.exclusions import Exclusions
from seamline.evaluation.folds import Rows
from seamline.metrics.linear import adjusted_means
from seamline.models.labels import identity
from seamline.models.paper.casing import lower_case
from seamline.models.protocol import Progress
from seamline.models.reading import each_row, main_language
from seamline.models.registry import PAPER_ENCODER
from seamline.text.function_words import FUNCTION_WORDS
from seamline.text.language import language_code
from seamline.text.parse import parse
from seamline.version import __version__

TREE_MEASURES = [field.name for field in fields(TreeStatistics)]


@dataclass(frozen=True, slots=True)
class Statistic:
    """`adjusted` is the mean that the group would have if its texts were as long as everyone's."""

    mean: float
    sd: float | None
    adjusted: float | None = None


@dataclass(frozen=True, slots=True)
class Group:
    """`function_word_share` is of the preferred centres; `tokens` are the encoder's pieces."""

    name: str
    n: int
    sentences: Statistic
    tokens: Statistic
    most_tokens: int
    trees: dict[str, Statistic]
    centres: CentreStatistics
    function_word_share: float | None


@dataclass(frozen=True, slots=True)
class Grouping:
    """`p` tests, for each tree measure, whether the groups differ once length is held."""

    column: str
    groups: list[Group]
    p: dict[str, float | None]


@dataclass(frozen=True, slots=True)
class Description:
    """What `describe` returns."""

    n: int
    overall: Group
    by: list[Grouping]
    language: str
    settings: CenteringSettings
    left_out: dict[str, int]
    notes: list[str]
    signature: str

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class _Parsed:
    """The little that is kept of each text."""

    tokens: int
    tree: TreeStatistics
    centres: Structure


def describe(
    texts: Sequence[str],
    *,
    by: Mapping[str, Sequence[object]] | None = None,
    only: Sequence[str] = (),
    top: int = 10,
    outline: Literal["stack", "topics"] = "stack",
    encoder: str | None = None,
    preset: str | None = None,
    language: str | None = None,
    device: str = "cpu",
    progress: Progress | None = None,
) -> Description:
    """Summarise all the texts, and each value of each `by` column.

    `only` keeps the rows that have one of its values in a `by` column. The `outline` is the
    paper's stack of focus segments, or the coarser topics that `check` shows.
    """
    if preset not in (None, "paper"):
        raise SeamlineError(f"There is no preset {preset!r}: the only one is paper.")
    exclusions = Exclusions()
    dataset = exclusions.readable(_narrowed(Dataset(texts, [None] * len(texts), by=by or {}), only))
    code = language_code(language) if language else main_language(list(each_row(dataset.texts)))
    chosen = encoder or (preset and PAPER_ENCODER)
    spec = resolve(chosen) if chosen else sentence_spec(code)
    settings = replace(settings_for(spec.name, paper=bool(preset)), outline=outline)
    model = load_encoder(spec, salience=settings.needs_salience, device=device)
    parsed = []
    for done in ordered_map(lambda text: _parse(text, code, model, settings), dataset.texts):
        parsed.append(done)
        if progress:
            progress("Parsing", len(parsed), len(dataset))
    corpus = _Corpus(parsed, FUNCTION_WORDS.get(code, frozenset()), top)
    return Description(
        n=len(parsed),
        overall=corpus.group("all", np.arange(len(parsed))),
        by=[corpus.grouping(column, cells) for column, cells in dataset.by.items()],
        language=code,
        settings=settings,
        left_out=exclusions.counts,
        notes=exclusions.notes(),
        signature=f"seamline:{__version__}|encoder:{model.signature}",
    )


def _narrowed(dataset: Dataset, only: Sequence[str]) -> Dataset:
    if not only:
        return dataset
    found: dict[str | float, list[Rows]] = {identity(value): [] for value in only}
    for cells in dataset.by.values():
        for name, rows in subgroups_of(cells).items():
            found.get(identity(name), []).append(rows)
    if missing := [value for value in only if not found[identity(value)]]:
        raise SeamlineError(f"No --by column has the value in --only {missing[0]}.")
    return dataset.select(np.unique(np.concatenate([x for rows in found.values() for x in rows])))


def _parse(text: str, language: str, encoder: Encoder, settings: CenteringSettings) -> _Parsed:
    document = parse(text, language=language)
    if settings.unit == "piece":
        document = replace(document, sentences=tuple(map(lower_case, document.sentences)))
    encoded = encode_sentences(encoder, [sentence.plain for sentence in document.sentences])
    structure = analyse_structure(document, encoded, settings)
    tokens = sum(int((~sentence.special).sum()) for sentence in encoded)
    centres = Structure(preferred=structure.preferred)
    return _Parsed(tokens, tree_statistics(structure.segments), centres)


class _Corpus:
    def __init__(self, parsed: list[_Parsed], function_words: frozenset[str], top: int) -> None:
        self._parsed, self._function_words, self._top = parsed, function_words, top
        self._sentences = np.array([len(x.centres.preferred) for x in parsed], dtype=float)
        self._tokens = np.array([x.tokens for x in parsed], dtype=float)
        self._trees = {
            name: np.array([getattr(x.tree, name) for x in parsed], dtype=float)
            for name in TREE_MEASURES
        }

    def group(self, name: str, rows: Rows, adjusted: Mapping[str, float] | None = None) -> Group:
        structures = [self._parsed[row].centres for row in rows]
        centres = [x.text.lower() for found in structures for x in found.preferred if x]
        functional = sum(centre in self._function_words for centre in centres)
        return Group(
            name=name,
            n=len(rows),
            sentences=_statistic(self._sentences[rows]),
            tokens=_statistic(self._tokens[rows]),
            most_tokens=int(self._tokens[rows].max()),
            trees={k: _statistic(x[rows], (adjusted or {}).get(k)) for k, x in self._trees.items()},
            centres=centre_statistics(structures, self._top),
            function_word_share=functional / len(centres) if centres else None,
        )

    def grouping(self, column: str, cells: Sequence[object]) -> Grouping:
        members = subgroups_of(cells)
        numbers = subgroup_numbers(members)
        # Counts grow with the number of sentences and ratios fall with it, so both shapes enter.
        length = np.column_stack([self._sentences, np.log(self._sentences), 1 / self._sentences])
        fits = {name: adjusted_means(x, numbers, length) for name, x in self._trees.items()}
        groups = [
            self.group(name, rows, {k: float(fit[0][index]) for k, fit in fits.items() if fit})
            for index, (name, rows) in enumerate(members.items())
        ]
        return Grouping(column, groups, {k: fit[1].p if fit else None for k, fit in fits.items()})


def _statistic(values: np.ndarray, adjusted: float | None = None) -> Statistic:
    sd = float(values.std(ddof=1)) if len(values) > 1 else None
    return Statistic(float(values.mean()), sd, adjusted)
