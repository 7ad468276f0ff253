import io
from dataclasses import replace

import pytest
from rich.cells import cell_len
from rich.console import Console

from seamline import check
from seamline.records import Analysis, Move, Segment
from seamline.reports.findings import findings
from seamline.reports.terminal import ROWS_A_PAGE, Summary, print_report
from tests.texts import BRIDGE

HOSTILE = "[bold]x[/nope] :bee: \x1b[2J\x1b]0;title\x07\x9b31m\u202e\udcff"


def report(analysis, width=80):
    console = Console(file=io.StringIO(), width=width)
    print_report(analysis, console)
    return console.file.getvalue()


def summary(analyses):
    console = Console(file=io.StringIO(), width=80)
    table = Summary(console)
    for analysis in analyses:
        table.add(analysis)
    table.close()
    return console.file.getvalue()


def test_a_score_that_a_run_on_lowered_is_explained():
    run_on = " and ".join(sentence.rstrip(".") for sentence in BRIDGE[1:])
    analysis = check(f"{BRIDGE[0]} {run_on}.")
    [finding] = [x for x in findings(analysis) if x.label == "Run-on"]
    assert (finding.sentence, finding.last) == (1, len(analysis.sentences) - 1)
    assert "Run-on · sentences 2–" in report(analysis)
    assert "1 run-on" in summary([analysis])


def test_several_weak_seams_in_a_row_are_pointed_out_without_a_flag():
    sound = check(" ".join(BRIDGE))

    def found(*weak):
        seams = [replace(x, strength=0.1 if x.sentence in weak else 0.9) for x in sound.seams]
        return [(x.label, x.sentence, x.last) for x in findings(replace(sound, seams=tuple(seams)))]

    assert found(2, 3, 4) == [("Loose stretch", 1, 4)]
    assert found(2, 3, 5) == []


def test_report_has_score_finding_move_and_outline(stray):
    lines = report(stray).splitlines()
    assert lines[:2] == ["essay.txt", "Coherence 71 of 100, smooth · 5 sentences in 1 paragraph"]
    assert " 1 Off topic · sentence 3, in paragraph 1" in lines
    assert "   They live on the roof. ‖ Tax forms are due in April." in lines
    assert " → It fits nowhere in this text." in lines
    assert "│  └─ tax (sentence 3) Tax forms are due in April." in lines
    assert "not a grade" in " ".join(lines)


def test_a_finding_number_sits_under_its_bar(stray):
    bars, numbers = report(stray).splitlines()[3:5]
    assert bars.index("▁") == numbers.index("1")


def test_a_text_without_a_score_gives_the_reason():
    output = report(Analysis("a.txt", "too_short", "Write two sentences or more."))
    assert output == "a.txt\nNo score: too short\nWrite two sentences or more.\n"


@pytest.mark.parametrize("width", [30, 80, 200])
def test_a_long_deep_text_fits_the_terminal(analysis_of, width):
    analysis = analysis_of(
        "Bees 🐝 make honey. " * 600,
        dict.fromkeys(range(5, 600, 50), "repetition"),
        segments=tuple(Segment(i, i, i - 1 if i else None, ("honey",)) for i in range(600)),
    )
    output = report(analysis, width)
    assert max(map(cell_len, output.splitlines())) <= width
    assert output.count("Mend seam") == 12
    assert "570 more topics" in output


def test_markup_and_escape_codes_stay_inert(analysis_of):
    analysis = analysis_of(f"One {HOSTILE}. Two {HOSTILE}.", {1: "abrupt"}, id=HOSTILE)
    unreadable = Analysis(HOSTILE, "unreadable", HOSTILE)
    for output in report(analysis), report(unreadable), summary([analysis, unreadable]):
        assert "[bold]x[/nope] :bee:" in output
        assert not set(output) & set("\x1b\x07\x9b\u202e\udcff")


def test_a_stream_that_is_not_unicode_gets_a_legible_report(stray):
    stream = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    print_report(stray, Console(file=stream))
    assert b"Seams  # _ # #" in stream.buffer.getvalue()


def test_summary_lists_every_text_and_counts(stray, analysis_of):
    good = analysis_of("One. Two.", id="b.txt", score=90.6)
    lines = summary([stray, good, Analysis("c.txt", "empty", "It is empty.")]).splitlines()
    assert lines[:6] == [
        "Text       Score  Band    Sentences  Weak seams",
        "essay.txt     71  smooth          5  1 off topic",
        "b.txt         91  smooth          2  none",
        "c.txt          –                     It is empty.",
        "",
        "3 texts: 2 scored, mean 81, 1 with weak seams; 1 empty",
    ]


def test_summary_prints_a_full_page_before_the_run_ends(stray):
    console = Console(file=io.StringIO())
    table = Summary(console)
    for _ in range(ROWS_A_PAGE + 1):
        table.add(stray)
    assert console.file.getvalue().count("essay.txt") == ROWS_A_PAGE


def test_a_move_goes_with_the_seam_that_touches_its_sentence(analysis_of):
    moves = tuple(Move(sentence, None, 0.3, "Move it.") for sentence in (0, 3))
    flags = {1: "abrupt", 3: "off_topic", 4: "abrupt"}
    found = findings(analysis_of("A. B. C. D. E.", flags, moves=moves))
    assert [finding.moves for finding in found] == [[moves[0]], [moves[1]], []]


def test_a_move_with_no_flag_beside_it_is_a_finding_of_its_own(analysis_of):
    moves = (Move(0, 2, 0.3, "Move it down."),)
    lines = report(analysis_of("A. B. C. D. E.", {3: "abrupt"}, moves=moves)).splitlines()
    assert "1 weak seam, 1 suggestion" in lines
    at = lines.index(" 2 Better elsewhere · sentence 1, in paragraph 1")
    assert lines[at + 1 : at + 3] == ["   A.", " → Move it down."]
