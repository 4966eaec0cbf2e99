"""Read Rasa's flows (CALM), which a description starts in place of examples."""

import re
from collections.abc import Iterator
from typing import Any

from ..reading import Reading
from .parts import first_text, records_in

FLOWS_KEY = re.compile(rb"(?m)(?:^|\xbf)flows *:")  # \xbf ends a BOM


def flows_in(document: dict[str, Any]) -> dict[str, Any]:
    flows = document.get("flows")
    named = flows.items() if isinstance(flows, dict) else ()
    return {name: flow for name, flow in named if isinstance(flow, dict) and "steps" in flow}


def read_flows(documents: list[Any], reading: Reading) -> None:
    """Describe the intent with examples that starts each flow, or else make the flow an intent."""
    with_examples = {intent for _, intent in reading.rows}
    for document in records_in(documents):
        for name, flow in flows_in(document).items():
            place = f"Flow “{name[:80]}”"
            if name.startswith("pattern_"):
                reading.skip(place, name, "It is one of Rasa's own conversation patterns.")
            elif first_text(flow.get("if")).lower() == "false":
                reading.skip(place, name, "Only another flow can start it.")
            else:
                intent = next(filter(with_examples.__contains__, _trigger_intents(flow)), name)
                description = " ".join(first_text(flow.get("description")).split())
                reading.describe(place, description, intent)


def _trigger_intents(flow: dict[str, Any]) -> Iterator[str]:
    for trigger in records_in(flow.get("nlu_trigger")):
        intent = trigger.get("intent")
        yield first_text(intent.get("name") if isinstance(intent, dict) else intent)
