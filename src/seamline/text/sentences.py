"""Sentence boundaries within one paragraph."""

import sentencex


def split_sentences(text: str, language: str = "en") -> list[tuple[int, int]]:
    """Return each sentence's (start, end) in code points, without surrounding whitespace."""
    spans = []
    cursor = 0
    for piece in sentencex.segment(language, text):
        if sentence := piece.strip():
            start = text.index(sentence, cursor)
            cursor = start + len(sentence)
            spans.append((start, cursor))
    return spans
