"""The paper lower-cases every text, although its encoder is cased."""

from dataclasses import replace

from seamline.text.document import Sentence


def lower_case(sentence: Sentence) -> Sentence:
    """Words keep their offsets, so the rare letter that grows in lower case stays as it is."""
    letters = (x.lower() if len(x.lower()) == 1 else x for x in sentence.plain)
    return replace(sentence, plain="".join(letters))
