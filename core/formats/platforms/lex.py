"""An Amazon Lex V2 bot, or one of its locales."""

import re
from collections import defaultdict
from typing import Any

from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..reading import Reading
from .entity_parts import add_pattern, use_type
from .parts import add_intent, language_tag, list_of, parse_json_files, text_of
from .slots import SlotFiller

FALLBACK = "AMAZON.FallbackIntent"
MEMBER = re.compile(
    r"(?:^|/)(?:(?P<locale>[a-z]{2,3}_[A-Z0-9]{2,3})/)?"
    r"(?:Intents/[^/]+/(?:Intent|Slots/[^/]+/Slot)|SlotTypes/[^/]+/SlotType)\.json$"
)


def find(files: Bundle) -> list[str]:
    return [name for name in files if MEMBER.search(name)]


def read_files(files: Bundle, reading: Reading) -> None:
    slots = SlotFiller(reading)
    kinds: dict[str, dict[str, str]] = defaultdict(dict)  # intent's folder -> slot -> type
    intents = []
    for name, document in parse_json_files(files, find(files), reading).items():
        member = MEMBER.search(name)
        language = language_tag(member and member["locale"])
        if name.endswith("/SlotType.json"):
            _read_slot_type(document, language, slots, reading)
        elif name.endswith("/Slot.json"):
            kind = text_of(document.get("slotTypeName"))
            kinds[name.rsplit("/", 3)[0]][document["name"]] = kind
            use_type(reading, kind)
        else:
            intents.append((document, kinds[name.rpartition("/")[0]], language))
    for intent, own_kinds, language in intents:
        is_fallback = intent.get("parentIntentSignature") == FALLBACK
        texts = (
            slots.fill_braces(sample["utterance"], own_kinds, language)
            for sample in list_of(intent.get("sampleUtterances"))
        )
        add_intent(
            reading, OUT_OF_SCOPE if is_fallback else text_of(intent["name"]), texts, language
        )


def _read_slot_type(kind: Any, language: str, slots: SlotFiller, reading: Reading) -> None:
    values = (
        (
            (value.get("sampleValue") or {}).get("value"),
            [synonym["value"] for synonym in list_of(value.get("synonyms"))],
        )
        for value in list_of(kind.get("slotTypeValues"))
    )
    slots.define_list(text_of(kind["name"]), values, language)
    regex_filter = (kind.get("valueSelectionSetting") or {}).get("regexFilter") or {}
    add_pattern(reading, kind["name"], regex_filter.get("pattern"))
