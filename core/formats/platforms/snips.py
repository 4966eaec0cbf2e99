"""A Snips NLU dataset in JSON or YAML, or the bare intents of Snips's benchmarks."""

import re
from typing import Any

from ...examples.entities import join_pieces
from ..reading import Reading
from .parts import add_intent, language_tag, list_of, records_in, text_of
from .slot_types import SlotTypes
from .slots import Slot, SlotFiller

YAML_SLOT = re.compile(r"\[([^\[\]:]+)(?::([^\[\]]+))?\](?:\(([^()]*)\))?")  # [slot:type](words)


def recognises(document: Any) -> bool:
    return any(
        "text" in chunk
        for utterances in _intents(document).values()
        for utterance in records_in(utterances)[:1]
        for chunk in records_in(utterance.get("data"))
    )


def _intents(document: Any) -> dict[str, Any]:
    """Each with its utterances."""
    if not isinstance(document, dict) or "userSays" in document:  # Dialogflow's look the same
        return {}
    if not isinstance(intents := document.get("intents"), dict):
        return document
    return {name: one.get("utterances") for name, one in intents.items() if isinstance(one, dict)}


def read(document: Any, reading: Reading) -> None:
    types, language = SlotTypes(reading, "snips/"), language_tag(document.get("language"))

    def piece(chunk: Any) -> tuple[str, str, str]:
        kind = text_of(chunk.get("entity"))
        if slot := text_of(chunk.get("slot_name")) or kind:
            types.declare(slot, kind)
        return text_of(chunk["text"]), slot, ""

    for name, utterances in _intents(document).items():
        marked = (join_pieces(map(piece, list_of(one["data"]))) for one in list_of(utterances))
        add_intent(reading, name, marked, language)
    for kind, entity in (document.get("entities") or {}).items():
        for entry in list_of(entity.get("data")):
            synonyms = entry.get("synonyms") if entity.get("use_synonyms") is not False else []
            types.add_value(kind, entry["value"], synonyms)


def recognises_yaml(documents: list[Any]) -> bool:
    return any(one.get("type") == "intent" and "utterances" in one for one in records_in(documents))


def read_yaml(documents: list[Any], reading: Reading) -> None:
    """Its markup looks like Rasa's, but has the slot first and the words second."""
    slots = SlotFiller(reading)
    for one in records_in(documents):
        if one.get("type") == "entity":
            lists = ([v] if isinstance(v, str) else v for v in list_of(one.get("values")))
            slots.define_list(text_of(one["name"]), ((own[0], own[1:]) for own in lists), "")
    for one in records_in(documents):
        if one.get("type") == "intent":
            _read_yaml_intent(one, slots, reading)


def _read_yaml_intent(intent: Any, slots: SlotFiller, reading: Reading) -> None:
    kinds = {slot["name"]: text_of(slot["entity"]) for slot in list_of(intent.get("slots"))}

    def resolve(match: re.Match[str]) -> Slot:
        kind = match[2] or kinds.get(match[1], match[1])
        return Slot(match[1], kind.replace("snips/", "sys."), match[3] or "")

    texts = (slots.fill(text_of(t), YAML_SLOT, resolve, "") for t in list_of(intent["utterances"]))
    add_intent(reading, text_of(intent["name"]), texts)
