"""Build an ONNX graph whose weights stay NumPy arrays, so that changing it copies little."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ..model.graph_reader import EXACT, WORDS, Session, open_session
from ..model.tokens import Layout
from ..vectors import Vectors

OPSET, IR_VERSION = 23, 11
MAX_INLINE_SIZE = 100  # ONNX Runtime reads shapes and axes before it is given the other arrays
TIMES_TRANSPOSED = "FusedMatMul"  # takes weights as torch keeps them, which saves copying them
INPUTS = {
    **dict.fromkeys(Layout._fields, (TensorProto.INT64, ["rows", "width"])),
    "shares": (TensorProto.FLOAT, ["texts", "slots"]),
    EXACT: (TensorProto.BOOL, []),
    WORDS: (TensorProto.FLOAT, ["vocabulary", "channels"]),
}


@dataclass
class Graph:
    nodes: list[onnx.NodeProto] = field(default_factory=list)
    arrays: dict[str, Any] = field(default_factory=dict)
    outputs: list[str] = field(default_factory=list)
    words: Vectors | None = None  # the word table, if that is an input
    has_choice: bool = False  # of precision
    prefix: str = "n"  # of the names that it makes up

    def add(self, operator: str, *inputs: Any, name: str = "", **attributes: Any) -> str:
        """Append a node, and return its output's name. An input is such a name, or an array."""
        node = f"{self.prefix}{len(self.nodes)}"
        names = [x if isinstance(x, str) else f"{node}.{n}" for n, x in enumerate(inputs)]
        for key, x in zip(names, inputs, strict=True):
            if not isinstance(x, str):
                self.arrays[key] = np.asarray(x, order="C")
        self.nodes.append(helper.make_node(operator, names, [name or node], **attributes))
        return name or node

    def session(self, threads: int) -> Session:
        large = {name: array for name, array in self.arrays.items() if array.size > MAX_INLINE_SIZE}
        return open_session(self._model(large).SerializeToString(), large, threads)

    def to_bytes(self) -> bytes:
        return bytes(self._model({}).SerializeToString())

    def _model(self, left_out: dict[str, Any]) -> onnx.ModelProto:
        inputs = [*Layout._fields, *[WORDS] * (self.words is not None), *[EXACT] * self.has_choice]
        graph = helper.make_graph(
            self.nodes,
            "encoder",
            [helper.make_tensor_value_info(name, *INPUTS[name]) for name in inputs],
            list(map(_output, self.outputs)),
        )
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
        model.graph.initializer.extend(
            _placeholder(array, name) if name in left_out else numpy_helper.from_array(array, name)
            for name, array in self.arrays.items()
        )
        return model


def with_choice_of_precision(exact: Graph, rounded: Graph) -> Graph:
    """Return one graph that runs the first if its input `exact` is true, and else the second."""
    first, second = (
        helper.make_graph(graph.nodes, "branch", [], list(map(_output, graph.outputs)))
        for graph in (exact, rounded)
    )
    choice = helper.make_node("If", [EXACT], exact.outputs, then_branch=first, else_branch=second)
    return Graph(
        [choice], exact.arrays | rounded.arrays, exact.outputs, exact.words, has_choice=True
    )


def _output(name: str) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, None)


def _placeholder(array: Any, name: str) -> TensorProto:
    return TensorProto(
        name=name,
        dims=array.shape,
        data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
        data_location=TensorProto.EXTERNAL,
        external_data=[onnx.StringStringEntryProto(key="location", value=name)],
    )
