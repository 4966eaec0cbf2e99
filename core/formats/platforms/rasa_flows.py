"""Rasa's flows (CALM), which a description starts in place of examples."""

import re
from typing import Any

from ..reading import Reading
from .parts import first_text, records_in

FLOWS_KEY = re.compile(rb"(?m)(?:^|\xbf)flows *:")  # \xbf ends a BOM


def flows_in(document: dict[str, Any]) -> dict[str, Any]:
    flows = document.get("flows")
    named = flows.items() if isinstance(flows, dict) else ()
    return {name: flow for name, flow in named if isinstance(flow, dict) and "steps" in flow}


def read_flows(documents: list[Any], reading: Reading) -> None:
    """A flow is an intent of its own, unless an intent with examples already starts it."""
    with_examples = {intent for _, intent in reading.rows}
    for document in records_in(documents):
        for name, flow in flows_in(document).items():
            place = f"Flow “{name[:80]}”"
            if name.startswith("pattern_"):
                reading.skip(place, name, "It is one of Rasa's own conversation patterns.")
            elif first_text(flow.get("if")).lower() == "false":
                reading.skip(place, name, "Only another flow can start it.")
            else:
                intent = next((one for one in _triggers(flow) if one in with_examples), name)
                reading.describe(
                    place, " ".join(first_text(flow.get("description")).split()), intent
                )


def _triggers(flow: dict[str, Any]) -> list[str]:
    intents = [trigger.get("intent") for trigger in records_in(flow.get("nlu_trigger"))]
    return [first_text(one.get("name") if isinstance(one, dict) else one) for one in intents]
