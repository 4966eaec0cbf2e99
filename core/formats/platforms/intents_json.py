"""Read the `intents.json` of chatbot tutorials: tags, their patterns and their responses."""

from collections.abc import Iterator
from typing import Any

from ...examples.example import OUT_OF_SCOPE
from ..reading import Reading
from .parts import JsonIntent, add_json_intent, first_text, list_of, place_of, records_in, text_of
from .rules import Rules

FALLBACK_TAGS = ("fallback", "noanswer")
RULES = Rules(
    "intents.json", names_ignore_case=False, reserved_names=FALLBACK_TAGS, has_spans=False
)


def recognises(document: Any) -> bool:
    intents = document.get("intents") if isinstance(document, dict) else None
    return any({"tag", "patterns"} <= intent.keys() for intent in records_in(intents))


def intents_in(document: Any) -> Iterator[JsonIntent]:
    for record in document["intents"]:
        tag, patterns = text_of(record.get("tag")), record.get("patterns")
        texts = [patterns] if isinstance(patterns, str) else list_of(patterns)
        yield JsonIntent(
            OUT_OF_SCOPE if tag.lower() in FALLBACK_TAGS else tag, record, [("", texts)]
        )


def read(document: Any, reading: Reading) -> None:
    for intent in intents_in(document):
        tag, [(_, patterns)] = text_of(intent.record.get("tag")), intent.example_lists
        if tag != intent.name and any(patterns):
            reading.note(f"The patterns of “{tag}” were read as out of scope.")
        add_json_intent(reading, intent, lambda pattern, _: pattern)
        reply = first_text(intent.record.get("responses"))
        reading.reply(place_of(intent.name), reply, intent.name)
