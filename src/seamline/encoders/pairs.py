"""A context and a sentence as one sequence, and BERT's own judgement of whether one follows."""

import numpy as np
from safetensors import safe_open

from seamline.encoders.catalogue import EncoderSpec
from seamline.encoders.protocol import Encoder, Floats, Tokens
from seamline.errors import SeamlineError


def pair_tokens(encoder: Encoder, context: str, text: str, limit: int | None = None) -> Tokens:
    """Encode a pair in at most `limit` tokens, keeping the context's end and the text's start."""
    tokenizer = encoder.tokenizer
    first, second = (tokenizer.encode(x, add_special_tokens=False) for x in (context, text))
    room = min(limit or encoder.window, encoder.window) - tokenizer.num_special_tokens_to_add(True)
    pair = tokenizer.post_process(first, second)
    kept_second = min(len(second), max(room // 2, room - len(first)))
    body = np.flatnonzero(np.array(pair.special_tokens_mask) == 0)
    dropped = [
        *body[: max(0, len(first) - (room - kept_second))],
        *body[len(first) + kept_second :],
    ]
    ids, segments = (np.array(x, np.int64) for x in (pair.ids, pair.type_ids))
    return Tokens(np.delete(ids, dropped), np.delete(segments, dropped))


class NextSentenceHead:
    """The head that BERT was pretrained with: first-token states in, log-odds out."""

    def __init__(self, spec: EncoderSpec) -> None:
        modules = ("bert.pooler.dense", "cls.seq_relationship")
        names = [f"{module}.{kind}" for module in modules for kind in ("weight", "bias")]
        with safe_open(spec.folder() / "model.safetensors", "np") as file:
            if not set(names) <= set(file.keys()):
                raise SeamlineError(f"{spec.name} has no next-sentence head: choose a BERT model")
            self._pool, self._pool_bias, weight, bias = map(file.get_tensor, names)
        self._weight, self._bias = weight[0] - weight[1], bias[0] - bias[1]

    def __call__(self, states: Floats) -> Floats:
        # einsum sums each row in the same order, whatever rows come with it; BLAS does not.
        pooled = np.tanh(np.einsum("...i,oi->...o", states, self._pool) + self._pool_bias)
        odds: Floats = np.einsum("...i,i->...", pooled, self._weight) + self._bias
        return odds
