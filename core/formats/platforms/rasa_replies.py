"""Find each intent's reply among a Rasa project's responses."""

import re
from typing import Any

from ...examples.example import OUT_OF_SCOPE, count_by_intent
from ..reading import Reading
from .parts import add_reply, first_text, records_in

FALLBACK, DEFAULT_RESPONSE = "nlu_fallback", "utter_default"
REPLY_KEY = re.compile(rb"(?m)(?:^|\xbf)(?:responses|rules) *:")  # \xbf ends a BOM
SLOT = re.compile(r"(?<!\{)(?:\{\{)*\{[\w.-]+\}")  # after any pairs of escaped braces


def escape_braces(reply: str) -> str:
    """Return the response that says this reply. Rasa fills responses in with `str.format`."""
    return reply.replace("{", "{{").replace("}", "}}")


def unescape_braces(response: str) -> str:
    return response.replace("{{", "{").replace("}}", "}")


def read_replies(documents: list[Any], reading: Reading) -> None:
    """Give each intent the response that a rule names for it, or else `utter_<intent>`."""
    responses: dict[str, Any] = {}
    action_of: dict[str, str] = {}
    for document in records_in(documents):
        if isinstance(document.get("responses"), dict):
            responses |= document["responses"]
        for rule in records_in(document.get("rules")):
            steps = records_in(rule.get("steps"))
            if len(steps) > 1 and not rule.get("condition") and "entities" not in steps[0]:
                first = records_in(steps[0].get("or")) or steps[:1]
                action = first_text(steps[1].get("action"))
                action_of = {first_text(step.get("intent")): action for step in first} | action_of
    for intent in dict.fromkeys([*count_by_intent(reading.rows), OUT_OF_SCOPE]):
        actions = [action_of.get(intent, ""), f"utter_{intent}"]
        if intent == OUT_OF_SCOPE:
            actions = [action_of.get(FALLBACK, ""), DEFAULT_RESPONSE, *actions]
        variations = [
            variation
            for action in actions
            for variation in records_in(responses.get(action))
            if not (variation.get("condition") or variation.get("channel"))
        ]
        add_reply(reading, intent, first_text(variations), SLOT, unescape_braces)
