"""Other tools, run in an environment of their own: JSON texts on standard input, JSON out.

pip install sentence-transformers textdescriptives centering-lgram, and spaCy's en_core_web_md
"""

import json
import sys
from itertools import pairwise


def textdescriptives(texts):
    """For each text, each seam's offset and first-order coherence."""
    import spacy
    import textdescriptives  # noqa: F401 (registers its components)

    nlp = spacy.load("en_core_web_md", exclude=["ner", "lemmatizer", "tagger", "attribute_ruler"])
    nlp.add_pipe("textdescriptives/coherence")
    return [
        [
            (sentence.start_char, float(value))
            for sentence, value in zip(
                list(doc.sents)[1:], doc._.first_order_coherence_values, strict=False
            )
        ]
        for doc in nlp.pipe(texts, batch_size=32)
    ]


def sentence_transformers(texts):
    """Merely embeds the sentences, which come already split."""
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(
        "sentence-transformers/all-MiniLM-L6-v2",
        local_files_only=True,
        revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    )
    return len(model.encode([sentence for text in texts for sentence in text]))


def transformers(texts):
    """Merely runs ALBERT on the adjacent pairs, in batches of similar length."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    name = "albert/albert-base-v2"
    pinned = {"revision": "8e2f239c5f8a2c0f253781ca60135db913e5c80c", "local_files_only": True}
    tokenizer = AutoTokenizer.from_pretrained(name, **pinned)
    model = AutoModel.from_pretrained(name, **pinned)
    pairs = sorted((x for text in texts for x in pairwise(text)), key=lambda x: len("".join(x)))
    with torch.inference_mode():
        for start in range(0, len(pairs), 16):
            first, second = map(list, zip(*pairs[start : start + 16], strict=True))
            model(**tokenizer(first, second, padding=True, truncation=True, return_tensors="pt"))
    return len(pairs)


def lgram(texts):
    """centering-lgram's cohesion score."""
    from lgram import TextAnalyzer

    analyzer = TextAnalyzer("en_core_web_md")
    return [analyzer.analyze(text).overall_cohesion for text in texts]


if __name__ == "__main__":
    json.dump(globals()[sys.argv[1]](json.load(sys.stdin)), sys.stdout)
