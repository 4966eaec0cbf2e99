"""Read Rasa's synonym, lookup and regex blocks, and the Duckling kinds of its configuration."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from ...examples.entities import split_role
from ..reading import Reading
from .entity_parts import add_pattern, add_value, built_in_kinds
from .parts import first_text, records_in

BLOCK_KINDS = ("synonym", "regex", "lookup")
# Duckling finds all of these unless it is told otherwise.
DUCKLING_KINDS = ("number", "amount-of-money", "time", "duration", "ordinal", "email")


class Block(NamedTuple):
    kind: str  # one of BLOCK_KINDS
    name: str
    lines: list[str]


def read_blocks(blocks: Iterable[Block], reading: Reading) -> None:
    """Read the blocks after the examples, whose marks tell which entity a synonym belongs to."""
    entities_of: dict[str, dict[str, None]] = defaultdict(dict)  # by value, in lower case
    for text, spans in reading.spans.items():
        for entity, start, end, value in spans:
            entities_of[(value or text[start:end]).lower()][split_role(entity)[0]] = None
    only_intents = {intent for _, intent in reading.rows}.difference(*entities_of.values())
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
                entities_of[line.lower()][name] = None
    for value, forms in synonyms.items():
        entities = entities_of.get(value.lower()) or {
            entity: None for form in forms for entity in entities_of.get(form.lower(), ())
        }
        if not entities:
            reading.skip(f"The synonym “{value[:80]}”", value, "No entity has this value.")
        for entity in entities:
            for form in forms:
                if form not in synonyms:
                    lists[entity].pop(form, None)  # a lookup lists it only so that it is found
            lists[entity][value] = forms
    for entity, values in lists.items():
        for value, forms in values.items():
            add_value(reading, entity, value, forms)


def read_duckling(documents: list[Any], reading: Reading) -> None:
    for document in records_in(documents):
        for component in records_in(document.get("pipeline")):
            if first_text(component.get("name")).startswith("Duckling"):
                listed = component.get("dimensions")
                for name in map(first_text, listed) if isinstance(listed, list) else DUCKLING_KINDS:
                    reading.built_in.update(built_in_kinds("datetime" if name == "time" else name))
