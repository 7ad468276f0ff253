from seamline.server.editable import editable_text
from seamline.text.parse import parse, parse_blocks
from tests.texts import BEES


def judged(document):
    return [(x.plain, x.after_heading, x.list_item) for x in document.sentences]


def test_plain_text_and_markdown_are_untouched():
    text = f"# Bees\r\n\r\n{BEES}\r\n\r\n- One jar\r\n- Two jars\r\n\r\n```\r\nx = 1\r\n```\r\n"
    assert editable_text(parse(text)) == text


def test_a_styled_document_is_judged_as_the_command_judges_it():
    document = parse_blocks(
        [
            ("heading", "Our bees"),
            ("paragraph", BEES),
            ("heading", "We also grow beans."),
            ("list_item", "The beans climb the south wall."),
            ("list_item", "They flower in June."),
            ("table", "Beans sell well."),
            ("table", "Peas do not."),
            ("code", "Print the beans."),
            ("matter", "The beans in July."),
            ("paragraph", "The bees visit those flowers."),
        ]
    )
    text = editable_text(document)
    assert judged(parse(text)) == judged(document)
    assert text.count("~~~~") == 2
