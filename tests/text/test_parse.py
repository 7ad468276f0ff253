import cProfile
import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.splitting import AWKWARD_UNITS, repeated
from seamline.text.normal import normalise
from seamline.text.parse import MAX_CHARACTERS, parse, parse_blocks, parse_sentences
from tests.texts import BEES

SENTENCES = [sentence + "." for sentence in BEES[:-1].split(". ")]
CAFE = (
    "Zoë runs a well-known café in São Paulo. It opened in 1999. Dr. Ruiz - her first guest - "
    "still comes on Mondays. He reads the New York Times there."
)


def reading(document):
    """All that a model sees of a document."""
    return document.status, [
        (
            sentence.plain,
            [(word.plain_start, word.plain_end, word.content) for word in sentence.words],
            (sentence.paragraph, sentence.after_heading, sentence.list_item, sentence.dialogue),
        )
        for sentence in document.sentences
    ]


def plains(document):
    return [sentence.plain for sentence in document.sentences]


def content_words(document):
    return [
        document.text[w.start : w.end] for s in document.sentences for w in s.words if w.content
    ]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("", "empty"),
        (" \r\n\t\u00a0\ufeff\u200b", "empty"),
        ("Bees make honey.", "too_short"),
        ("bees make honey", "too_short"),
        ("NA", "too_short"),
        ("# Bees\n\nBees make honey.", "too_short"),
        ("Bees make honey. We sell it.", "ok"),
        ("3.5 4.0 2.5. 12 19 7. 100 200.", "not_prose"),
        ("?!... ---", "not_prose"),
        ("| hive | jars |\n|---|---|\n| The east one. | Ten of them. |", "not_prose"),
        ("hive\tjars\tyear\neast\t10\t2023\nwest\t12\t2024", "not_prose"),
        ("hive,jars,year\neast,10,2023\nwest,12,2024", "not_prose"),
        ("```\nThis is code. It looks like prose.\n```", "not_prose"),
        (
            "import os\n\ndef jars(hives):\n    # Count them all.\n    return 10 * hives\n",
            "not_prose",
        ),
        ("for (let i = 0; i < n; i++) {\n  total += jars[i];\n}\nconsole.log(total);", "not_prose"),
        ('{"hive": "east", "jars": 10, "tags": ["roof", "bees"]}', "not_prose"),
        ("SELECT hive, jars\nFROM harvest\nWHERE year = 2024;", "not_prose"),
        ("- eggs\n- brown sugar\n- two jars of honey", "not_prose"),
    ],
)
def test_status(text, status):
    document = parse(text)
    assert document.status == status
    assert (document.reason is None) == (status == "ok")
    assert bool(document.sentences) == (status != "empty")


def test_too_long_is_refused_by_every_entry():
    text = "a" * (MAX_CHARACTERS + 1)
    for document in (parse(text), parse_sentences([text]), parse_blocks([("paragraph", text)])):
        assert (document.status, document.sentences) == ("too_long", ())


def test_spans_slice_the_text_as_given():
    text = "  Cafe\u0301 🐝 opens. Soon.\r\n\r\nIt doesn’t  close."
    document = parse(text)
    assert [text[s.start : s.end] for s in document.sentences] == [
        "Cafe\u0301 🐝 opens.",
        "Soon.",
        "It doesn’t  close.",
    ]
    assert content_words(document) == ["Cafe\u0301", "opens", "Soon", "close"]
    assert [sentence.paragraph for sentence in document.sentences] == [0, 0, 1]


@pytest.mark.parametrize("text", [BEES, CAFE])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \n"])
def test_wrapping_changes_nothing(text, newline):
    expected = reading(parse(text))
    for width in range(20, 140):
        assert reading(parse(newline.join(textwrap.wrap(text, width)))) == expected, width


