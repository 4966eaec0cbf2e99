"""Read an Amazon Lex bot: V2's folder of files, or V1's single document."""

import re
from collections import defaultdict
from typing import Any

from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..reading import Reading
from .entity_parts import add_pattern
from .parts import (
    add_reply,
    first_text,
    folder_of,
    language_tag,
    list_of,
    parse_json_files,
    records_in,
    text_of,
)
from .slots import AMAZON_FALLBACK, SlotFiller

V2_FILE = re.compile(
    r"(?:^|/)(?:(?P<locale>[a-z]{2,3}_[A-Z0-9]{2,3})/)?"
    r"(?:Intents/[^/]+/(?:Intent|Slots/[^/]+/Slot)|SlotTypes/[^/]+/SlotType)\.json$"
)
VARIABLE = re.compile(r"\{\w+\}|\[\w+\]")  # a slot, a session attribute


def find(files: Bundle) -> list[str]:
    return list(filter(V2_FILE.search, files))


def read_files(files: Bundle, reading: Reading) -> None:
    slots, intents = SlotFiller(reading), []
    types: dict[str, dict[str, str]] = defaultdict(dict)  # by the intent's folder and the slot
    for name, document in parse_json_files(files, find(files), reading).items():
        match = V2_FILE.search(name)
        language = language_tag(match and match["locale"])
        if name.endswith("/SlotType.json"):
            _read_slot_type(document, language, slots, reading)
        elif name.endswith("/Slot.json"):
            types[name.rsplit("/", 3)[0]][document["name"]] = text_of(document.get("slotTypeName"))
        else:
            intents.append((document, folder_of(name), language))
    for intent, folder, language in intents:
        templates = (sample["utterance"] for sample in list_of(intent.get("sampleUtterances")))
        slots.add_templates(_intent_name(intent), templates, types[folder], language)


def _read_slot_type(slot_type: Any, language: str, slots: SlotFiller, reading: Reading) -> None:
    entries = (
        {
            "value": (entry.get("sampleValue") or {}).get("value"),
            "synonyms": [synonym["value"] for synonym in list_of(entry.get("synonyms"))],
        }
        for entry in list_of(slot_type.get("slotTypeValues"))
    )
    slots.define_type(slot_type["name"], entries, language)
    regex_filter = (slot_type.get("valueSelectionSetting") or {}).get("regexFilter") or {}
    add_pattern(reading, slot_type["name"], regex_filter.get("pattern"))


def _intent_name(intent: Any) -> str:
    is_fallback = intent.get("parentIntentSignature") == AMAZON_FALLBACK
    return OUT_OF_SCOPE if is_fallback else text_of(intent["name"])


def recognises_v1(document: Any) -> bool:
    resource = document.get("resource") if isinstance(document, dict) else None
    return isinstance(resource, dict) and bool({"intents", "sampleUtterances"} & resource.keys())


def read_v1(document: Any, reading: Reading) -> None:
    bot, slots = document["resource"], SlotFiller(reading)
    language = language_tag(bot.get("locale"))
    for slot_type in list_of(bot.get("slotTypes")):
        slots.define_type(slot_type["name"], list_of(slot_type.get("enumerationValues")), language)
        for setting in list_of(slot_type.get("slotTypeConfigurations")):
            add_pattern(reading, slot_type["name"], setting["regexConfiguration"]["pattern"])
    for intent in list_of(bot.get("intents", [bot])):
        name, declared = _intent_name(intent), list_of(intent.get("slots"))
        types = {slot["name"]: text_of(slot.get("slotType")) for slot in declared}
        slots.add_templates(name, list_of(intent.get("sampleUtterances")), types, language)
        add_reply(reading, name, _statement_text(intent.get("conclusionStatement")), VARIABLE)
    add_reply(reading, OUT_OF_SCOPE, _statement_text(bot.get("clarificationPrompt")), VARIABLE)


def _statement_text(statement: Any) -> str:
    """Return the first plain message of each group, as Lex says one from each."""
    groups: dict[str, str] = {}
    for message in records_in((statement or {}).get("messages")):
        if message.get("contentType") == "PlainText":
            groups.setdefault(str(message.get("groupNumber")), first_text(message.get("content")))
    return "\n".join(groups.values())
