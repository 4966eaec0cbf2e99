"""A LUIS app, or a list of its labelled utterances."""

from typing import Any

from ...examples.example import OUT_OF_SCOPE
from ..reading import Reading
from .parts import language_tag, list_of, records_in, skip_empty_intent, text_of

NONE_INTENT = "None"


def recognises(document: Any) -> bool:
    if isinstance(document, dict):
        return "luis_schema_version" in document or {"culture", "utterances"} <= document.keys()
    return any(
        {"text", "intent"} <= row.keys() and "startPos" in entity
        for row in records_in(document)
        for entity in records_in(row.get("entities"))
    )


def read(document: Any, reading: Reading) -> None:
    app = document if isinstance(document, dict) else {"utterances": document}
    declared = [intent["name"] for intent in list_of(app.get("intents"))]
    read_utterances(app.get("utterances"), declared, language_tag(app.get("culture")), reading)
    for number, pattern in enumerate(list_of(app.get("patterns")), 1):
        reason = "It is a pattern to match, not an example."
        reading.skip(f"Pattern {number}", text_of(pattern.get("pattern")), reason)


def read_utterances(rows: Any, declared: list[Any], language: str, reading: Reading) -> None:
    """CLU, which succeeded LUIS, has the same rows with a language and a data set added."""
    used = {NONE_INTENT}
    for number, row in enumerate(list_of(rows), 1):
        place = f"Utterance {number}"
        text, intent = text_of(row.get("text")), text_of(row.get("intent"))
        used.add(intent)
        if text_of(row.get("dataset")).lower() == "test":
            reading.skip(place, text, "It is marked as test data.")
        else:
            intent = OUT_OF_SCOPE if intent == NONE_INTENT else intent
            reading.add(place, text, intent, language_tag(row.get("language")) or language)
    for name in map(text_of, declared):
        if name not in used:
            skip_empty_intent(reading, name)
