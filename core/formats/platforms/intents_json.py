"""The `intents.json` of chatbot tutorials: a tag, its patterns and its responses."""

from typing import Any

from ...examples.example import OUT_OF_SCOPE
from ..reading import Reading
from .parts import add_intent, first_text, list_of, place_of, records_in, text_of

FALLBACK_TAGS = {"fallback", "noanswer"}


def recognises(document: Any) -> bool:
    intents = document.get("intents") if isinstance(document, dict) else None
    return any({"tag", "patterns"} <= intent.keys() for intent in records_in(intents))


def read(document: Any, reading: Reading) -> None:
    for intent in document["intents"]:
        tag, patterns = text_of(intent.get("tag")), intent.get("patterns")
        texts = [patterns] if isinstance(patterns, str) else list_of(patterns)
        if tag.lower() in FALLBACK_TAGS:
            if any(texts):
                reading.note(f"The patterns of “{tag}” were read as out of scope.")
            tag = OUT_OF_SCOPE
        add_intent(reading, tag, texts)
        reading.reply(place_of(tag), first_text(intent.get("responses")), tag)
