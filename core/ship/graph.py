"""Trace a tuned encoder into an ONNX graph."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from ..encoder.device import using
from ..encoder.encoder import Encoder
from ..errors import TenshotError
from ..model.exported import STATES, VECTORS, OnnxEncoder
from ..model.tokens import Layout

OPSET = 20
TRACED = ["a text", "a longer text than that one", "and a third " * 20]
TOLERANCE = 1e-3


class _Traced(torch.nn.Module):
    def __init__(self, encoder: Encoder, with_states: bool) -> None:
        super().__init__()
        self.network, self.readout = encoder.network, encoder.readout
        self.dense = encoder.modules.dense
        self.forward = encoder.embed_with_states if with_states else encoder.embed_rows


def write_graph(
    encoder: Encoder, path: Path, samples: Sequence[str], *, with_states: bool = False
) -> OnnxEncoder:
    """Trace the encoder, and check it on `samples`, as a trace can fix the shapes that it saw."""
    axes = {name: {0: "rows", 1: "width"} for name in Layout._fields}
    outputs = {VECTORS: {0: "texts"}} | ({STATES: {0: "slots"}} if with_states else {})
    try:
        with using(encoder.device.name), warnings.catch_warnings(action="ignore"), torch.no_grad():
            torch.onnx.export(
                _Traced(encoder, with_states).eval(),
                tuple(encoder.rows(encoder.tokens.split(TRACED))),
                path,
                input_names=list(Layout._fields),
                output_names=list(outputs),
                dynamic_axes=axes | {"shares": {0: "texts", 1: "slots"}} | outputs,
                opset_version=OPSET,
                dynamo=False,  # the newer exporter is slower, and needs another library
            )
        exported = OnnxEncoder(path, encoder.tokens, "float32")
        for texts in (samples, samples[:1]):
            np.testing.assert_allclose(
                exported.encode(texts), encoder.encode(texts), atol=TOLERANCE
            )
    except OSError:
        raise
    except Exception as error:  # the tracer and the runtime raise many unrelated types
        raise TenshotError(
            f"This model’s encoder ({encoder.network.config.model_type}) cannot be written as ONNX; "
            "serve the trained model as it is, or train with a preset’s encoder."
        ) from error
    return exported
