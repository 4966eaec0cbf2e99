"""Write the graph of a BERT, RoBERTa or MPNet encoder, which computes what `Encoder` does."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..model.graph_reader import STATES, VECTORS, WORDS
from ..model.tokens import FIRST_POSITION, MAX_TOKENS
from ..vectors import Vectors, softmax
from .nodes import TIMES_TRANSPOSED, Graph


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


def encoder_graph(network: Network, *, with_states: bool = False) -> Graph:
    """Return the graph from a `Layout` to unit vectors and, if asked, to the tagger's states."""
    graph, stored = Graph(outputs=[VECTORS], words=network.words), network.stored
    add = graph.add
    layers = _token_states(graph, network)  # each (slots, width)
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


def _token_states(graph: Graph, network: Network) -> list[str]:
    """Add the transformer, and return the tokens' states before its first layer and after each."""
    add, (config, weights, _) = graph.add, network
    names, heads = NAMES[config["model_type"]], config["num_attention_heads"]

    def linear(x: str, name: str) -> str:
        return _linear(graph, x, weights, name)

    def add_and_norm(x: str, change: str, name: str) -> str:
        total, scale, bias = (
            add("Add", x, change),
            weights[f"{name}.weight"],
            weights[f"{name}.bias"],
        )
        return add("LayerNormalization", total, scale, bias, epsilon=config["layer_norm_eps"])

    first = FIRST_POSITION[config["model_type"]]
    places = weights["embeddings.position_embeddings.weight"][first:][:MAX_TOKENS]
    if (types := weights.get("embeddings.token_type_embeddings.weight")) is not None:
        places = places + types[0]
    words, mask = add("Gather", WORDS, "tokens"), _attention_mask(graph, weights)
    x = add_and_norm(words, add("Gather", places, "positions"), "embeddings.LayerNorm")
    states = [x]  # each (rows, width of the layout, width of the network)
    for layer in (f"encoder.layer.{number}" for number in range(config["num_hidden_layers"])):
        inputs = [linear(x, f"{layer}.attention.{name}") for name in names.inputs]
        attended = add("Attention", *inputs, mask, q_num_heads=heads, kv_num_heads=heads)
        change = linear(attended, f"{layer}.attention.{names.output}")
        x = add_and_norm(x, change, f"{layer}.attention.{names.norm}")
        hidden = add("Gelu", linear(x, f"{layer}.intermediate.dense"))
        x = add_and_norm(x, linear(hidden, f"{layer}.output.dense"), f"{layer}.output.LayerNorm")
        states.append(x)
    return [add("Flatten", x, axis=2) for x in states]


def _attention_mask(graph: Graph, weights: Mapping[str, Vectors]) -> str:
    """Return what is added to the attention scores: (rows, 1 or heads, width, width)."""
    add = graph.add
    same_text = add("Equal", *(add("Unsqueeze", "owners", [1, axis]) for axis in (2, 3)))
    bias: Any = np.float32(0)
    if (table := weights.get("encoder.relative_attention_bias.weight")) is not None:
        gaps = add("Sub", *(add("Unsqueeze", "positions", [axis]) for axis in (1, 2)))
        bias = add("Transpose", add("Gather", table[mpnet_buckets()], gaps), perm=[0, 3, 1, 2])
    return add("Where", same_text, bias, np.float32(-1e9))


def _linear(graph: Graph, x: str, weights: Mapping[str, Any], name: str) -> str:
    x = graph.add(TIMES_TRANSPOSED, x, weights[f"{name}.weight"], transB=1, domain="com.microsoft")
    return graph.add("Add", x, weights[f"{name}.bias"]) if f"{name}.bias" in weights else x


def mpnet_buckets() -> Any:
    """Return the row of MPNet's bias for each gap between tokens. Negative gaps count from the end."""
    gaps = np.r_[:MAX_TOKENS, -MAX_TOKENS:0]
    half, near, sizes = MPNET_BUCKETS // 2, MPNET_BUCKETS // 4, np.abs(gaps)
    growth = np.log2(sizes.clip(near) / near) / np.log2(MPNET_MAX_DISTANCE / near)
    far = (near + growth * (half - near)).astype(int).clip(max=half - 1)
    return half * (gaps > 0) + np.where(sizes < near, sizes, far)
