"""All that needs torch to read text."""

import os

# Hugging Face's libraries read this as they load, and would else describe this computer to the hub.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
