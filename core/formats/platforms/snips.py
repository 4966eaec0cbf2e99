"""Read a Snips NLU dataset in JSON or YAML, or the bare intents of Snips's benchmarks."""

import re
from typing import Any

from ...examples.entities import join_pieces
from ..reading import Reading
from .parts import add_intent, language_tag, list_of, records_in, text_of
from .slots import Slot, SlotFiller, SlotTypes

YAML_SLOT = re.compile(r"\[([^\[\]:]+)(?::([^\[\]]+))?\](?:\(([^()]*)\))?")  # [slot:type](words)


def recognises(document: Any) -> bool:
    return any(
        "text" in chunk
        for utterances in _utterances_by_intent(document).values()
        for utterance in records_in(utterances)[:1]
        for chunk in records_in(utterance.get("data"))
    )


def _utterances_by_intent(document: Any) -> dict[str, Any]:
    if not isinstance(document, dict) or "userSays" in document:  # Dialogflow's look the same
        return {}
    if not isinstance(intents := document.get("intents"), dict):
        return document
    return {
        name: body.get("utterances") for name, body in intents.items() if isinstance(body, dict)
    }


def read(document: Any, reading: Reading) -> None:
    types, language = SlotTypes(reading, "snips/"), language_tag(document.get("language"))

    def read_chunk(chunk: Any) -> tuple[str, str, str]:
        type_name = text_of(chunk.get("entity"))
        if slot := text_of(chunk.get("slot_name")) or type_name:
            types.declare(slot, type_name)
        return text_of(chunk["text"]), slot, ""

    for name, utterances in _utterances_by_intent(document).items():
        chunks = (list_of(utterance["data"]) for utterance in list_of(utterances))
        add_intent(reading, name, (join_pieces(map(read_chunk, data)) for data in chunks), language)
    for type_name, entity in (document.get("entities") or {}).items():
        for entry in list_of(entity.get("data")):
            synonyms = entry.get("synonyms") if entity.get("use_synonyms") is not False else []
            types.add_value(type_name, entry["value"], synonyms)


def recognises_yaml(documents: list[Any]) -> bool:
    return any("utterances" in intent for intent in _of_type("intent", documents))


def _of_type(wanted: str, documents: list[Any]) -> list[dict[str, Any]]:
    return [document for document in records_in(documents) if document.get("type") == wanted]


def read_yaml(documents: list[Any], reading: Reading) -> None:
    slots = SlotFiller(reading)
    for entity in _of_type("entity", documents):
        lists = ([v] if isinstance(v, str) else v for v in list_of(entity.get("values")))
        entries = ({"value": forms[0], "synonyms": forms[1:]} for forms in lists)
        slots.define_type(entity["name"], entries, "")
    for intent in _of_type("intent", documents):
        _read_yaml_intent(intent, slots, reading)


def _read_yaml_intent(intent: Any, slots: SlotFiller, reading: Reading) -> None:
    types = {slot["name"]: text_of(slot["entity"]) for slot in list_of(intent.get("slots"))}

    def resolve(match: re.Match[str]) -> Slot:
        type_name = match[2] or types.get(match[1], match[1])
        return Slot(match[1], type_name.replace("snips/", "sys."), match[3] or "")

    texts = (slots.fill(text_of(t), YAML_SLOT, resolve, "") for t in list_of(intent["utterances"]))
    add_intent(reading, text_of(intent["name"]), texts)
