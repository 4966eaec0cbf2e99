"""An IBM Watson Assistant skill, of the dialog or the action kind."""

import re
from collections import Counter
from typing import Any

from ...examples.example import OUT_OF_SCOPE
from ..reading import Reading
from .parts import add_intent, add_reply, first_text, language_tag, list_of, records_in, text_of
from .slots import Slot, SlotFiller

SKILL_KEYS = {"dialog_nodes", "counterexamples", "workspace_id", "skill_id"}
# @entity, @entity:value or @entity:(a longer value)
ENTITY = re.compile(r"(?<!\w)@([\w-]+)(?::(?:([\w-]+)|\(([^()]+)\)))?")
VARIABLE = re.compile(r"<\?|\$[A-Za-z(]|(?<![\w.])@\w")


def recognises(document: Any) -> bool:
    if not isinstance(document, dict):
        return False
    skill = _skill(document)
    return "intents" in skill and (
        not SKILL_KEYS.isdisjoint(skill)
        or any(
            "intent" in intent and any("text" in e for e in records_in(intent.get("examples")))
            for intent in records_in(skill["intents"])
        )
    )


def read(document: Any, reading: Reading) -> None:
    skill = _skill(document)
    language = language_tag(document.get("language") or skill.get("language"))
    slots = SlotFiller(reading)
    entities = {text_of(e.get("entity")): e for e in list_of(skill.get("entities"))}
    for name, entity in entities.items():
        values = [v for v in list_of(entity.get("values")) if v.get("type") != "patterns"]
        slots.define(name, (value.get("value") for value in values), language)

    def resolve(match: re.Match[str]) -> Slot | str:
        if match[1] not in entities:
            return match[0]  # someone's handle
        return match[2] or match[3] or Slot(match[1], match[1])

    def add(name: str, examples: Any) -> None:
        texts = (text_of(example["text"]) for example in list_of(examples))
        add_intent(
            reading, name, (slots.fill(t, ENTITY, resolve, language) for t in texts), language
        )

    titles = _action_titles(skill)
    for intent in list_of(skill["intents"]):
        name = text_of(intent["intent"])
        add(titles.get(name, name), intent.get("examples"))
    add(OUT_OF_SCOPE, skill.get("counterexamples"))
    _read_replies(skill, reading)


def _read_replies(skill: dict[str, Any], reading: Reading) -> None:
    """From the top-level dialog nodes whose whole condition is one intent."""
    intents = {f"#{intent}": intent for _, intent in reading.rows}
    intents["anything_else"] = OUT_OF_SCOPE
    for node in records_in(skill.get("dialog_nodes")):
        name, output = intents.get(first_text(node.get("conditions"))), node.get("output")
        if name and isinstance(output, dict) and not (node.get("parent") or node.get("disabled")):
            said = [one for one in records_in(output.get("generic")) if "values" in one]
            text = "\n".join(filter(None, map(first_text, said))) or first_text(output)
            add_reply(reading, name, text, VARIABLE)


def _skill(document: dict[str, Any]) -> dict[str, Any]:
    workspace = document.get("workspace")
    return workspace if isinstance(workspace, dict) else document


def _action_titles(skill: dict[str, Any]) -> dict[str, str]:
    """An action's intent has a generated name, which stays only to tell equal titles apart."""
    titles = {
        text_of(intent): title
        for action in list_of(skill.get("actions"))
        if (intent := (action.get("condition") or {}).get("intent"))
        and (title := text_of(action.get("title")).strip())
    }
    uses = Counter(titles.values())
    return {name: f"{t} ({name})" if uses[t] > 1 else t for name, t in titles.items()}
