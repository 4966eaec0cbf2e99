"""Rewrite a graph's large matrix products in 8-bit integers.

ONNX Runtime's own quantiser gives a whole batch one scale, so a text's answer would depend on its
neighbours. Here each token gets its own, after SmoothQuant (Xiao et al. 2023) has moved the few
very large channels from the activations into the weights.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from ..model.tokens import Layout
from ..vectors import Vectors

MAX_WEIGHT = 63  # with larger ones, AVX2's 16-bit sums overflow
CONSTANTS: dict[str, Any] = {
    "int8.zero": np.array(128, dtype=np.uint8),
    "int8.step": np.array(1 / 127, dtype=np.float32),
    "int8.channels": np.array([-1]),
}


def quantise(source: Path, target: Path, samples: Layout) -> None:
    model = onnx.load(source)
    graph = model.graph
    tensors = {one.name: numpy_helper.to_array(one) for one in graph.initializer}
    products = defaultdict(list)  # by their input, which query, key and value share
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in tensors:
            products[node.input[0]].append(node)
    peaks = _peaks(model, list(products), samples)

    nodes = []
    for node in graph.node:
        siblings = products.get(node.input[0], []) if node.op_type == "MatMul" else []
        if node not in siblings:
            nodes.append(node)
        elif node == siblings[0]:
            nodes += _in_integers(siblings, peaks[node.input[0]], tensors)
    used = {name for node in nodes for name in node.input}
    stored = [numpy_helper.from_array(a, n) for n, a in (tensors | CONSTANTS).items() if n in used]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, graph.output, stored))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    onnx.save(model, target)


def _peaks(model: onnx.ModelProto, names: list[str], samples: Layout) -> dict[str, Vectors]:
    """The largest size that each channel of these tensors takes."""
    model.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    session = onnxruntime.InferenceSession(model.SerializeToString())
    del model.graph.output[-len(names) :]
    values = session.run(names, {one.name: getattr(samples, one.name) for one in model.graph.input})
    return {
        name: np.abs(value).reshape(-1, value.shape[-1]).max(axis=0)
        for name, value in zip(names, values, strict=True)
    }


def _in_integers(
    products: list[onnx.NodeProto], peaks: Vectors, tensors: dict[str, Any]
) -> Iterator[onnx.NodeProto]:
    """The nodes that stand in for them. What those need is added to `tensors`."""
    x, node = products[0].input[0], helper.make_node
    matrices = [tensors[product.input[1]] for product in products]
    smoothing = np.sqrt((peaks + 0.1) / (np.abs(np.hstack(matrices)).max(axis=1) + 1e-6))
    tensors[f"{x}.smoothing"] = 1 / smoothing
    yield node("Mul", [x, f"{x}.smoothing"], [f"{x}.smooth"])
    yield node("Abs", [f"{x}.smooth"], [f"{x}.size"])
    yield node("ReduceMax", [f"{x}.size", "int8.channels"], [f"{x}.scale"])
    yield node("Div", [f"{x}.smooth", f"{x}.scale"], [f"{x}.unit"])
    yield node("QuantizeLinear", [f"{x}.unit", "int8.step", "int8.zero"], [f"{x}.int8"])
    for product, matrix in zip(products, matrices, strict=True):
        y, smooth = product.output[0], matrix * smoothing[:, None]
        steps = tensors[f"{y}.steps"] = np.abs(smooth).max(axis=0) / MAX_WEIGHT + 1e-12
        tensors[f"{y}.weights"] = np.round(smooth / steps).astype(np.int8)
        inputs = [f"{x}.int8", f"{y}.weights", "int8.step", f"{y}.steps", "int8.zero"]
        yield node("MatMulIntegerToFloat", inputs, [f"{y}.unscaled"], domain="com.microsoft")
        yield node("Mul", [f"{y}.unscaled", f"{x}.scale"], [y])
