"""Read the entities of a table's examples: as markup in a cell, or as a record's list of offsets."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from ...examples.entities import Marked, Span, from_markup, valid_spans, with_role
from ...examples.example import Example
from ...examples.limits import MAX_TEXT_LENGTH
from ..cell_markup import from_cell
from ..reading import Reading, tidy

NAME_KEYS = ("entity", "label", "type")
# Dialogflow CX writes (words)[@type, parameter]. The last name is the entity, and there is no value.
CX_MARKUP = re.compile(r"\(((?:[^()]|\([^()]*\))++)\)\[@(?:[\w.-]+, *)?([\w.-]+) *\]()")


def extract_markup(reading: Reading, literal: Collection[str] = ()) -> None:
    """Turn the examples' markup into spans. A row with no intent is a message, and stays as it is."""
    for number, (typed, intent) in enumerate(reading.rows):
        if intent and "[" in typed and typed not in literal:
            marked = from_markup(typed, CX_MARKUP) if ")[@" in typed else from_cell(typed)
            if marked.text != typed:
                reading.rows[number] = Example(reading.mark("An example", marked), intent)


def read_offsets(records: Iterable[Any], reading: Reading) -> set[str]:
    """Read the records' spans, and return their texts, in which brackets are only brackets."""
    examples, literal = {example.text for example in reading.examples}, set()
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict) or not isinstance(record.get("entities"), list):
            continue
        place = f"Record {number}"
        cells = (cell for cell in record.values() if isinstance(cell, str))
        short = (cell for cell in cells if len(cell) <= MAX_TEXT_LENGTH)
        texts = (cell for cell in short if tidy(cell, place) in examples)
        if text := max(texts, key=len, default=""):
            marked = with_offsets(place, text, record["entities"], reading)
            literal.add(reading.mark(place, marked))
    return literal


def with_offsets(place: str, text: str, entities: list[Any], reading: Reading) -> Marked:
    """Return the text with its entities, which are records or spaCy's `[start, end, name]`."""
    spans = valid_spans(text, filter(None, map(_span, entities)))
    if len(spans) < len(entities):
        reading.warnings.append(
            f"An entity in “{text[:60]}” ({place}) was left out: it needs a name, and a start and "
            "an end inside the text that overlap no other's."
        )
    return Marked(text, spans)


def _span(entity: Any) -> Span | None:
    if isinstance(entity, list):
        entity = dict(zip(("start", "end", "entity"), entity, strict=False))
    try:
        name = next(entity[key] for key in NAME_KEYS if isinstance(entity.get(key), str))
        value = entity["value"] if isinstance(entity.get("value"), str) else ""
        start, end = int(float(entity["start"])), int(float(entity["end"]))
    except (AttributeError, KeyError, OverflowError, StopIteration, TypeError, ValueError):
        return None
    return Span(with_role(name, entity.get("role")), start, end, value)
