"""Rasa's synonym, lookup and regex blocks, and the Duckling kinds of its configuration."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from ...examples.entities import split_role
from ..reading import Reading
from .entity_parts import add_pattern, add_value, built_in_kinds
from .parts import first_text, records_in

BLOCK_KINDS = ("synonym", "regex", "lookup")
# It finds all of these unless it is told otherwise.
DUCKLING_KINDS = ("number", "amount-of-money", "time", "duration", "ordinal", "email")


class Block(NamedTuple):
    kind: str  # one of BLOCK_KINDS
    name: str
    lines: list[str]


def read_blocks(blocks: Iterable[Block], reading: Reading) -> None:
    """Call it after the examples: a synonym names no entity, so their marks have to tell."""
    marked: dict[str, dict[str, None]] = defaultdict(dict)  # a wording or value -> its entities
    for text, spans in reading.spans.items():
        for entity, start, end, value in spans:
            marked[(value or text[start:end]).lower()][split_role(entity)[0]] = None
    only_intents = {intent for _, intent in reading.rows}.difference(*marked.values())
    lists: dict[str, dict[str, list[str]]] = defaultdict(dict)  # entity -> value -> synonyms
    synonyms: dict[str, list[str]] = defaultdict(list)
    for kind, name, lines in blocks:
        if kind == "synonym":
            synonyms[name] += lines
        elif name in only_intents:
            reading.skip(f"The {kind} “{name[:80]}”", name, "It hints at an intent, not an entity.")
        elif kind == "regex":
            for line in lines:
                add_pattern(reading, name, line)
        else:
            for line in lines:
                lists[name].setdefault(line, [])
                marked[line.lower()][name] = None
    for value, others in synonyms.items():
        owners = marked.get(value.lower()) or {
            entity: None for other in others for entity in marked.get(other.lower(), ())
        }
        if not owners:
            reading.skip(f"The synonym “{value[:80]}”", value, "No entity has this value.")
        for entity in owners:
            for other in others:
                if other not in synonyms:
                    lists[entity].pop(other, None)  # a lookup lists it only so that it is found
            lists[entity][value] = others
    for entity, values in lists.items():
        for value, others in values.items():
            add_value(reading, entity, value, others)


def read_duckling(documents: list[Any], reading: Reading) -> None:
    for document in records_in(documents):
        for component in records_in(document.get("pipeline")):
            if first_text(component.get("name")).startswith("Duckling"):
                listed = component.get("dimensions")
                for name in map(first_text, listed) if isinstance(listed, list) else DUCKLING_KINDS:
                    reading.built_in.update(built_in_kinds("datetime" if name == "time" else name))
