"""Answer messages with a trained model. Nothing here needs torch, so an export carries it all."""

import os

# ONNX Runtime reads this as it loads. Without it, it stores a device id and sends usage events.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
