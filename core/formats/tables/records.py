"""Read tables that are written as JSON, JSON Lines or YAML."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from ...errors import TenshotError
from ...examples.limits import MAX_COLUMNS, MAX_VALUES, check_amount, check_counts
from ..reading import Reading, ReadOptions
from .grid import TEXT_NAMES, Row, header_key, is_reply_name, make_row, names_both_columns
from .marks import extract_markup, read_offsets
from .table import read_table

KEYS = "Header"  # the place of the row that holds the records' keys


def read_records(document: Any, format_name: str, options: ReadOptions, labelled: bool) -> Reading:
    reading = Reading(format_name)
    table = _find_table(document, reading)
    records = table if isinstance(table, list) else []
    found = _intent_rows(table, reading) if isinstance(table, dict) else _record_rows(records)
    rows = list(filter(None, found))
    if len(rows) < 2:
        raise TenshotError(
            f"The {format_name} holds no examples in a shape that Tenshot knows; "
            "give a list of records, each with a “text” and an “intent”."
        )
    # A JSON string is one text, line breaks and all, because a list is how JSON gives several.
    exact = replace(options, cell_lines=options.cell_lines or "keep")
    if not records:  # each intent with its texts, which leaves no doubt about the columns
        exact = replace(exact, intent_column=options.intent_column or "intent")
    if rows[0].place == KEYS:  # in whatever words they are
        exact = replace(exact, header="yes")
    read_table(rows, exact, labelled, reading)
    if labelled:
        extract_markup(reading, read_offsets(records, reading))
    return reading


def _find_table(document: Any, reading: Reading) -> Any:
    """Return the document's list of records or, if it has none, its mapping from intents to texts."""
    if not isinstance(document, dict):
        return document
    values = list(document.values())
    if names_both_columns(Row("", list(document))):
        if not all(isinstance(value, list | dict) for value in values):
            return [document]
        columns = [list(cells.values()) if isinstance(cells, dict) else cells for cells in values]
        check_counts(max(map(len, columns)))
        return [dict(zip(document, row, strict=True)) for row in zip_longest(*columns)]
    if tables := {key: value for key, value in document.items() if _is_table(value)}:
        name = "train" if "train" in tables else max(tables, key=lambda key: len(tables[key]))
        for other in (key for key in document if key != name and isinstance(document[key], list)):
            reading.skip(f"Key “{other}”", other, f"Only the records under “{name}” were read.")
        return tables[name]
    is_wrapper = len(values) == 1 and isinstance(values[0], dict)
    return _find_table(values[0], reading) if is_wrapper else document


def _intent_rows(by_intent: dict[str, Any], reading: Reading) -> Iterator[Row | None]:
    yield Row(KEYS, ["text", "intent", "reply"])
    for intent, value in by_intent.items():
        place, reply = f"Key “{intent}”", ""
        if isinstance(value, dict):
            reply = next((_first(value[key]) for key in value if is_reply_name(key)), "")
            value = next((value[key] for key in value if header_key(key) in TEXT_NAMES), None)
        if isinstance(value, list):
            check_counts(len(value))
            yield from (make_row(place, [_text(text), intent, reply]) for text in value)
        else:
            reading.skip(place, _text(value) or intent, "It has no list of texts.")


def _record_rows(items: list[Any]) -> Iterator[Row | None]:
    check_counts(len(items))
    keys = list(dict.fromkeys(key for item in items if isinstance(item, dict) for key in item))
    check_amount(len(keys), MAX_COLUMNS, "columns")
    check_amount(len(keys) * len(items), MAX_VALUES, "cells")
    if keys or not any(isinstance(item, list) for item in items):
        yield Row(KEYS, keys or ["text"])
    listed = [key for key in keys if header_key(key) in TEXT_NAMES]
    cell_of = {key: _first if is_reply_name(key) else _text for key in keys}
    count = 0
    for number, item in enumerate(items, 1):
        place = f"Record {number}"
        if not isinstance(item, dict):
            yield make_row(place, list(map(_text, item if isinstance(item, list) else [item])))
            continue
        key = next((key for key in listed if isinstance(item.get(key), list)), None)
        count += len(item[key]) if key else 1
        check_counts(count)
        check_amount(len(keys) * count, MAX_VALUES, "cells")
        for record in ({**item, key: text} for text in item[key]) if key else [item]:
            yield make_row(place, [cell(record.get(name)) for name, cell in cell_of.items()])


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict | list) for item in value[:1])


def _first(value: Any) -> str:
    return _text(value[:1] if isinstance(value, list) else value)


def _text(value: Any) -> str:
    if isinstance(value, dict):  # such as {"name": "greet", "confidence": 1}
        value = value.get("text", value.get("name"))
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else ""
