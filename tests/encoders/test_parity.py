"""The int8 graphs and the torch back end against transformers itself."""

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from seamline.encoders.catalogue import ALBERT, MINILM
from seamline.encoders.checkpoint import Checkpoint
from seamline.encoders.graph import GraphWriter
from seamline.encoders.loading import load_encoder
from seamline.encoders.runtime import open_session
from seamline.encoders.sentences import encode_sentences
from seamline.seams.reader import WindowReader, reader_weights
from tests.texts import BEES

TEXTS = [BEES, "Saturn has rings.", "Nobody had told the café's owner about the 4.5 kg parcel."]


def reference(spec, text):
    model = AutoModel.from_pretrained(spec.folder(), attn_implementation="eager")
    inputs = AutoTokenizer.from_pretrained(spec.folder())(text, return_tensors="pt")
    with torch.no_grad():
        output = model(**inputs, output_hidden_states=True, output_attentions=True)
    layers = torch.cat(output.hidden_states).numpy()
    return inputs["input_ids"][0].numpy(), layers, output.attentions[-1][0].mean(0).numpy()


def cosine(first, second):
    norms = np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1)
    return np.vecdot(first, second) / norms


@pytest.mark.parametrize("spec", [MINILM, ALBERT], ids=str)
def test_float_graph_equals_transformers(spec):
    ids, layers, attention = reference(spec, BEES)
    chosen = [0, 3, len(layers) - 1]
    graph = GraphWriter(Checkpoint(spec.folder())).encoder(chosen, salience=True)
    session = open_session(graph.SerializeToString())
    ours = session.run(["layers", "salience"], {"ids": ids, "segments": np.zeros_like(ids)})
    np.testing.assert_allclose(ours[0], layers[chosen], atol=1e-2)
    np.testing.assert_allclose(ours[1], attention, atol=1e-4)


@pytest.mark.parametrize(("spec", "least"), [(MINILM, 0.99), (ALBERT, 0.93)], ids=str)
def test_int8_stays_close_to_transformers(spec, least):
    for text, ours in zip(TEXTS, encode_sentences(load_encoder(spec), TEXTS), strict=True):
        assert cosine(ours.vector, reference(spec, text)[1][-1].mean(0)) > least


def test_torch_batches_agree_with_onnx():
    onnx, batched = (
        encode_sentences(load_encoder(MINILM, layers=[3, -1], salience=True, device=device), TEXTS)
        for device in ("cpu", "torch")
    )
    for first, second in zip(onnx, batched, strict=True):
        assert cosine(first.layers, second.layers).mean() > 0.99
        np.testing.assert_allclose(first.salience, second.salience, atol=0.06)


@pytest.mark.parametrize("language", ["en", "it"])
def test_the_tuned_readers_agree_across_back_ends(language):
    sentences = BEES.replace(". ", ".|").split("|")
    texts = [[*sentences[:2], "Saturn has rings.", *sentences[2:]], sentences[:2]]  # one is padded
    weights = reader_weights(language)
    onnx, floats = (WindowReader(weights, x).read_many(texts) for x in ("cpu", "torch"))
    for first, second in zip(onnx, floats, strict=True):
        np.testing.assert_allclose(np.exp(first.joins), np.exp(second.joins), atol=0.15)
