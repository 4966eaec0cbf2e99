"""Trace an encoder that is not like BERT into an ONNX graph."""

import logging
import warnings
from collections.abc import Sequence
from functools import partial

import numpy as np
import torch
from onnx import numpy_helper

from ..encoder.device import using
from ..encoder.encoder import Encoder
from ..errors import TenshotError
from ..graph.nodes import OPSET, Graph
from ..model.graph_reader import STATES, VECTORS, GraphReader
from ..model.tokens import Layout

TRACED = ["a text", "a longer text than that one", "and a third " * 20]
TOLERANCE = 1e-3


class _Traced(torch.nn.Module):
    def __init__(self, encoder: Encoder, with_states: bool) -> None:
        super().__init__()
        self.network, self.readout = encoder.network, encoder.readout
        self.dense = encoder.modules.dense
        self._read = partial(encoder.forward, with_states=with_states)

    def forward(self, inputs: list[torch.Tensor]) -> object:
        return self._read(inputs)


def traced_graph(encoder: Encoder, samples: Sequence[str], *, with_states: bool) -> Graph:
    """Return the graph, checked on `samples`, as a trace can fix the shapes that it saw."""
    free = {0: torch.export.Dim.AUTO, 1: torch.export.Dim.AUTO}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    try:
        with using(encoder.device.name), warnings.catch_warnings(action="ignore"), torch.no_grad():
            program = torch.onnx.export(
                _Traced(encoder, with_states).eval(),
                (encoder.on_device(encoder.tokens.lay_out(encoder.tokens.split(TRACED))),),
                input_names=list(Layout._fields),
                output_names=[VECTORS, STATES] if with_states else [VECTORS],
                dynamic_shapes=([free] * len(Layout._fields),),
                opset_version=OPSET,
                verbose=False,
            )
        assert program
        traced = program.model_proto.graph
        arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in traced.initializer}
        for node in traced.node:  # the tracer notes where its code was, on the user's own disk
            node.ClearField("metadata_props")
        graph = Graph(list(traced.node), arrays, [output.name for output in traced.output])
        reader = GraphReader(encoder.tokens, None, graph.session)
        for texts in (samples, samples[:1]):
            np.testing.assert_allclose(reader.encode(texts), encoder.encode(texts), atol=TOLERANCE)
    except Exception as error:  # the tracer and the runtime raise many unrelated types
        raise TenshotError(
            f"This model’s encoder ({encoder.config['model_type']}) cannot be written as ONNX; "
            "serve the trained model as it is, or train with a preset’s encoder."
        ) from error
    return graph
