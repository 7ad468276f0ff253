"""An ONNX graph for a BERT-like encoder, written straight from its weights."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from seamline.encoders.checkpoint import Checkpoint, first_position
from seamline.encoders.protocol import Floats

_RUNTIME = "com.microsoft"  # ONNX Runtime's fused operators
_LOUD_CHANNELS = 16


def quantise(weight: Floats, peaks: Floats) -> tuple[Floats, np.ndarray, Floats]:
    """Return a factor for each input channel, and the (input, output) matrix as int8 with steps.

    A few channels carry values a hundred times the rest, and would leave the rest no precision.
    They are scaled down before rounding and their weights up (Xiao et al., SmoothQuant).
    Powers of two keep that exact, and the same on every machine.
    """
    ratio = np.sqrt(np.maximum(peaks, np.median(peaks) + 1e-6) / (np.abs(weight).max(1) + 1e-6))
    boost = np.exp2(np.clip(np.rint(np.log2(ratio / np.median(ratio))), 0, 5)).astype(np.float32)
    boosted = weight * boost[:, None]
    steps = np.abs(boosted).max(0) / 127 + np.float32(1e-12)
    return 1 / boost, np.rint(boosted / steps).astype(np.int8), steps


class GraphWriter:
    """Writes one graph: int8 given each product's input `peaks`, float without."""

    def __init__(
        self, checkpoint: Checkpoint, peaks: Mapping[str, Floats] | None = None, scope: str = ""
    ) -> None:
        self.checkpoint = checkpoint
        self.config = checkpoint.config
        self.peaks = peaks
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, TensorProto] = {}
        self.product_inputs: list[tuple[str, str]] = []
        self._names = (f"{scope}value{number}" for number in count())

    def encoder(self, layers: Sequence[int], *, salience: bool) -> onnx.ModelProto:
        """Takes `ids`, `segments` and any `members`; gives `layers` and, if asked, `salience`."""
        depth = max(layers)
        states = [self._embed()]
        if (
            self.checkpoint.shares_layers
            and self.peaks
            and not salience
            and min(layers) == depth > 0
        ):
            chosen = [self._repeat_layer(states[0], depth)]
        else:
            for layer in range(depth):
                states.append(self._layer(states[-1], layer, salience and layer == depth - 1))
            chosen = [states[layer] for layer in layers]
        self._add("Concat", *chosen, name="layers", axis=0)
        inputs = [_value(name, TensorProto.INT64, ["tokens"]) for name in ("ids", "segments")]
        if self.checkpoint.leanings is not None:
            inputs.append(_value("members", shape=["tokens", "slots"]))
        outputs = ["layers", "salience"] if salience else ["layers"]
        if self.peaks is None:
            outputs += [value for _, value in self.product_inputs]
        return _model(self._graph(inputs, [_value(name) for name in dict.fromkeys(outputs)]))

    def _graph(self, inputs: list[Any], outputs: list[Any]) -> onnx.GraphProto:
        return helper.make_graph(self.nodes, "encoder", inputs, outputs, [*self.constants.values()])

    def _add(self, operator: str, *inputs: str, name: str = "", **settings: Any) -> str:
        name = name or next(self._names)
        self.nodes.append(helper.make_node(operator, inputs, [name], **settings))
        return name

    def _constant(self, value: Any, name: str = "") -> str:
        name = name or next(self._names)
        self.constants[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def _norm_weights(self, module: str) -> tuple[str, str]:
        weight, bias = self.checkpoint.weight(module), self.checkpoint.bias(module)
        return self._constant(weight, f"{module}.weight"), self._constant(bias, f"{module}.bias")

    def _embed(self) -> str:
        def table(kind: str) -> Floats:
            return self.checkpoint.weight(f"embeddings.{kind}_embeddings")

        words = self._add("Gather", self._constant(table("word").astype(np.float16)), "ids")
        positions = self._constant(table("position")[first_position(self.config) :])
        total = self._add(
            "Sum",
            self._add("Cast", words, to=TensorProto.FLOAT),
            self._add("Slice", positions, self._constant([0]), self._add("Shape", "ids")),
            self._add("Gather", self._constant(table("token_type")), "segments"),
        )
        states = self._add(
            "LayerNormalization",
            self._add("Unsqueeze", total, self._constant([0])),
            *self._norm_weights("embeddings.LayerNorm"),
            epsilon=self.config["layer_norm_eps"],
        )
        if self.checkpoint.shares_layers:
            return self._float_product(states, ["encoder.embedding_hidden_mapping_in"], bias=True)
        return states

    def _float_product(self, states: str, modules: list[str], *, bias: bool) -> str:
        weight = self._constant(self.checkpoint.weight(*modules).T, f"{modules[0]}.weight")
        result = self._add("MatMul", states, weight)
        return self._add("Add", result, self._bias(modules)) if bias else result

    def _bias(self, modules: list[str]) -> str:
        return self._constant(self.checkpoint.bias(*modules), f"{modules[0]}.bias")

    def _product(self, states: str, *modules: str, bias: bool = False) -> str:
        key = modules[0]
        self.product_inputs.append((key, states))
        if self.peaks is None:
            return self._float_product(states, [*modules], bias=bias)
        weight, peaks = self.checkpoint.weight(*modules).T, self.peaks[key]
        # Rounding errors in a layer that is used again and again add up, and its loudest inputs
        # multiply them most. Keeping those few in float cuts ALBERT's error to a quarter.
        compounds = self.checkpoint.shares_layers and key == self.checkpoint.part(0, "contract")
        loud = np.argsort(-peaks, kind="stable")[: _LOUD_CHANNELS * compounds]
        quiet = np.ones(len(peaks), np.float32)
        quiet[loud] = 0
        factors, rounded, steps = quantise(weight * quiet[:, None], peaks)
        result = self._add(
            "DynamicQuantizeMatMul",
            self._add("Mul", states, self._constant(factors * quiet, f"{key}.factors")),
            self._constant(rounded, f"{key}.weight"),
            self._constant(steps, f"{key}.steps"),
            self._constant(np.zeros(len(steps), np.int8), f"{key}.zeros"),
            self._bias([*modules]) if bias else "",
            domain=_RUNTIME,
        )
        if not len(loud):
            return result
        loud_states = self._add("Gather", states, self._constant(loud), axis=2)
        return self._add(
            "Add", result, self._add("MatMul", loud_states, self._constant(weight[loud]))
        )

    def _layer(self, states: str, layer: int, salience: bool = False) -> str:
        def part(role: str) -> str:
            return self.checkpoint.part(layer, role)

        def add_and_norm(update: str, residual: str, role: str) -> str:
            return self._add(
                "LayerNormalization",
                self._add("Add", self._product(update, part(role), bias=True), residual),
                *self._norm_weights(part(f"{role}_norm")),
                epsilon=self.config["layer_norm_eps"],
            )

        projected = self._product(states, part("query"), part("key"), part("value"), bias=True)
        query, key, value = (next(self._names) for _ in range(3))
        self.nodes.append(helper.make_node("Split", [projected], [query, key, value], axis=2))
        heads = self.config["num_attention_heads"]
        inputs = [query, key, value]
        if self.checkpoint.leanings is not None:
            table = self._constant(self.checkpoint.leanings[None, layer])
            rows = self._add("MatMul", "members", table)
            inputs += ["", "", self._add("FusedMatMul", rows, "members", transB=1, domain=_RUNTIME)]
        attended = self._add("MultiHeadAttention", *inputs, num_heads=heads, domain=_RUNTIME)
        if salience:
            self._salience(query, key)
        states = add_and_norm(attended, states, "mix")
        expanded = self._add(
            self.checkpoint.activation,
            self._product(states, part("expand")),
            self._bias([part("expand")]),
            domain=_RUNTIME,
        )
        return add_and_norm(expanded, states, "contract")

    def _salience(self, query: str, key: str) -> None:
        """The attention weights, averaged over heads; the fused operator does not give them."""
        heads = self.config["num_attention_heads"]
        size = self.config["hidden_size"] // heads
        by_head = self._constant([-1, heads, size])
        scores = self._add(
            "FusedMatMul",
            self._add("Transpose", self._add("Reshape", query, by_head), perm=[1, 0, 2]),
            self._add("Transpose", self._add("Reshape", key, by_head), perm=[1, 0, 2]),
            transB=1,
            alpha=size**-0.5,
            domain=_RUNTIME,
        )
        self._add("ReduceMean", self._add("Softmax", scores), name="salience", axes=[0], keepdims=0)

    def _repeat_layer(self, states: str, times: int) -> str:
        """A loop holds ALBERT's one layer once, small enough to stay in the CPU's cache."""
        body = GraphWriter(self.checkpoint, self.peaks, scope="loop.")
        go_on = body._add("Identity", "go_on")
        result = body._layer("carried", 0)
        inputs = [
            _value("turn", TensorProto.INT64, []),
            _value("go_on", TensorProto.BOOL, []),
            _value("carried", shape=[1, "tokens", self.config["hidden_size"]]),
        ]
        graph = body._graph(inputs, [_value(go_on, TensorProto.BOOL, []), _value(result)])
        return self._add("Loop", self._constant(times), self._constant(True), states, body=graph)


def saturation_probe(width: int) -> onnx.ModelProto:
    """One product with the largest int8 weights: input `ones`, output `sums`."""
    constants = [
        numpy_helper.from_array(np.full((width, width), 127, np.int8), "weight"),
        numpy_helper.from_array(np.ones(1, np.float32), "step"),
    ]
    inputs = ["ones", "weight", "step"]
    node = helper.make_node("DynamicQuantizeMatMul", inputs, ["sums"], domain=_RUNTIME)
    return _model(helper.make_graph([node], "probe", [_value("ones")], [_value("sums")], constants))


def _model(graph: onnx.GraphProto) -> onnx.ModelProto:
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=8)


def _value(name: str, kind: int = TensorProto.FLOAT, shape: Any = None) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, shape)
