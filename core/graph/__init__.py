"""An encoder as an ONNX graph, written from its weights. It needs no torch."""
