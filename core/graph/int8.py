"""Rewrite a graph's large matrix products in 8-bit integers.

ONNX Runtime's own quantiser gives a whole batch one scale, so a text's answer would depend on its
neighbours. Here each token gets its own, after SmoothQuant (Xiao et al. 2023) has moved the few
very large channels from the activations into the weights.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import onnx

from ..model.graph_reader import WORDS
from ..model.tokens import Layout
from ..threads import usable_cores
from ..vectors import Vectors
from .nodes import Graph, either

ACTIVATION_RANGES = "peaks"  # the name under which an adapter and a model store them
MAX_WEIGHT = 63  # with larger ones, AVX2's 16-bit sums overflow
STEP, ZERO = np.float32(1 / 127), np.uint8(128)


def measure_activation_ranges(graph: Graph, samples: Layout) -> Vectors:
    """The largest size that each channel of each product's input takes, end to end."""
    names = list(_products(graph))
    given = samples._asdict() | ({} if graph.words is None else {WORDS: graph.words})
    values = replace(graph, outputs=names).session(usable_cores()).run(names, given)
    return np.concatenate([np.abs(one).reshape(-1, one.shape[-1]).max(axis=0) for one in values])


def quantise(graph: Graph, ranges: Vectors) -> Graph:
    products, start = _products(graph), 0
    rounded = Graph([], dict(graph.arrays), graph.outputs, graph.words, prefix="int8.")
    for node in graph.nodes:
        siblings = products.get(node.input[0], []) if node.op_type == "MatMul" else []
        if node not in siblings:
            rounded.nodes.append(node)
        elif node == siblings[0]:
            stop = start + len(graph.arrays[node.input[1]])
            _add_in_integers(rounded, siblings, ranges[start:stop])
            start = stop
    used = {name for node in rounded.nodes for name in node.input}
    return replace(rounded, arrays={n: array for n, array in rounded.arrays.items() if n in used})


def with_int8(graph: Graph, ranges: Vectors | None) -> Graph:
    """A graph that can compute in either precision or, without ranges, in float32 alone."""
    return graph if ranges is None else either(graph, quantise(graph, ranges))


def _products(graph: Graph) -> dict[str, list[onnx.NodeProto]]:
    """Tokens' states times weights, by their input, which query, key and value share."""
    products = defaultdict(list)
    for node in _before_pooling(graph):
        if node.op_type == "MatMul" and node.input[1] in graph.arrays:
            products[node.input[0]].append(node)
    return products


def _before_pooling(graph: Graph) -> Iterator[onnx.NodeProto]:
    pooled = {"shares"}
    for node in graph.nodes:
        if pooled.isdisjoint(node.input):
            yield node
        else:
            pooled.update(node.output)


def _add_in_integers(graph: Graph, products: list[onnx.NodeProto], ranges: Vectors) -> None:
    x, add = products[0].input[0], graph.add
    matrices = [graph.arrays[product.input[1]] for product in products]
    largest = np.max([np.abs(matrix).max(axis=1) for matrix in matrices], axis=0)
    smoothing = np.sqrt((ranges + 0.1) / (largest + 1e-6))
    x, matrices = add("Mul", x, 1 / smoothing), [one * smoothing[:, None] for one in matrices]
    scale = add("ReduceMax", add("Abs", x), [-1])
    x = add("QuantizeLinear", add("Div", x, scale), STEP, ZERO)
    for product, matrix in zip(products, matrices, strict=True):
        steps = np.abs(matrix).max(axis=0) / MAX_WEIGHT + 1e-12
        weights = np.rint(matrix / steps).astype(np.int8)
        y = add("MatMulIntegerToFloat", x, weights, STEP, steps, ZERO, domain="com.microsoft")
        add("Mul", y, scale, name=product.output[0])
