"""Load and run an encoder with torch."""

import os

# Hugging Face's libraries read this as they load, and would else describe this computer to the hub.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
