"""The classifier and its folder. It needs no torch, so an export carries this package."""

import os

# ONNX Runtime reads this as it loads. Without it, it stores a device id and sends usage events.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
