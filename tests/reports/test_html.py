from dataclasses import replace
from urllib.parse import unquote

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seamline.records import Analysis, JudgedSentence, Move, Seam, Segment
from seamline.reports.chart import MOST_COLUMNS, chart
from seamline.reports.html import IndexEntry, render_index, render_report, stream_reports
from seamline.text.parse import parse

MARKUP = "\"'><script>alert(1)</script><img src=x onerror=alert(1)>{{ 7*7 }}&amp;"


def tree(html):
    return lxml.html.fromstring(html.encode())


def unjudged(text):
    """The parser's sentences, with each one's second word as its focus."""
    document = parse(text, language="en")
    sentences = []
    for x in document.sentences:
        focus = (x.words[1].start, x.words[1].end) if len(x.words) > 1 else (None, None)
        word = text[focus[0] : focus[1]] if focus[0] else None
        sentences.append(JudgedSentence(x.start, x.end, x.paragraph, word, None, *focus))
    return Analysis(None, "too_short", "Short.", sentences=tuple(sentences), document=document)


def test_report_marks_explains_and_outlines(stray):
    page = tree(render_report(stray))
    [mark] = page.xpath("//mark")
    assert mark.text_content() == "Tax forms are due in April."
    finding = page.get_element_by_id(mark.get("aria-details"))
    assert "Mend seam 2." in finding.text_content()
    assert "It fits nowhere in this text." in finding.text_content()
    assert finding.xpath(".//a/@href") == ["#" + mark.get("id")]
    assert len(page.find_class("stitch")) == len(page.find_class("map")[0].xpath(".//rect")) == 4
    assert [x.text for x in page.find_class("thread-0") if x.tag == "span"] == ["honey", "honey"]
    assert page.xpath("//ul[@class='outline']/li/ul/li/a/text()") == ["tax"]
    assert "not a grade" in page.text_content()


def test_the_marks_are_on_the_sentences_that_a_flag_is_about(analysis_of):
    analysis = analysis_of("Tax is due. Bees fly. They hum. Mars is red. It is cold.")
    seams = list(analysis.seams)
    seams[0] = Seam(1, 0.1, "off_topic", "Cut it.", about=(0, 0))
    seams[2] = Seam(3, 0.1, "off_topic", "Cut them.", about=(3, 4))
    page = tree(render_report(replace(analysis, seams=tuple(seams))))
    marks = [mark.text_content() for mark in page.xpath("//mark")]
    assert marks == ["Tax is due.", "Mars is red.", "It is cold."]
    assert [x.text_content() for x in page.xpath("//*[@data-number]")] == ["Tax", "Mars"]
    assert "sentences 4–5" in page.find_class("finding")[1].text_content()


def test_report_is_self_contained_and_names_its_maker(stray):
    html = render_report(stray)
    assert '<meta name="generator" content="Seamline">' in html[:300]
    page = tree(html)
    assert not page.xpath("//script | //button")
    assert all(link.startswith(("#", "data:")) for _, _, link, _ in page.iterlinks())


def test_markup_is_shown_as_text_everywhere(analysis_of):
    analysis = analysis_of(
        f"One {MARKUP}. Two {MARKUP}.",
        {1: "abrupt"},
        id=MARKUP,
        notes=(MARKUP,),
        moves=(Move(1, 0, 0.2, MARKUP),),
        segments=(Segment(0, 1, None, (MARKUP,)),),
    )
    analysis = replace(analysis, seams=(replace(analysis.seams[0], message=MARKUP),))
    unreadable = Analysis(MARKUP, "unreadable", MARKUP)
    index = render_index(IndexEntry.of(x, f"{MARKUP}.html") for x in (analysis, unreadable))
    for html in render_report(analysis), render_report(unreadable), index:
        page = tree(html)
        assert not page.xpath("//script | //img | //*[@onerror]")
        assert MARKUP in page.text_content()


PIECES = ["Café", "🐝", " opens", ". ", "\r\n", "\n\n", "# ", "- ", "  ", "**", "<b>", "&", "Bees"]
PIECES += ["```\n", "| a | b |\n", "e\u0301", "\u00a0", "? ", "Dear Sir,\n", "\t", "> "]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_marks_slice_any_text_exactly(text):
    analysis = unjudged(text)
    [shown] = tree(render_report(analysis)).find_class("text")
    assert shown.text_content() == text
    assert [x.text_content() for x in shown.find_class("sentence")] == [
        text[x.start : x.end] for x in analysis.sentences
    ]


@pytest.mark.parametrize("status", ["empty", "too_long", "unreadable"])
def test_a_text_without_a_score_gets_its_reason(status):
    page = tree(render_report(Analysis("caf\udce9.txt", status, "Here is why.")))
    assert "Here is why." in page.text_content()
    assert page.xpath("//h1/text()") == ["caf\ufffd.txt"]
    assert not page.find_class("score")


def test_many_reports_in_one_file_keep_their_links_apart(stray):
    page = tree("".join(stream_reports(iter([stray, stray]))))
    ids = page.xpath("//@id")
    assert len(page.xpath("//article")) == 2
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in page.xpath("//a/@href")} <= set(ids)


def test_index_is_sorted_as_people_sort_and_its_links_are_files(stray):
    names = ["ann", "Bo 2", "Bo 10", "Émile #1?", "javascript:alert(1)", "Zoe"]
    entries = [IndexEntry.of(replace(stray, id=name), f"{name}.html") for name in names[::-1]]
    links = tree(render_index(entries)).xpath("//tbody//a")
    assert [link.text_content() for link in links] == names
    assert [unquote(link.get("href")) for link in links] == [f"./{name}.html" for name in names]
    assert not any(set(link.get("href")) & set("#?:") for link in links)


def test_the_chart_of_a_long_text_is_small_and_keeps_every_flag(analysis_of):
    drawn = chart(analysis_of("Bees like hives. Bees like a hive. " * 1000, {1234: "abrupt"}))
    assert len(drawn.bars) <= MOST_COLUMNS
    assert [bar.number for bar in drawn.bars if bar.flagged] == [1]
    assert [(thread.word, thread.sentences) for thread in drawn.threads] == [("hives", 2000)]
