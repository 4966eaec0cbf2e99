"""Write an encoder as an ONNX graph, from its weights and without torch."""
