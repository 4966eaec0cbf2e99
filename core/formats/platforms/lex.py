"""An Amazon Lex V2 bot, or one of its locales."""

import re
from collections import defaultdict

from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..reading import Reading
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
            values = list_of(document.get("slotTypeValues"))
            samples = ((value.get("sampleValue") or {}).get("value") for value in values)
            slots.define(text_of(document["name"]), samples, language)
        elif name.endswith("/Slot.json"):
            kinds[name.rsplit("/", 3)[0]][document["name"]] = text_of(document.get("slotTypeName"))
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
