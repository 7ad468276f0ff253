import gzip
import io
import textwrap
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE

from seamline.formats.documents import read_document, read_stream
from seamline.formats.word_comments import Comment, write_comments
from seamline.text.parse import MAX_CHARACTERS
from tests.formats.samples import pdf, run, word
from tests.texts import BEES

CAFE = "The café’s owner buys most of them. She pays us in the autumn, when the season ends."
CHANGE = 'w:id="1" w:author="A"'


def plains(document):
    return [sentence.plain for sentence in document.sentences]


def kinds(document):
    return [(block.kind, document.text[block.start : block.end]) for block in document.blocks]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [CAFE, "«Niente».", "—Che c'è?", "Ça va.\r\nOui."])
def test_plain_text_is_decoded_exactly(text, encoding):
    assert read_document("a.txt", text.encode(encoding)).text == text


def test_gzip_is_unpacked():
    assert read_document("a.md.gz", gzip.compress(BEES.encode())).text == BEES


def test_tracked_changes_are_accepted():
    changed = (
        f"<w:p><w:pPr><w:rPr><w:del {CHANGE}/></w:rPr></w:pPr>{run('Our school keeps ')}"
        f"<w:del {CHANGE}>{run('goats', tag='delText')}</w:del>"
        f"<w:ins {CHANGE}>{run('bees')}</w:ins>{run(' secret', '<w:vanish/>')}"
        f"<w:moveFrom {CHANGE}>{run(' They live on the roof.')}</w:moveFrom></w:p>"
    )
    rest = (
        f"<w:p>{run('.')}<w:moveTo {CHANGE}>{run(' They live on ')}</w:moveTo>"
        f"<w:hyperlink>{run('the roof')}</w:hyperlink>"
        f"<w:r><w:instrText>PAGE</w:instrText></w:r>{run('.')}</w:p>"
    )
    document = read_document("a.docx", word(changed, rest))
    assert document.text == "Our school keeps bees. They live on the roof."


def test_word_styles_and_tables_give_the_blocks_their_kinds():
    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "A running header."
    file.add_paragraph(BEES)
    file.add_heading("Where it is sold.", 1)
    file.add_paragraph("The stall opens at nine.", "List Bullet")
    file.add_table(1, 1).cell(0, 0).text = "Jars were sold."
    file.add_paragraph(CAFE)
    file.save(stream := io.BytesIO())
    found = [kind for kind, _ in kinds(read_document("a.docx", stream.getvalue()))]
    assert found == ["paragraph", "heading", "list_item", "table", "paragraph"]


def test_a_heading_may_be_bold_type_or_a_templates_own_style():
    file = docx.Document()
    section = file.styles.add_style("Essay Section", WD_STYLE_TYPE.PARAGRAPH)
    section.base_style = file.styles["Heading 2"]
    file.add_paragraph(BEES)
    file.add_paragraph().add_run("Who buys it?").bold = True
    file.add_paragraph(CAFE)
    file.add_paragraph().add_run("She is never late.").bold = True
    file.add_paragraph("What comes next?", section)
    file.add_paragraph("Is it ").add_run("more bees?").bold = True
    file.save(stream := io.BytesIO())
    found = [kind for kind, _ in kinds(read_document("a.docx", stream.getvalue()))]
    assert found == ["paragraph", "heading", "paragraph", "paragraph", "heading", "paragraph"]


@pytest.mark.parametrize("gap", ["\n\n", "\n\t", "\n"])
def test_line_breaks_in_one_word_paragraph_are_read_as_in_plain_text(gap):
    text = f"Ann Lee\nYear 7\n\n{BEES}{gap}{CAFE}\n\nWord count: 45"
    document = read_document("a.docx", word(text))
    assert document.text == text
    assert document.sentences == read_document("a.txt", text.encode()).sentences
    assert [sentence.paragraph for sentence in document.sentences] == [0, 0, 0, 0, 1, 1]


