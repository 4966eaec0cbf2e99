"""Model-written messages that suit almost no chatbot."""

from pathlib import Path

from core import OUT_OF_SCOPE, Example

LINES = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
OFF_TOPIC_ROWS = [Example(line, OUT_OF_SCOPE) for line in LINES]
