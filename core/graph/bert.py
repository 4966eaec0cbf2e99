"""The graph of a BERT, RoBERTa or MPNet encoder: what `Encoder.embed_with_states` computes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..model.graph_reader import STATES, VECTORS, WORDS
from ..model.tokens import FIRST_POSITION, MAX_TOKENS
from ..vectors import Vectors, softmax
from .nodes import Graph


class Network(NamedTuple):
    config: dict[str, Any]  # as transformers writes it
    weights: dict[str, Vectors]
    stored: dict[str, Any]  # the rest of the encoder, such as its dense layers and its readout

    @property
    def words(self) -> Vectors:
        return self.weights["embeddings.word_embeddings.weight"]


class AttentionNames(NamedTuple):
    """What an architecture calls the parts of a layer's attention."""

    inputs: tuple[str, ...] = ("self.query", "self.key", "self.value")
    output: str = "output.dense"
    norm: str = "output.LayerNorm"


NAMES = dict.fromkeys(("bert", "roberta", "xlm-roberta"), AttentionNames()) | {
    "mpnet": AttentionNames(("attn.q", "attn.k", "attn.v"), "attn.o", "LayerNorm")
}
OPERATORS = {"ReLU": "Relu", "GELU": "Gelu"}  # the other activations have torch's names
MPNET_BUCKETS, MPNET_MAX_DISTANCE = 32, 128


def is_bert_like(config: Mapping[str, Any]) -> bool:
    return (
        config["model_type"] in NAMES
        and config["hidden_act"] == "gelu"
        and not config.get("is_decoder")
    )


def encoder_graph(network: Network, *, with_states: bool = True) -> Graph:
    graph, stored = Graph(outputs=[VECTORS], words=network.words), network.stored
    add = graph.add
    layers = _Layers(graph, network).states()  # each (slots, width)
    if with_states:
        chosen = layers[0], layers[len(layers) // 2], layers[-1]
        graph.outputs.append(add("Concat", *chosen, axis=1, name=STATES))

    def pool(layer: str) -> str:
        x = add("MatMul", "shares", layer)
        for number, activation in enumerate(stored.get("dense", [])):
            x = _linear(graph, x, stored, f"dense.{2 * number}")
            x = add(OPERATORS.get(activation, activation), x)
        return x

    if "layer_logits" in stored:
        [shares] = softmax(stored["layer_logits"][None])
        x = add("Sum", *(add("Mul", pool(a), b) for a, b in zip(layers, shares, strict=True)))
    else:
        x = pool(layers[-1])
    if "projection.0.weight" in stored:
        hidden = add("Tanh", _linear(graph, x, stored, "projection.0"))
        x = _linear(graph, hidden, stored, "projection.1")
    add("LpNormalization", x, name=VECTORS)
    return graph


class _Layers:
    def __init__(self, graph: Graph, network: Network) -> None:
        self._graph, self._add = graph, graph.add
        self._config, self._weights, _ = network

    def states(self) -> list[str]:
        """The tokens' states before the first layer, and after each."""
        states, mask = [self._embed()], self._mask()  # (rows, width of the layout, width)
        for number in range(self._config["num_hidden_layers"]):
            states.append(self._layer(states[-1], mask, f"encoder.layer.{number}"))
        return [self._add("Flatten", one, axis=2) for one in states]

    def _embed(self) -> str:
        add, weights = self._add, self._weights
        first = FIRST_POSITION[self._config["model_type"]]
        places = weights["embeddings.position_embeddings.weight"][first:][:MAX_TOKENS]
        if (types := weights.get("embeddings.token_type_embeddings.weight")) is not None:
            places = places + types[0]
        words = add("Gather", WORDS, "tokens")
        return self._norm(words, add("Gather", places, "positions"), "embeddings.LayerNorm")

    def _mask(self) -> str:
        """What is added to the attention scores: (rows, 1 or heads, width, width)."""
        add = self._add
        together = add("Equal", *(add("Unsqueeze", "owners", [1, axis]) for axis in (2, 3)))
        bias: Any = np.float32(0)
        if (table := self._weights.get("encoder.relative_attention_bias.weight")) is not None:
            gaps = add("Sub", *(add("Unsqueeze", "positions", [axis]) for axis in (1, 2)))
            by_gap = add("Gather", table[mpnet_buckets()], gaps)
            bias = add("Transpose", by_gap, perm=[0, 3, 1, 2])
        return add("Where", together, bias, np.float32(-1e9))

    def _layer(self, x: str, mask: str, layer: str) -> str:
        add, names = self._add, NAMES[self._config["model_type"]]
        heads = self._config["num_attention_heads"]

        def linear(source: str, name: str) -> str:
            return _linear(self._graph, source, self._weights, f"{layer}.{name}")

        inputs = [linear(x, f"attention.{name}") for name in names.inputs]
        attended = add("Attention", *inputs, mask, q_num_heads=heads, kv_num_heads=heads)
        change = linear(attended, f"attention.{names.output}")
        x = self._norm(x, change, f"{layer}.attention.{names.norm}")
        change = linear(add("Gelu", linear(x, "intermediate.dense")), "output.dense")
        return self._norm(x, change, f"{layer}.output.LayerNorm")

    def _norm(self, x: str, change: str, name: str) -> str:
        scale, bias = (self._weights[f"{name}.{part}"] for part in ("weight", "bias"))
        total, epsilon = self._add("Add", x, change), self._config["layer_norm_eps"]
        return self._add("LayerNormalization", total, scale, bias, epsilon=epsilon)


def _linear(graph: Graph, x: str, weights: Mapping[str, Any], name: str) -> str:
    product, bias = graph.add("MatMul", x, weights[f"{name}.weight"].T), weights.get(f"{name}.bias")
    return product if bias is None else graph.add("Add", product, bias)


def mpnet_buckets() -> Any:
    """The row of MPNet's bias for each gap between two tokens. Negative gaps index from the end."""
    gaps = np.r_[:MAX_TOKENS, -MAX_TOKENS:0]
    half, near, sizes = MPNET_BUCKETS // 2, MPNET_BUCKETS // 4, np.abs(gaps)
    growth = np.log2(sizes.clip(near) / near) / np.log2(MPNET_MAX_DISTANCE / near)
    far = (near + growth * (half - near)).astype(int).clip(max=half - 1)
    return half * (gaps > 0) + np.where(sizes < near, sizes, far)