def test_an_essay_in_a_worksheets_box_is_prose():
    box = f"<w:tbl><w:tr><w:tc><w:p>{run(BEES)}</w:p></w:tc></w:tr></w:tbl>"
    assert " ".join(plains(read_document("a.docx", word("Your answer", box)))) == BEES


def test_comments_land_on_their_sentences_and_change_no_text(tmp_path):
    styled = (
        f"<w:p>{run('  Our school keeps bees. The bees live', '<w:b/>')}"
        f"<w:ins {CHANGE}>{run(' in two hives. Each hive')}</w:ins>"
        "<w:r><w:tab/><w:t>gives honey. We sell it.</w:t></w:r></w:p>"
    )
    original = word("", styled, "", CAFE)
    document = read_document("a.docx", original)
    spans = [(sentence.start, sentence.end) for sentence in document.sentences]
    path = tmp_path / "notes.docx"
    write_comments(original, [Comment(*span, f"<{n}>") for n, span in enumerate(spans)], path)

    assert read_document("notes.docx", path.read_bytes()).text == document.text
    saved = docx.Document(path)
    assert len(saved.comments) == len(spans) == 6
    for comment, (start, end) in zip(saved.comments, spans, strict=True):
        between = saved.element.xpath(
            f"//w:t[preceding::w:commentRangeStart[@w:id={comment.comment_id}]"
            f" and following::w:commentRangeEnd[@w:id={comment.comment_id}]]/text()"
        )
        assert "".join(between) == document.text[start:end].replace("\t", "")
    assert "".join(saved.element.xpath("//w:r[w:rPr/w:b]/w:t/text()")).endswith("bees live")


def test_html_gives_its_main_content():
    page = f"""<html><head><title>Site</title><style>p {{}}</style></head><body>
        <nav><p>Home is where you start.</p></nav><main><h1>Bees &amp; honey</h1>
        <p>Our <b>school</b> keeps
           bees.<sup><a href="#1">[1]</a></sup><script>alert(1)</script> They <del>swim</del>fly.
        <div>{CAFE}<br><br>It is <span hidden>not </span>sweet.</div><pre>x = 1</pre>
        <ul><li><p>The stall opens at nine.</p></li></ul></main><p>We use cookies.</p>"""
    assert kinds(read_document("a.html", page.encode("cp1252"))) == [
        ("heading", "Bees & honey"),
        ("paragraph", "Our school keeps bees. They fly."),
        ("paragraph", CAFE),
        ("paragraph", "It is sweet."),
        ("code", "x = 1"),
        ("list_item", "The stall opens at nine."),
    ]


@pytest.mark.parametrize(
    "notes",
    [
        '<section role="doc-endnotes"><ol><li id="fn1"><p>{}</p></li></ol></section>',
        '<div id="sdfootnote1"><p>{}</p></div>',
    ],
)
def test_a_pages_banner_bold_headings_and_footnotes_are_not_judged(notes):
    page = f"""<header><p>The best blog in town. Read it now.</p></header>
        <p>{BEES}<a href="#fn1"><sup>1</sup></a></p><p><b>Who buys it?</b></p><p>{CAFE}</p>
        {notes.format("The fair is in May. It is free.")}"""
    judged = plains(read_document("a.html", page.encode()))
    assert " ".join(judged) == f"{BEES} {CAFE}".replace("’", "'")


def test_html_is_never_cut_short_in_silence():
    document = read_document("a.html", f"{'<div>' * 5000}{BEES}".encode())
    assert document.text == BEES or "nested" in document.reason
    assert read_document("a.html", b"").status == "empty"


def printed(lines, *, top=740, leading=14, x=72):
    return [(x, top - leading * number, 11, line) for number, line in enumerate(lines)]


@pytest.mark.parametrize("leading", [14, 28])
def test_a_pdfs_running_header_and_page_numbers_are_left_out(leading):
    lines = textwrap.wrap(BEES, 50) + textwrap.wrap(CAFE, 50)
    pages = [
        [
            (72, 800, 11, "Bees at school."),
            *printed(part, leading=leading),
            (290, 40, 11, f"- {n} -"),
        ]
        for n, part in enumerate((lines[:2], lines[2:4], lines[4:]), 1)
    ]
    assert read_document("a.pdf", pdf(*pages)).text.replace("\n\n", " ") == f"{BEES} {CAFE}"


