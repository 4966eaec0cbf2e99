"""Rewrite a graph's large matrix products in 8-bit integers.

ONNX Runtime's own quantiser measures a scale on each batch, so a text's answer would depend on its
neighbours. Here a scale is either fixed or one token's own. First, SmoothQuant (Xiao et al. 2023)
moves the few very large channels from the activations into the weights.
"""

from collections import defaultdict
from dataclasses import replace
from functools import partial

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
    """Return the graph in int8. Without `fixed_scales` it is slower, and a little more precise."""
    products, start = _products_by_input(graph), 0
    steady = {node.output[0] for node in graph.nodes if node.op_type in STEADY_OPERATORS}
    rounded = replace(graph, nodes=[], arrays=dict(graph.arrays), prefix="int8.")
    for node in graph.nodes:
        siblings = products.get(node.input[0], []) if node.input else []
        if node not in siblings:
            rounded.nodes.append(node)
        elif node == siblings[0]:
            stop = start + len(_matrix(graph, node))
            is_fixed = fixed_scales and node.input[0] in steady
            _add_in_integers(rounded, siblings, ranges[start:stop], is_fixed)
            start = stop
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


def _add_in_integers(
    graph: Graph, products: list[onnx.NodeProto], ranges: Vectors, is_fixed: bool
) -> None:
    add, multiply = graph.add, partial(graph.add, "MatMulIntegerToFloat", domain="com.microsoft")
    matrices = [_matrix(graph, product) for product in products]
    largest_weights = np.max([abs(matrix).max(axis=1) for matrix in matrices], axis=0)
    migration = FIXED_MIGRATION if is_fixed else PER_TOKEN_MIGRATION
    smoothing = (ranges + 0.1) ** migration / (largest_weights + 1e-6) ** (1 - migration)
    if is_fixed:  # scale it so that the activations lie between −1 and 1
        smoothing *= HEADROOM * (ranges / smoothing).max()
    x = add("Mul", products[0].input[0], 1 / smoothing)
    if not is_fixed:
        token_scales = add("ReduceMax", add("Abs", x), [-1])
        x = add("Div", x, token_scales)
    x = add("QuantizeLinear", x, STEP, ZERO)
    for product, matrix in zip(products, matrices, strict=True):
        smoothed = matrix * smoothing[:, None]
        steps = abs(smoothed).max(axis=0) / MAX_WEIGHT + 1e-12
        factors = x, np.rint(smoothed / steps).astype(np.int8), STEP, steps, ZERO
        if is_fixed:
            multiply(*factors, name=product.output[0])
        else:
            add("Mul", multiply(*factors), token_scales, name=product.output[0])
