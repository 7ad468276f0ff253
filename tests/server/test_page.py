"""The page, used as a writer uses it, in Chromium."""

import io
from pathlib import Path

import docx
import pytest
from playwright.sync_api import expect

import seamline
from benchmarks.live import settle
from seamline.reports.html import IndexEntry, render_index
from tests.texts import BEES

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
STRAY = "Octopuses have three hearts and can change colour in less than a second."
MARKUP = "<img src=x onerror=alert(1)><b>bold</b></textarea>&amp;"

expect.set_options(timeout=60_000)


def write(page, text):
    page.get_by_label("Your text").fill(text)
    settle(page)


def text_of(page):
    return page.get_by_label("Your text").input_value()


def drop(page, name, data):
    transfer = page.evaluate_handle(
        """([name, bytes]) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([new Uint8Array(bytes)], name));
          return transfer;
        }""",
        [name, list(data)],
    )
    page.dispatch_event("#editor", "drop", {"dataTransfer": transfer})


def marked(page, selector=".sentence"):
    return page.locator(f"#marks {selector}").all_text_contents()


def test_typing_updates_the_marks_to_match_the_library(page, example):
    write(page, example.replace(f"{STRAY} ", ""))
    assert STRAY not in marked(page, "mark")
    at = example.index(STRAY)
    page.evaluate("(at) => editor.setSelectionRange(at, at)", at)
    page.keyboard.type(f"{STRAY} ")
    settle(page)
    analysis = seamline.check(example)
    sentences = [example[x.start : x.end] for x in analysis.sentences]
    assert STRAY in marked(page, "mark")
    spans = (seam.about for seam in analysis.flagged)
    assert marked(page, ".weak") == [x for a, b in spans for x in sentences[a : b + 1]]
    expect(page.locator(".score b").first).to_have_text(f"{analysis.score:.0f}")


def test_a_move_is_one_click_and_undo_restores_the_text(page, example):
    page.get_by_role("button", name="Try an example").click()
    page.get_by_role("button", name="Move it", exact=True).first.click()
    expect(page.get_by_label("Your text")).not_to_have_value(example)
    assert sorted(text_of(page).split()) == sorted(example.split())
    page.get_by_role("button", name="Undo").click()
    assert text_of(page) == example


def test_the_keyboard_alone_removes_a_stray_sentence_and_undoes_that(page, example):
    page.keyboard.insert_text(example)
    settle(page)
    remove = page.locator(".finding", has_text="Octopuses").get_by_role("button", name="Remove it")
    for _ in range(12):
        if remove.evaluate("(button) => button === document.activeElement"):
            break
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Your text")).to_have_value(example.replace(f"{STRAY} ", ""))
    page.keyboard.press("Control+z")
    assert text_of(page) == example


def test_undo_never_discards_later_typing(page):
    write(page, "My own draft.")
    drop(page, "bees.txt", BEES.encode())
    expect(page.get_by_label("Your text")).to_have_value(BEES)
    page.keyboard.press("Control+End")
    page.keyboard.type("!")
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    page.keyboard.press("Control+z")
    assert text_of(page) == BEES
    page.get_by_role("button", name="Undo").click()
    assert text_of(page) == "My own draft."


def test_marks_slice_exactly_with_emoji_and_crlf(page):
    drop(
        page, "café.txt", "  Café 🐝 opens. Soon.\r\n\r\nIt doesn’t  close 👩‍👩‍👧 at all.".encode()
    )
    page.locator(".score").first.wait_for()
    assert marked(page) == ["Café 🐝 opens.", "Soon.", "It doesn’t  close 👩‍👩‍👧 at all."]
    assert page.locator("#marks").text_content() == text_of(page)


def test_a_finding_leads_to_its_sentence_after_emoji(page, example):
    write(page, "🐝🐝 " + example)
    page.locator(".finding", has_text="Octopuses").get_by_role("link").first.click()
    assert page.evaluate("editor.value.slice(editor.selectionStart)").startswith(STRAY)


