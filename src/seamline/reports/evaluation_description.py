"""The report on a corpus's trees and centres."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from seamline.centering.statistics import MARKED
from seamline.evaluation.describe import Description, Group, Grouping, Statistic
from seamline.reports.evaluation_layout import (
    UNDEFINED,
    Cell,
    Grid,
    Report,
    Section,
    figure,
    p_value,
)

_TITLES = {
    "segments": "Segments",
    "height": "Height",
    "normalised_height": "Normalised height",
    "leaf_proportion": "Proportion of leaves",
    "mean_arc_length": "Mean arc length",
    "max_arc_length": "Longest arc",
    "top_level_proportion": "Proportion at the top",
    "small": "Small trees",
}
MOST_GROUPS = 50


def description_report(description: Description, facts: Mapping[str, str]) -> Report:
    """`facts` name the data. A column's first groups are shown; the JSON record has them all."""
    groupings = description.by or [Grouping("", [description.overall], {})]
    notes = description.notes + [
        f"The tables show the first {MOST_GROUPS} of the {len(x.groups):,} values of {x.column}. "
        "Choose some with --only, or get them all with --json."
        for x in groupings
        if len(x.groups) > MOST_GROUPS
    ]
    outline = "focus segments" if description.settings.outline == "stack" else "topics"
    marked = MARKED if description.settings.unit == "piece" else ()
    if not marked:
        notes.append(
            "Of the function words, only pronouns can be centres here. --preset paper lets any "
            "word piece be one."
        )
    return Report(
        title="Trees and centres",
        facts={**facts, "Texts": f"{description.n:,}", "Outline": outline},
        sections=[section for grouping in groupings for section in _sections(grouping, marked)],
        notes=notes,
        method=[
            "A tree's nodes are a text's segments, under a virtual root. Height, leaves and arcs "
            "are divided by the number of segments. A small tree has a height under 3 and a "
            "normalised height under 0.2. A sentence's centre is its preferred centre.",
            f"Signature: {description.signature}",
        ],
    )


def _sections(grouping: Grouping, marked: Sequence[str]) -> Iterator[Section]:
    groups, where = grouping.groups[:MOST_GROUPS], grouping.column and f" by {grouping.column}"
    names = [group.name for group in groups]
    rows = [
        [Cell("Texts"), *(Cell(f"{x.n:,}") for x in groups)],
        [Cell("Sentences"), *(_spread(x.sentences, 1) for x in groups)],
        [Cell("Tokens"), *(_spread(x.tokens, 0) for x in groups)],
        [Cell("Most tokens"), *(Cell(f"{x.most_tokens:,}") for x in groups)],
        *([Cell(t), *(_spread(x.trees[k], 3) for x in groups)] for k, t in _TITLES.items()),
    ]
    yield Section(
        f"Trees{where}",
        "Most of these move with a text's length, and length often tracks the score.",
        [Grid(["Mean (SD)", *names], rows)],
    )
    if any(p is not None for p in grouping.p.values()):
        rows = [
            [
                Cell(title),
                *(Cell(figure(x.trees[k].adjusted)) for x in groups),
                Cell(p_value(grouping.p[k])),
            ]
            for k, title in _TITLES.items()
        ]
        yield Section(
            f"Trees{where}, controlled for length",
            "Each group's mean if its texts had as many sentences as everyone's. The p-value is "
            "for any difference between the groups that remains.",
            [Grid(["Adjusted mean", *names, "p"], rows)],
        )
    yield Section(
        f"Commonest centres{where}",
        "The share of the sentences that have each as their preferred centre.",
        [_top_centres(groups)],
    )
    rows = [
        [Cell("Any function word"), *(_share(x.function_word_share) for x in groups)],
        *(
            [Cell(f'"{word}"'), *(_share(x.centres.marked[word]) for x in groups)]
            for word in marked
        ),
        [Cell("Mean of all centres"), *(_share(x.centres.mean_share) for x in groups)],
        [Cell("SD of all centres"), *(_share(x.centres.sd_share) for x in groups)],
        [Cell("Distinct centres"), *(Cell(f"{x.centres.distinct:,}") for x in groups)],
    ]
    yield Section(
        f"Function words as centres{where}",
        "If these are no commoner than other centres, the parser is following content.",
        [Grid(["Share", *names], rows)],
    )


def _top_centres(groups: Sequence[Group]) -> Grid:
    columns = [[Cell(text, f"{share:.2%}") for text, share in x.centres.top] for x in groups]
    ranks = zip_longest(*columns, fillvalue=Cell(""))
    rows = [[Cell(str(rank)), *cells] for rank, cells in enumerate(ranks, 1)]
    return Grid(["Rank", *(group.name for group in groups)], rows, words=True)


def _spread(statistic: Statistic, digits: int) -> Cell:
    sd = "" if statistic.sd is None else f"({statistic.sd:,.{digits}f})"
    return Cell(f"{statistic.mean:,.{digits}f}", sd)


def _share(value: float | None) -> Cell:
    return Cell(UNDEFINED if value is None else f"{value:.2%}")
