"""An Alexa skill's interaction model, or a skill package with a model for each locale."""

import re
from typing import Any

from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..reading import Reading
from .entity_parts import use_type
from .parts import add_intent, language_tag, list_of, parse_json_files, text_of
from .slots import SlotFiller

FALLBACK = "AMAZON.FallbackIntent"
LOCALE_FILE = re.compile(r"(?:^|/)([a-z]{2}-[A-Z]{2})\.json$")


def recognises(document: Any) -> bool:
    return isinstance(document, dict) and any(
        isinstance(document.get(key), dict) for key in ("interactionModel", "languageModel")
    )


def read(document: Any, reading: Reading) -> None:
    _read_model(document, "", SlotFiller(reading), reading)  # only the file's name has the locale


def find(files: Bundle) -> list[str]:
    return [n for n in files if LOCALE_FILE.search(n) and b'"languageModel"' in files[n]]


def read_files(files: Bundle, reading: Reading) -> None:
    slots = SlotFiller(reading)
    for name, document in parse_json_files(files, find(files), reading).items():
        _read_model(document, language_tag(name.removesuffix(".json")[-5:]), slots, reading)


def _read_model(document: Any, language: str, slots: SlotFiller, reading: Reading) -> None:
    model = document.get("interactionModel", document)["languageModel"]
    for kind in list_of(model.get("types")):
        named = (
            {"value": value} if isinstance(value, str) else value["name"]
            for value in list_of(kind.get("values"))
        )
        values = ((name["value"], list_of(name.get("synonyms"))) for name in named)
        slots.define_list(text_of(kind["name"]), values, language)
    for intent in list_of(model["intents"]):
        name = text_of(intent["name"])
        kinds = {slot["name"]: text_of(slot.get("type")) for slot in list_of(intent.get("slots"))}
        for kind in kinds.values():
            use_type(reading, kind)
        texts = (
            slots.fill_braces(text, kinds, language) for text in list_of(intent.get("samples"))
        )
        add_intent(reading, OUT_OF_SCOPE if name == FALLBACK else name, texts, language)
