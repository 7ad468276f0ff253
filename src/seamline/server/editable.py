"""A file's text as the page's plain-text editor can hold it."""

from seamline.text.document import Block, Document
from seamline.text.parse import parse


def editable_text(document: Document) -> str:
    """The document's text, with Markdown marks wherever its structure would otherwise be lost.

    A heading in Word is a style, which plain text lacks: unmarked, it would be judged as a
    sentence, and the page would disagree with the command.
    """
    plain = parse(document.text, language=document.language)
    unmarked = set(document.blocks) - set(plain.blocks)
    judged = {sentence.start for sentence in plain.sentences}
    pieces, position = [], 0
    for block in document.blocks:
        if block in unmarked and (block.kind != "matter" or block.start in judged):
            pieces += [document.text[position : block.start], _markdown(document, block)]
            position = block.end
    # A table's cells are blocks of their own, and share one fence.
    return "".join(pieces).replace("\n~~~~\n\n~~~~\n", "\n") + document.text[position:]


def _markdown(document: Document, block: Block) -> str:
    text = document.text[block.start : block.end]
    match block.kind:
        case "heading":
            return "# " + " ".join(text.split())
        case "list_item":
            return "- " + " ".join(text.split())
        case "code" | "table" | "matter":
            return f"~~~~\n{text}\n~~~~"
    return text