def test_a_pdfs_headings_indents_hyphens_and_footnotes():
    first = [
        (72, 760, 18, "Bees"),
        *printed(
            [
                "Our school keeps bees, and they live on the roof of the li-",
                "brary. A well-known library keeper shows us how it's done.",
            ]
        ),
        (100, 712, 11, "The honey is sold at the fair, on a stall that is well-"),
        (72, 698, 11, "known to all of the parents who come there every year to"),
        (72, 100, 8, "1 The fair is in May."),
    ]
    document = read_document("a.pdf", pdf(first, printed(["buy it."])))
    assert document.text.split("\n\n") == [
        "Bees",
        "Our school keeps bees, and they live on the roof of the library. A well-known library "
        "keeper shows us how it's done.",
        "The honey is sold at the fair, on a stall that is well-known to all of the parents who "
        "come there every year to buy it.",
        "1 The fair is in May.",
    ]
    assert len(document.sentences) == 3


@pytest.mark.parametrize(
    ("lines", "joined"),
    [
        (["We keep bees, and there are now eighty-", "four hives on the roof."], "eighty-four"),
        (["We keep bees on top of the li-", "brary, where there is room for", "ten."], "library"),
    ],
    ids=["ragged", "justified"],
)
def test_a_hyphen_at_a_lines_end_is_dropped_only_where_words_are_being_split(lines, joined):
    assert joined in read_document("a.pdf", pdf(printed([*lines, *lines]))).text


def test_a_pdfs_bold_line_is_a_heading():
    bold = "BT /B 11 Tf 72 670 Td (Who buys it?) Tj ET"
    page = [*printed(textwrap.wrap(BEES, 60)), bold, *printed(textwrap.wrap(CAFE, 60), top=640)]
    assert ("heading", "Who buys it?") in kinds(read_document("a.pdf", pdf(page)))


def test_a_pdfs_columns_are_read_in_turn():
    lines = textwrap.wrap(BEES, 30)
    assert read_document("a.pdf", pdf(printed(lines[:3]) + printed(lines[3:], x=320))).text == BEES


SCAN = "q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"
LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ({'o' * 32}) /U ({'u' * 32}) >>"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.docx", word(BEES)[:900], "damaged"),
        ("a.docx", b"", "damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
        ("a.doc", b"\xd0\xcf\x11\xe0", ".docx"),
        ("a.pdf", b"%PDF-1.4 nothing", "damaged"),
        ("a.pdf", pdf(SCAN), "scanned"),
        ("a.pdf", pdf(f"{SCAN} BT /F 8 Tf 9 9 Td (Made with a phone) Tj ET"), "scanned"),
        ("a.pdf", pdf(printed([BEES]), trailer=LOCK), "encrypted"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "binary"),
        ("a.txt", b"{\\rtf1 Bees.}", "RTF"),
        ("a.txt.gz", b"plain", "damaged"),
        ("class.zip", word(BEES), "packed"),
        ("a.jsonl.zst", b"\x28\xb5\x2f\xfd\x24Bees.", "packed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_unreadable_with_its_cause(name, data, cause):
    document = read_document(name, data)
    assert document.status == "unreadable"
    assert cause in document.reason


def test_files_past_a_limit_are_refused_without_unpacking_them(monkeypatch):
    with zipfile.ZipFile(
        stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as file:
        file.writestr("word/document.xml", b" " * 40_000_000)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    assert read_document("a.docx", stream.getvalue()).status == "too_long"

    packed = gzip.compress(b"a " * MAX_CHARACTERS * 3, 1) * 200
    unpacking = gzip.GzipFile(fileobj=io.BytesIO(packed))
    assert read_stream("a.txt.gz", unpacking, None).status == "too_long"
    assert unpacking.tell() < 5 * MAX_CHARACTERS
