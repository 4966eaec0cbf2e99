"""Dialogflow ES's annotated phrases and its entity files."""

import re
from collections.abc import Container
from typing import Any

from ...examples.entities import Marked, join_pieces, pieces_of
from ..reading import Reading
from .entity_parts import add_pattern, entity_of_type
from .parts import list_of, text_of
from .slots import SlotFiller

SYSTEM_TYPES = {
    "number": "sys.number",
    "amount": "sys.unit-currency",
    "date": "sys.date",
    "time": "sys.time",
    "duration": "sys.duration",
    "ordinal": "sys.ordinal",
    "email": "sys.email",
}
IGNORED = "sys.ignore"  # an annotation that someone removed
REFERENCE = re.compile(r"(?<!\w)@((?:sys\.)?[\w-]+)(?::([\w-]+))?")  # @type:alias


def type_of(part: Any) -> str:
    name = text_of(part.get("meta")).removeprefix("@")
    return "" if name == IGNORED else name


def read_parts(parts: Any) -> Marked:
    """A phrase's `data`. An entity is named after its type, as its value list is."""
    return join_pieces(
        (text_of(part.get("text")), entity_of_type(type_of(part)), "") for part in list_of(parts)
    )


def write_parts(marked: Marked, own: Container[str] = ()) -> list[dict[str, Any]]:
    """`own` has the agent's entities, which go before a system type of the same name."""
    parts = []
    for words, entity, _ in pieces_of(*marked):
        kind = entity if entity in own else SYSTEM_TYPES.get(entity, entity)
        label = {"meta": f"@{kind}", "alias": entity.removeprefix("sys.")} if entity else {}
        parts.append({"text": words, **label, "userDefined": bool(entity)})
    return parts


def read_entity(
    name: str, entity: Any, entries: Any, language: str, slots: SlotFiller, reading: Reading
) -> None:
    values = []
    for entry in list_of(entries):
        value = text_of(entry.get("value"))
        if entity.get("isRegexp"):
            add_pattern(reading, name, value)
        elif REFERENCE.search(value):
            reading.note("Entity values that are made of other entities were left out.")
        else:
            values.append((value, list_of(entry.get("synonyms"))))
    slots.define_list(name, values, language)