@pytest.mark.parametrize("text", [BEES, CAFE])
@pytest.mark.parametrize(
    "retype",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(". ", ".  "),
        lambda text: text.replace(". ", ".\t"),
        lambda text: "\ufeff" + text + "\x1a",
        lambda text: text.replace("o", "o\u00ad"),
        lambda text: textwrap.indent(textwrap.fill(text, 50), "    "),
        lambda text: textwrap.indent(textwrap.fill(text, 50), "> "),
        lambda text: f"\x1b[1;32m{text}\x1b[0m",
        lambda text: f"<p>{text}</p>",
    ],
)
def test_typing_changes_nothing(text, retype):
    assert reading(parse(retype(text))) == reading(parse(text))


def test_a_sentence_a_line_is_one_paragraph():
    assert reading(parse("\n".join(SENTENCES))) == reading(parse(BEES))


@pytest.mark.parametrize(
    "text",
    [
        f"{BEES}\n{CAFE}\n{BEES}",
        f"\t{BEES}\r\n\t{CAFE}\r\n\t{BEES}",
        f"{BEES}\u2029{CAFE}\u2029{BEES}",
        "\n".join(textwrap.fill(x, 60) for x in (BEES, CAFE, BEES)),
        "\n".join(textwrap.fill(x, 72, initial_indent="    ") for x in (BEES, CAFE, BEES)),
    ],
)
def test_paragraphs_without_blank_lines(text):
    assert reading(parse(text)) == reading(parse(f"{BEES}\n\n{CAFE}\n\n{BEES}"))


@pytest.mark.parametrize("place", ["live in", "on the"])
def test_a_blank_line_in_mid_sentence_is_no_paragraph(place):
    assert reading(parse(BEES.replace(f"{place} ", f"{place}\n\n"))) == reading(parse(BEES))


MARKDOWN = """---
title: Bees
---
# Our *bees*

Our **school** keeps [bees](https://example.org/a_(b)).[^1] The `bees` live in _two **hives**_
on the roof. ![A hive. It is white.](hive.png)

| Hive | Jars |
|------|------|
| It faces east. | It gave ten. |

```python
# Count the jars. Then print them.

print(20)
```

<!-- Check this figure.
It may be old. -->

Harvest
-------

1. Each hive gives ten
   jars of honey.
2. We sell the jars at the spring fair.

* * *

[^1]: Since 2019. They came from a farm.
"""


def test_markdown_leaves_only_its_prose():
    document = parse(MARKDOWN)
    assert plains(document) == SENTENCES
    assert [s.after_heading for s in document.sentences] == [False, False, True, False]
    assert [s.list_item for s in document.sentences] == [False, False, True, True]
    assert content_words(document) == content_words(parse(BEES))
    assert {block.kind for block in document.blocks} >= {"heading", "table", "code", "matter"}
    assert 0.3 < document.coverage < 0.7


def test_signs_that_are_not_markup_stay():
    text = "We get 2 * 5 * 2 jars from hive_one_east. That is <30 and >10 [see above]."
    assert " ".join(plains(parse(text))) == text


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Ada Okafor|Mr. Ruiz|Biology 101|4 May 2024|Our school's bees", ""),
        ("Name: Ada Okafor|Date: 04/05/2024", "Word count: 28"),
        ("Ada Okafor, Ph.D.|May 4, 2024.|Why Keep Bees?", "THE END."),
        ("Why do we keep bees?", ""),
        ("What a school can learn from the bees on its roof", ""),
        ("Dear Sir,", "Yours faithfully,|Ada Okafor|Head of Science, St. Mary's School"),
        ("12 Mill Lane,|Leeds|Dear Sir or Madam:", "Thanks,|Ada"),
        ("To whom it may concern:", "Sincerely, Ada Okafor"),
        ("Hi all,", "Best wishes,|A. Okafor|ada@example.org"),
        ("", "References|Okafor, A. (2019). Bees on roofs. Hive Press.|Ruiz, B. Honey. 2020."),
        ("", "Works Cited|Okafor, Ada. We keep bees and so can you. Hive Press, 2019."),
        (
            "",
            "## Sources|- The county's survey of hives, 2021. It is online.|- https://example.org",
        ),
        ("", "[1] A. Okafor. Bees on roofs. Hive Press, 2019.|[2] B. Ruiz. Honey, 2020."),
        ("", "Okafor, Ada. Bees on Roofs. Hive Press, 2019."),
        ("", "Okafor, A., & Ruiz, B. (2019). Bees on roofs. Apiary, 4(2), 1-9."),
    ],
)
def test_what_frames_the_prose_is_not_judged(before, after, gap):
    document = parse(f"{before}|{BEES}|{after}".replace("|", gap))
    assert reading(document) == reading(parse(BEES))
    assert document.coverage < 1


