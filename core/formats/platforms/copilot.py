"""Read Copilot Studio's topics from one topic's YAML, or an agent's template, folder or solution."""

import re
from pathlib import PurePosixPath
from typing import Any

from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..reading import Reading
from .entity_parts import add_pattern, add_value
from .parts import (
    YamlFiles,
    add_intent,
    add_reply,
    first_text,
    list_of,
    place_of,
    records_in,
    text_of,
)

COMPONENT_FILE = re.compile(r"\.ya?ml$|(?:^|/)botcomponents/[^/]+/data$")
TOPIC = b"beginDialog:"
ENTITY = re.compile(rb"kind: *(?:ClosedList|Regex)Entity\b")
VARIABLE = re.compile(r"\{[^{}]+\}|^=")  # Power Fx


def recognises(documents: list[Any]) -> bool:
    return any("beginDialog" in _body(component) for component in _components(documents))


def read(documents: list[Any], reading: Reading, file: str) -> None:
    for component in _components(documents):
        body, metadata = _body(component), component.get("mcs.metadata") or {}
        name = text_of(
            component.get("displayName") or metadata.get("componentName")
        ) or _name_in_path(file)
        if "beginDialog" in body:
            _read_topic(body, name, reading)
        elif body.get("kind") == "RegexEntity":
            add_pattern(reading, name, body.get("pattern"))
        elif body.get("kind") == "ClosedListEntity":
            for item in list_of(body.get("items")):
                value = item.get("displayName") or item["id"]
                add_value(reading, name, value, list_of(item.get("synonyms")))


def find(files: Bundle) -> list[str]:
    names = list(filter(COMPONENT_FILE.search, files))
    if not any(TOPIC in files[name] for name in names):
        return []
    return [name for name in names if TOPIC in files[name] or ENTITY.search(files[name])]


def read_files(files: Bundle, reading: Reading) -> None:
    agent = YamlFiles(files, reading)
    for name in find(files):
        read(agent.parse(name), reading, name)


def _components(documents: list[Any]) -> list[dict[str, Any]]:
    return [
        component
        for document in records_in(documents)
        for component in records_in(document.get("components")) or [document]
    ]


def _body(component: dict[str, Any]) -> dict[str, Any]:
    return next(iter(records_in([component.get("dialog"), component.get("entity")])), component)


def _name_in_path(file: str) -> str:
    """Return “Hours” for `topics/Hours.mcs.yml`, or a solution's `cr1_shop.topic.Hours/data`."""
    path = PurePosixPath(file)
    if path.name == "data":
        return path.parent.name.rpartition(".")[2]
    return path.name.partition(".")[0]


def _read_topic(topic: dict[str, Any], name: str, reading: Reading) -> None:
    trigger = topic["beginDialog"]
    intent = trigger.get("intent") or {}
    if trigger.get("kind") == "OnUnknownIntent":
        name = OUT_OF_SCOPE
    elif trigger.get("kind") == "OnRecognizedIntent" or intent.get("triggerQueries"):
        name = text_of(intent.get("displayName")) or name
        phrases, description = list_of(intent.get("triggerQueries")), topic.get("modelDescription")
        if description:
            reading.describe(place_of(name), text_of(description), name)
        if phrases or not description:
            add_intent(reading, name, phrases)
    else:
        reading.skip(f"Topic “{name[:80]}”", name, "An event starts it, not a message.")
        return
    first = next(iter(records_in(trigger.get("actions"))), {})
    if first.get("kind") == "SendActivity":
        add_reply(reading, name, first_text(first.get("activity")), VARIABLE)
