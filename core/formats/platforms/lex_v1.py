"""An Amazon Lex V1 bot, or one of its intents."""

import re
from typing import Any

from ...examples.example import OUT_OF_SCOPE
from ..reading import Reading
from .entity_parts import add_pattern, use_type
from .lex import FALLBACK
from .parts import add_intent, add_reply, first_text, language_tag, list_of, records_in, text_of
from .slots import SlotFiller

VARIABLE = re.compile(r"\{\w+\}|\[\w+\]")  # a slot, a session attribute


def recognises(document: Any) -> bool:
    resource = document.get("resource") if isinstance(document, dict) else None
    return isinstance(resource, dict) and bool({"intents", "sampleUtterances"} & resource.keys())


def read(document: Any, reading: Reading) -> None:
    bot, slots = document["resource"], SlotFiller(reading)
    language = language_tag(bot.get("locale"))
    for kind in list_of(bot.get("slotTypes")):
        values = list_of(kind.get("enumerationValues"))
        listed = ((one["value"], list_of(one.get("synonyms"))) for one in values)
        slots.define_list(text_of(kind["name"]), listed, language)
        for setting in list_of(kind.get("slotTypeConfigurations")):
            add_pattern(reading, kind["name"], setting["regexConfiguration"]["pattern"])
    for intent in list_of(bot.get("intents", [bot])):
        is_fallback = intent.get("parentIntentSignature") == FALLBACK
        name = OUT_OF_SCOPE if is_fallback else text_of(intent["name"])
        kinds = {one["name"]: text_of(one.get("slotType")) for one in list_of(intent.get("slots"))}
        for kind in kinds.values():
            use_type(reading, kind)
        samples = list_of(intent.get("sampleUtterances"))
        texts = (slots.fill_braces(sample, kinds, language) for sample in samples)
        add_intent(reading, name, texts, language)
        add_reply(reading, name, _said(intent.get("conclusionStatement")), VARIABLE)
    add_reply(reading, OUT_OF_SCOPE, _said(bot.get("clarificationPrompt")), VARIABLE)


def _said(statement: Any) -> str:
    """Lex picks one message from each group."""
    groups: dict[str, str] = {}
    for message in records_in((statement or {}).get("messages")):
        if message.get("contentType") == "PlainText":
            groups.setdefault(str(message.get("groupNumber")), first_text(message.get("content")))
    return "\n".join(groups.values())
