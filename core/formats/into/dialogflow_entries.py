"""Add to the entries of an entity type, which Dialogflow ES and CX write alike."""

from typing import Any

from ...examples.entities import ListedValue
from .json_bot import JsonBot, add_missing, listed_in


def add_entry(
    bot: JsonBot, entries: list[Any], listed: ListedValue, *, maps_synonyms: bool, **fields: str
) -> None:
    """Add a value and its synonyms. In a plain list, an entry's only synonym is its value."""
    forms = [listed.value, *listed.synonyms]
    for value in forms[:1] if maps_synonyms else forms:
        entry = bot.record_in(entries, "value", {"value": value, "synonyms": [value], **fields})
        if maps_synonyms:
            add_missing(listed_in(entry, "synonyms"), forms)
    if listed.synonyms and not maps_synonyms:
        bot.warn("Their entity is a list without synonyms, so these became values", *forms[1:])