def test_a_letter_on_one_line():
    assert reading(parse(f"Dear @CAPS1, {BEES} Sincerely, @PERSON2")) == reading(parse(BEES))


def test_a_title_above_wrapped_prose():
    text = "Ada Okafor\nOur bees\n" + textwrap.fill(BEES, 60)
    assert reading(parse(text)) == reading(parse(BEES))


def test_an_italian_letter_goes_on_in_lower_case():
    body = "la nostra scuola alleva le api. Le api vivono sul tetto."
    assert " ".join(plains(parse(f"Gentile Preside,\n{body}\nCordiali saluti,\nAda"))) == body


STRAYS = ["Saturn has rings", "Copper conducts heat", "Tax forms are due in April"]


@pytest.mark.parametrize("stop", [".", ""])
@pytest.mark.parametrize("form", ["- {}", "• {}", "1) {}", "\n{}", "\n## Fact\n\n{}"])
def test_sentences_cannot_hide_in_lists_or_under_headings(form, stop):
    document = parse("\n".join([BEES, *(form.format(stray + stop) for stray in STRAYS)]))
    assert plains(document) == SENTENCES + [stray + stop for stray in STRAYS]


def test_sentences_cannot_hide_among_references():
    document = parse(f"{BEES}\n\nReferences\n\n" + "\n\n".join(f"{x}." for x in STRAYS))
    assert len(document.sentences) == 7


@pytest.mark.parametrize(
    "text",
    [
        f"{BEES}\n\nParis, France. In 2019 the city had many hives.",
        f"[1] The club began in 2019. It grew.\n\n{BEES}",
    ],
)
def test_prose_that_resembles_a_reference_is_judged(text):
    assert parse(text).coverage == 1


def test_an_unstyled_heading_starts_a_topic():
    document = parse(f"{BEES}\n\nThe café next door\n\n{CAFE}")
    assert [s.plain[:3] for s in document.sentences if s.after_heading] == ["Zoë"]


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ('Mara came in.\n\n"Are they angry?"\n\n"No," said Tom. He smiled.', [0, 1, 1, 0]),
        ("Mara came in. ‘They’re angry,’ she said. Tom’s hat fell.", [0, 1, 0]),
        ('He said, "They swarm. They leave. They return." We waited.', [1, 1, 1, 0]),
        ("Mara entrò.\n\n— Sono arrabbiate?\n\n— No, dormono.", [0, 1, 1]),
        ("Mara kam herein. „Sind sie böse?“, fragte sie. Er lachte.", [0, 1, 0]),
        ('The so-called "queen" lays eggs. We read "Hive Life" in class.', [0, 0]),
    ],
)
def test_dialogue(text, spoken):
    assert [sentence.dialogue for sentence in parse(text).sentences] == spoken


def test_placeholders_and_function_words_are_not_content():
    text = "@CAPS1 and Generic_Name don't sell [NAME]'s honey. XXX saw 12 of O'Neil's bees."
    assert content_words(parse(text)) == ["sell", "honey", "saw", "O'Neil", "bees"]


def test_elision_parts_words():
    assert content_words(parse("L'ape dell'isola vola. L’arnia è piena.", language="it")) == [
        *("ape", "isola", "vola", "arnia", "piena")
    ]


