"""Self-contained HTML: a text's report, a class's index, and the parts that the page reuses."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from seamline.formats.streams import name_order
from seamline.records import Analysis
from seamline.reports import findings
from seamline.reports.chart import chart
from seamline.reports.marks import marked_blocks

# A parser would turn CR into LF and drop NUL, and every later mark would be out of place.
_VERBATIM = {ord("\r"): "&#13;", 0: "\ufffd"}
_SURROGATES = re.compile(r"[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class IndexEntry:
    """A row of a class's index. It keeps no text, so a large class needs little memory."""

    name: str
    link: str
    score: float | None
    band: str | None
    sentences: int
    remark: str

    @classmethod
    def of(cls, analysis: Analysis, file_name: str) -> "IndexEntry":
        """`file_name` is the report's path, relative to the index."""
        if analysis.score is None:
            remark = analysis.reason or findings.STATUS_LABELS[analysis.status]
        else:
            remark = findings.tally(analysis) or "none"
        link = quote(file_name, errors="surrogateescape")
        name = analysis.id or file_name
        return cls(name, link, analysis.score, analysis.band, len(analysis.sentences), remark)


def render_report(analysis: Analysis) -> str:
    """One file that can be mailed or printed."""
    return render("report.html", analyses=[analysis], title=analysis.id)


def stream_reports(analyses: Iterable[Analysis]) -> Iterator[str]:
    """The pieces of one file that holds many reports, each starting a printed page."""
    return _environment().get_template("report.html").generate(analyses=analyses, title=None)


def render_index(entries: Iterable[IndexEntry]) -> str:
    """Links to a class's reports. It is sorted by name, since a ranking would read as grades."""
    return render("index.html", entries=sorted(entries, key=lambda entry: name_order(entry.name)))


def render(template_name: str, **values: Any) -> str:
    """Fill a template. Every value is escaped."""
    return _environment().get_template(template_name).render(values)


def _verbatim(text: str) -> Markup:
    return Markup(str(escape(text)).translate(_VERBATIM))


def _encodable(value: Any) -> Any:
    """A file name that is not valid Unicode must not stop a report from being written."""
    return _SURROGATES.sub("\ufffd", value) if type(value) is str else value


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("seamline.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_encodable,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "verbatim": lambda text: _verbatim(_encodable(text)),
        "counted": findings.counted,
        "shorten": findings.shorten,
    }
    environment.globals |= {
        "NOT_A_GRADE": findings.NOT_A_GRADE,
        "STATUS_LABELS": findings.STATUS_LABELS,
        "by_sentence": findings.by_sentence,
        "chart_of": chart,
        "extent_of": findings.extent,
        "findings_of": findings.findings,
        "headline_of": findings.headline,
        "marked_blocks": marked_blocks,
        "outline_of": findings.outline,
    }
    return environment
