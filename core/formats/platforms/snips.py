"""A Snips NLU dataset, or the bare intents of Snips's benchmarks."""

from typing import Any

from ...examples.entities import joined
from ..reading import Reading
from .parts import add_intent, language_tag, list_of, records_in, text_of
from .slot_types import SlotTypes


def recognises(document: Any) -> bool:
    return any(
        "text" in chunk
        for utterances in _intents(document).values()
        for utterance in records_in(utterances)[:1]
        for chunk in records_in(utterance.get("data"))
    )


def _intents(document: Any) -> dict[str, Any]:
    """Each with its utterances."""
    if not isinstance(document, dict) or "userSays" in document:  # Dialogflow's look the same
        return {}
    if not isinstance(intents := document.get("intents"), dict):
        return document
    return {name: one.get("utterances") for name, one in intents.items() if isinstance(one, dict)}


def read(document: Any, reading: Reading) -> None:
    types, language = SlotTypes(reading, "snips/"), language_tag(document.get("language"))

    def piece(chunk: Any) -> tuple[str, str, str]:
        kind = text_of(chunk.get("entity"))
        if slot := text_of(chunk.get("slot_name")) or kind:
            types.declare(slot, kind)
        return text_of(chunk["text"]), slot, ""

    for name, utterances in _intents(document).items():
        marked = (joined(map(piece, list_of(one["data"]))) for one in list_of(utterances))
        add_intent(reading, name, marked, language)
    for kind, entity in (document.get("entities") or {}).items():
        for entry in list_of(entity.get("data")):
            synonyms = entry.get("synonyms") if entity.get("use_synonyms") is not False else []
            types.add_value(kind, entry["value"], synonyms)
