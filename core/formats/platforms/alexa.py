"""Read an Alexa skill's interaction model, or a skill package with a model for each locale."""

import re
from typing import Any

from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..reading import Reading
from .parts import language_tag, list_of, parse_json_files, text_of
from .slots import AMAZON_FALLBACK, SlotFiller

LOCALE_FILE = re.compile(r"(?:^|/)[a-z]{2}-[A-Z]{2}\.json$")


def recognises(document: Any) -> bool:
    return isinstance(document, dict) and any(
        isinstance(document.get(key), dict) for key in ("interactionModel", "languageModel")
    )


def read(document: Any, reading: Reading) -> None:
    _read_model(document, "", SlotFiller(reading))  # only the file's name has the locale


def find(files: Bundle) -> list[str]:
    return [name for name in filter(LOCALE_FILE.search, files) if b'"languageModel"' in files[name]]


def read_files(files: Bundle, reading: Reading) -> None:
    slots = SlotFiller(reading)
    for name, document in parse_json_files(files, find(files), reading).items():
        _read_model(document, language_tag(name.removesuffix(".json")[-5:]), slots)


def _read_model(document: Any, language: str, slots: SlotFiller) -> None:
    model = document.get("interactionModel", document)["languageModel"]
    for slot_type in list_of(model.get("types")):
        entries = (
            {"value": value} if isinstance(value, str) else value["name"]
            for value in list_of(slot_type.get("values"))
        )
        slots.define_type(slot_type["name"], entries, language)
    for intent in list_of(model["intents"]):
        name = OUT_OF_SCOPE if intent["name"] == AMAZON_FALLBACK else text_of(intent["name"])
        types = {slot["name"]: text_of(slot.get("type")) for slot in list_of(intent.get("slots"))}
        slots.add_templates(name, list_of(intent.get("samples")), types, language)
