import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seamline.encoders.catalogue import MINILM
from seamline.encoders.loading import load_encoder
from seamline.encoders.pairs import pair_tokens
from seamline.encoders.sentences import encode_sentences
from seamline.encoders.workers import ordered_map
from seamline.errors import SeamlineError
from tests.texts import BEES


def test_a_text_past_the_window_is_read_whole():
    text = BEES * 25 + " zebra"
    [encoded] = encode_sentences(load_encoder(MINILM, salience=True), [text])
    assert len(encoded.special) > 512
    assert text[slice(*encoded.offsets[-2])] == "zebra"
    assert np.isfinite(encoded.layers).all() and (encoded.salience > 0).all()


def test_states_do_not_depend_on_the_batch():
    encoder = load_encoder(MINILM)
    alone, beside = encode_sentences(encoder, [BEES]), encode_sentences(encoder, ["A" * 99, BEES])
    assert (alone[0].layers == beside[1].layers).all()


def test_special_tokens_in_a_text_are_text():
    tokenizer = load_encoder(MINILM).tokenizer
    assert tokenizer.encode("a [SEP] b").ids.count(tokenizer.token_to_id("[SEP]")) == 1


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 40), st.integers(0, 40), st.integers(8, 50))
def test_a_pair_keeps_the_words_beside_the_join(context_words, text_words, limit):
    encoder = load_encoder(MINILM)
    tokens = pair_tokens(
        encoder, "red " * context_words + "end", "start" + " blue" * text_words, limit
    )
    assert len(tokens.ids) == min(limit, context_words + text_words + 5)
    assert "end [SEP] start" in encoder.tokenizer.decode(tokens.ids, skip_special_tokens=False)


def test_ordered_map_is_lazy_ordered_and_nests():
    drawn = []
    source = (drawn.append(x) or x for x in range(10_000))
    results = ordered_map(lambda x: sum(ordered_map(abs, [x, -x])), source)
    assert [next(results) for _ in range(5)] == [0, 2, 4, 6, 8]
    assert len(drawn) < 5_000


@pytest.mark.parametrize(
    ("options", "message"), [({"layers": [7]}, "has 6 layers"), ({"device": "tpu"}, "choose cpu")]
)
def test_impossible_requests_are_named(options, message):
    with pytest.raises(SeamlineError, match=message):
        load_encoder(MINILM, **options)