def test_given_sentences_keep_their_boundaries():
    document = parse_sentences([" We keep bees. Two hives. ", "", "# they swarm"])
    assert [document.text[s.start : s.end] for s in document.sentences] == [
        "We keep bees. Two hives.",
        "# they swarm",
    ]
    assert reading(parse_sentences(SENTENCES)) == reading(parse(BEES))


def test_blocks_from_a_file_format():
    blocks = [
        ("paragraph", "Ada Okafor"),
        ("heading", "Bees."),
        ("paragraph", " "),
        ("paragraph", BEES),
    ]
    document = parse_blocks([*blocks, ("table", "It faces east. It gave ten.")])
    assert document.text.startswith(f"Ada Okafor\n\nBees.\n\n{BEES}")
    assert reading(document) == reading(parse(BEES))


PIECES = [
    *("Bees ", "the hive", " and we ", "Dear Sir,", "Sincerely,", "References", "Dr.", "n't", "1."),
    *(
        ". ",
        "?",
        "\n",
        "\n\n",
        "\r\n",
        "\t",
        " ",
        "\u00a0",
        "\u00ad",
        "\u2060",
        "e\u0301",
        "\u0301",
    ),
    *("# ", "- ", "> ", "**", "_", "`", "```", "|", "---", "[a](b)", "[4]", "<b>", "&amp;", "<br>"),
    *("<p>", "</p>", "<li>", "<h1>", "&rsquo;", "&#10;", "_x000D_"),
    *('"', "'", "“", "”", "(", ")", "—", "…", "½", "ﬁ", "🐝", "蜂。", "\x00", "\ud800", "\x1c"),
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30))
def test_offsets_hold_for_any_text(pieces):
    for document in (
        parse("".join(pieces), language="en"),
        parse_sentences(pieces, language="en"),
        parse_blocks([("paragraph", piece) for piece in pieces], language="en"),
    ):
        text = document.text
        assert bool(document.sentences) == bool(normalise(text))
        cursor = 0
        for sentence in document.sentences:
            assert cursor <= sentence.start < sentence.end <= len(text)
            assert (
                text[sentence.start : sentence.end] == text[sentence.start : sentence.end].strip()
            )
            cursor = sentence.start
            for word in sentence.words:
                assert cursor <= word.start < word.end <= sentence.end
                assert word.plain_start < word.plain_end <= len(sentence.plain)
                cursor = word.end
            cursor = sentence.end


@pytest.mark.parametrize("unit", AWKWARD_UNITS)
def test_work_is_linear(unit):
    """Ten times the text takes ten times the calls. A quadratic step would make it a hundred.

    Work inside a regular expression makes no calls, so `benchmarks.splitting` times these too.
    """

    def calls(length):
        profile = cProfile.Profile()
        profile.runcall(parse, repeated(unit, length), language="en")
        return sum(entry.callcount for entry in profile.getstats())

    assert calls(10_000) < 15 * calls(1_000)


def test_a_web_forms_html_is_read_as_its_blocks():
    text = (
        '<p dir="ltr">Our school keeps bees.</p><h2>Honey</h2><p>It&rsquo;s sweet &#8211; very.</p>'
        "<ul><li>We sell it.</li><li>We eat it too.</li></ul>"
    )
    document = parse(text)
    assert [(x.plain, x.paragraph, x.after_heading, x.list_item) for x in document.sentences] == [
        ("Our school keeps bees.", 0, False, False),
        ("It's sweet - very.", 1, True, False),
        ("We sell it.", 2, False, True),
        ("We eat it too.", 3, False, True),
    ]
    assert text[document.sentences[2].start : document.sentences[2].end] == "We sell it."


def test_a_workbooks_escaped_returns_are_line_ends():
    document = parse("_x000D_\n".join(SENTENCES))
    assert [sentence.plain for sentence in document.sentences] == SENTENCES