@pytest.mark.parametrize("width", [320, 777, 1200])
def test_marks_lie_exactly_under_the_editors_words(page, example, width):
    page.set_viewport_size({"width": width, "height": 800})
    write(page, f"{example}\n\n\tWell-kept 🐝 bees  fly {'x' * 90} far. שלום עולם.\n")
    shifts = page.evaluate(
        """() => [...document.querySelectorAll("#marks .opening")].map((word) => {
          const before = document.createRange();
          before.setStart(marks, 0);
          before.setEndBefore(word);
          word.scrollIntoView({ block: "center" });
          const box = word.getClientRects()[0];
          const caret = document.caretPositionFromPoint(box.left + 1, box.top + box.height / 2);
          const leftToRight = /^\\w/.test(word.textContent);
          return leftToRight ? caret.offset - before.toString().length : 0;
        })"""
    )
    assert len(shifts) > 15
    assert set(shifts) == {0}
    assert page.evaluate("editor.scrollHeight <= editor.clientHeight")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_word_file_keeps_its_headings(page):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(BEES)
    document.add_heading("Taxes come next.")
    document.add_paragraph("Tax forms are due in April. The office sends them in March.")
    document.save(file)
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a file").click()
    chooser.value.set_files({"name": "a.docx", "mimeType": "", "buffer": file.getvalue()})
    page.locator(".score").first.wait_for()
    assert "# Taxes come next." in text_of(page)
    assert len(marked(page)) == 6


def test_a_bad_file_is_named_as_text_and_the_draft_stays(page):
    write(page, BEES)
    drop(page, f"{MARKUP}.docx", b"PK\x03\x04 cut short")
    expect(page.get_by_role("alert")).to_contain_text(f"{MARKUP}.docx was not opened.")
    expect(page.get_by_role("alert")).to_contain_text("damaged")
    assert text_of(page) == BEES
    assert page.locator("img").count() == 0


def test_markup_in_a_text_is_text(page):
    text = f"{BEES} Then {MARKUP} follows. {{{{ 7*7 }}}} ends it."
    write(page, text)
    assert page.locator("#marks").text_content() == text
    assert page.locator("img, #marks b").count() == 0


def test_a_failed_request_keeps_the_text_and_its_marks_and_can_be_retried(page, example):
    write(page, example)
    flagged = marked(page, "mark")
    page.route("**/page/check", lambda route: route.abort())
    page.keyboard.press("Control+Home")
    page.keyboard.type("🐝 ")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    assert text_of(page) == page.locator("#marks").text_content() == f"🐝 {example}"
    assert marked(page, "mark") == flagged
    expect(page.locator("[data-move]").first).to_be_disabled()
    page.unroute("**/page/check")
    page.get_by_role("button", name="Try again").click()
    settle(page)
    expect(page.get_by_role("alert")).to_be_hidden()


def test_a_late_answer_never_marks_a_newer_text(page):
    held = []
    page.route("**/page/check", lambda route: held.append(route), times=1)
    with page.expect_request("**/page/check"):
        page.get_by_label("Your text").fill(BEES)
    page.get_by_label("Your text").fill("Rain fell all night. The river rose.")
    held[0].continue_()
    settle(page)
    assert marked(page) == ["Rain fell all night.", "The river rose."]


def test_texts_without_a_score_say_why_and_an_empty_page_welcomes(page):
    write(page, "Bees make honey.")
    expect(page.get_by_role("heading", name="No score: too short")).to_be_visible()
    write(page, "")
    expect(page.get_by_role("button", name="Try an example")).to_be_visible()
    expect(page.get_by_role("button", name="Save report")).to_be_disabled()


def test_the_scorers_prediction_follows_the_chosen_prompt(page):
    write(page, BEES)
    expect(page.locator("#prediction .score")).to_have_text("1 on a scale of 1 to 4")
    page.get_by_label("Score as").select_option("hives")
    expect(page.locator("#prediction .score")).to_have_text("10 on a scale of 10 to 40")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 375)])
def test_axe_finds_nothing_on_the_page_the_report_or_the_index(
    page, example, tmp_path, scheme, width
):
    if not AXE.exists():
        pytest.skip("axe-core is missing: npm install --no-save axe-core@4")

    def violations():
        page.evaluate(AXE.read_text("utf-8"))
        found = page.evaluate("axe.run()")["violations"]
        return [(x["id"], x["impact"], x["nodes"][0]["html"]) for x in found]

    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    assert violations() == []
    page.get_by_role("button", name="Try an example").click()
    page.locator("[data-move]").first.wait_for()
    drop(page, "old.doc", b"old")
    expect(page.get_by_role("alert")).to_be_visible()
    assert violations() == []
    with page.expect_download() as download:
        page.locator("#save").click()
    download.value.save_as(tmp_path / "report.html")
    entries = [IndexEntry.of(seamline.check(x, id="a.txt"), "report.html") for x in (BEES, "")]
    (tmp_path / "index.html").write_text(render_index(entries), "utf-8")
    page.goto((tmp_path / "index.html").as_uri())
    assert violations() == []
    page.get_by_role("link", name="a.txt").first.click()
    expect(page.locator("mark", has_text=STRAY)).to_be_visible()
    assert violations() == []
