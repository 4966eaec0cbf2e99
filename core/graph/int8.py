"""Rewrite a graph's large matrix products in 8-bit integers.

ONNX Runtime's own quantiser measures a scale on each batch, so a text's answer would depend on its
neighbours. Here a scale is either fixed or one token's own. First, SmoothQuant (Xiao et al. 2023)
moves the few very large channels from the activations into the weights.
"""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import onnx

from ..model.graph_reader import run_session
from ..model.tokens import Layout
from ..threads import usable_cores
from ..vectors import Vectors
from .nodes import TIMES_TRANSPOSED, Graph

ACTIVATION_RANGES = "peaks"  # the key under which an adapter and a model store them
MAX_WEIGHT = 63  # with larger ones, AVX2's 16-bit sums overflow
STEP, ZERO = np.float32(1 / 127), np.uint8(128)
# GELU is never below −0.17, for which 24 of the 255 steps are kept.
GELU_STEP, GELU_ZERO, GELU_MIN_SCALE = (
    np.float32(1 / 231),
    np.uint8(24),
    np.float32(0.17 * 231 / 24),
)
# These operators' outputs vary little in size, so a fixed scale, which is faster, serves them.
STEADY_OPERATORS = ("LayerNormalization", "Attention")
HEADROOM = 1.25  # of a fixed scale over the measured range, as tuning moves the activations
FIXED_MIGRATION, PER_TOKEN_MIGRATION = 0.7, 0.5  # SmoothQuant's α


def measure_activation_ranges(graph: Graph, samples: Layout) -> Vectors:
    """Return the largest size that each channel of each product's input takes, end to end."""
    names = list(_products_by_input(graph))
    session = replace(graph, outputs=names).session(usable_cores())
    activations = run_session(session, names, graph.words, samples)
    return np.concatenate([abs(x).reshape(-1, x.shape[-1]).max(axis=0) for x in activations])


def quantise(graph: Graph, ranges: Vectors, *, fixed_scales: bool = True) -> Graph:
    """Return the graph in int8. `fixed_scales` are faster and rougher, and need `encoder_graph`'s."""
    products, start = _products_by_input(graph), 0
    steady = {node.output[0] for node in graph.nodes if node.op_type in STEADY_OPERATORS}
    bias_additions = {node.input[0]: node for node in graph.nodes if node.op_type == "Add"}
    rounded = replace(graph, nodes=[], arrays=dict(graph.arrays), prefix="int8.")
    replaced: set[str] = set()  # the outputs of additions that a product now includes
    for node in graph.nodes:
        siblings = products.get(node.input[0], []) if node.input else []
        if siblings and node == siblings[0]:
            stop = start + len(_matrix(graph, node))
            if fixed_scales and node.input[0] in steady:
                additions = [bias_additions[product.output[0]] for product in siblings]
                _add_with_fixed_scale(rounded, siblings, additions, ranges[start:stop])
                replaced.update(addition.output[0] for addition in additions)
            elif fixed_scales:
                _add_after_gelu(rounded, node)
            else:
                _add_with_token_scales(rounded, siblings, ranges[start:stop])
            start = stop
        elif node not in siblings and node.output[0] not in replaced:
            rounded.nodes.append(node)
    used = {name for node in rounded.nodes for name in node.input}
    return replace(rounded, arrays={n: array for n, array in rounded.arrays.items() if n in used})


def _products_by_input(graph: Graph) -> dict[str, list[onnx.NodeProto]]:
    """Return the products of tokens' states and weights. Query, key and value share an input."""
    products, pooled = defaultdict(list), {"shares"}
    for node in graph.nodes:
        if not pooled.isdisjoint(node.input):
            pooled.update(node.output)
        elif node.op_type in ("MatMul", TIMES_TRANSPOSED) and node.input[1] in graph.arrays:
            products[node.input[0]].append(node)
    return products


def _matrix(graph: Graph, product: onnx.NodeProto) -> Vectors:
    """Return a product's weights: (inputs, outputs)."""
    weights: Vectors = graph.arrays[product.input[1]]
    return weights.T if product.op_type == TIMES_TRANSPOSED else weights


def _add_with_fixed_scale(
    graph: Graph, products: list[onnx.NodeProto], additions: list[onnx.NodeProto], ranges: Vectors
) -> None:
    smoothing = _smoothing(graph, products, ranges, FIXED_MIGRATION)
    smoothing *= HEADROOM * (ranges / smoothing).max()  # so that activations lie within ±1
    x = graph.add("Mul", products[0].input[0], 1 / smoothing)
    x = graph.add("QuantizeLinear", x, STEP, ZERO)
    for product, addition in zip(products, additions, strict=True):
        weights = _matrix(graph, product) * smoothing[:, None]
        _add_integer_product(graph, x, weights, STEP, ZERO, addition.input[1], addition.output[0])


def _add_after_gelu(graph: Graph, product: onnx.NodeProto) -> None:
    """Give each token its own scale. GELU is hardly ever negative, so its largest output sets it."""
    add, x = graph.add, product.input[0]
    scales = add("Max", add("ReduceMax", x, [-1]), GELU_MIN_SCALE)
    steps = add("Reshape", add("Mul", scales, GELU_STEP), [-1])
    zeros = add("Expand", GELU_ZERO, add("Shape", steps))
    rows = add("QuantizeLinear", add("Flatten", x, axis=2), steps, zeros, axis=0)
    x = add("Reshape", rows, add("Shape", x))
    y = _add_integer_product(graph, x, _matrix(graph, product), GELU_STEP, GELU_ZERO)
    add("Mul", y, scales, name=product.output[0])


def _add_with_token_scales(graph: Graph, products: list[onnx.NodeProto], ranges: Vectors) -> None:
    add, smoothing = graph.add, _smoothing(graph, products, ranges, PER_TOKEN_MIGRATION)
    x = add("Mul", products[0].input[0], 1 / smoothing)
    scales = add("ReduceMax", add("Abs", x), [-1])
    x = add("QuantizeLinear", add("Div", x, scales), STEP, ZERO)
    for product in products:
        y = _add_integer_product(graph, x, _matrix(graph, product) * smoothing[:, None], STEP, ZERO)
        add("Mul", y, scales, name=product.output[0])


def _smoothing(
    graph: Graph, products: list[onnx.NodeProto], ranges: Vectors, alpha: float
) -> Vectors:
    """Return what each channel's activations are divided by, and its weights multiplied by."""
    largest = np.max([abs(_matrix(graph, product)).max(axis=1) for product in products], axis=0)
    return np.asarray((ranges + 0.1) ** alpha / (largest + 1e-6) ** (1 - alpha))


def _add_integer_product(
    graph: Graph, x: str, weights: Vectors, step: Any, zero: Any, bias: str = "", name: str = ""
) -> str:
    steps = abs(weights).max(axis=0) / MAX_WEIGHT + 1e-12
    inputs = x, np.rint(weights / steps).astype(np.int8), step, steps, zero, "", bias
    return graph.add("MatMulIntegerToFloat", *inputs, name=name, domain="com.microsoft")
