"""Read examples from rows of cells, in whichever layout they are."""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import TenshotError
from ..reading import Reading, ReadOptions
from . import layouts, lists
from .grid import LANGUAGE_NAMES, NO_HEADER, Row, named_columns, repeats
from .intent_columns import (
    read_description_column,
    read_reply_column,
    reply_columns,
    without_replies,
)
from .layouts import COLUMN_PER_INTENT, ROW_PER_EXAMPLE, TableLayout


def read_table(rows: Sequence[Row], options: ReadOptions, labelled: bool, reading: Reading) -> None:
    """Add the rows' examples, descriptions and replies to `reading`."""
    if not rows:
        raise TenshotError("The file is empty; add one row per example, with a text and an intent.")
    start, has_header = layouts.locate_table(rows, options, labelled, reading)
    for row in rows[:start]:
        reading.skip(row.place, " ".join(row.filled), "It is above the table.")
    header = full_header = rows[start] if has_header else NO_HEADER
    body = full_body = [row for row in rows[start:] if row.cells != header.cells]
    if replies := reply_columns(header, options) if options.layout != COLUMN_PER_INTENT else []:
        header, *body = without_replies([header, *body], replies) or [header]
    if not body:
        raise TenshotError("The file has a header but no rows; add one row per example.")

    layout = layouts.choose_layout(header, body, options, labelled)
    if layout.shape == COLUMN_PER_INTENT:
        _read_columns(rows[start], body if has_header else body[1:], reading)
        return
    if labelled and (mark := lists.find_list_mark(header, body, layout, options)):
        reading.note(
            "Each list in brackets was read as several lines."
            if mark == lists.BRACKETS
            else f"“{mark}” was read as the end of a line."
        )
        body = [lists.with_lists_as_lines(row, layout.texts, mark) for row in body]
        listed = lists.listed_replies(full_header, full_body, mark)
        full_body = [lists.with_lists_as_lines(row, listed, mark) for row in full_body]
        options = replace(options, cell_lines="split")
    if layout.shape != ROW_PER_EXAMPLE:
        reading.note("Each row was read as one intent, named in its first cell.")
        options = replace(options, cell_lines=options.cell_lines or "split")
    if layout.reply:
        reading.note(f"Column {layout.reply + 1} was read as the intents’ replies.")
        replies = [layout.reply]
    _read_rows(header, body, layout, options, reading)
    if labelled and layout.intent is not None:
        is_settled = options.intent_column or options.test_set or reading.descriptions
        if layout.shape == ROW_PER_EXAMPLE and not is_settled:
            layouts.check_intent_column(header, body, layout.intent, reading.examples)
        if replies:
            read_reply_column(full_header, full_body, replies[0], layout.intent, reading)


def _read_columns(names: Row, body: Sequence[Row], reading: Reading) -> None:
    reading.note("Each column was read as one intent, named in its first row.")
    cells = [(n, row) for row in body for n, cell in enumerate(row.cells) if cell.strip()]
    for index, row in sorted(cells, key=lambda cell: cell[0]):
        for line in filter(str.strip, row.cell(index).splitlines()):
            reading.add(row.place, line, names.cell(index))


def _read_rows(
    header: Row, body: Sequence[Row], layout: TableLayout, options: ReadOptions, reading: Reading
) -> None:
    intents = [row.cell(layout.intent) for row in body]
    texts = [
        [text for n in layout.texts[: len(row.cells)] if (text := row.cell(n))] for row in body
    ]
    # Dialogflow CX names an intent only in its first row, and again for each language.
    is_cx = header.cell(layout.intent).casefold() == "intent display name"
    if grouped := _labels_head_groups(intents) or bool(is_cx and intents[0] and not all(intents)):
        reading.note("Rows without an intent took the one above them.")
    multiline = sum("\n" in text for cells in texts for text in cells)
    is_list = lists.is_plural(header.cell(layout.texts[0])) or (
        not grouped and cells_hold_lists(multiline, intents)
    )
    split = options.cell_lines == "split" if options.cell_lines else is_list
    if multiline:
        outcome = "gave one example per line" if split else "was kept as one example"
        reading.note(f"Each cell with several lines {outcome}.")

    described = read_description_column(header, body, layout, reading)
    language_column = next(iter(named_columns(header, LANGUAGE_NAMES)), None)
    above = language = ""
    for row, cells, intent in zip(body, texts, intents, strict=True):
        above = intent or above
        language = row.cell(language_column) or (language if grouped and not intent else "")
        if not cells and intent in described:
            continue
        if split:
            cells = [line for text in cells for line in text.splitlines() if line.strip()]
        if not cells and not intent:
            reading.skip(row.place, " ".join(row.filled), "It has no text and no intent.")
        for text in cells or [""] * (not grouped):
            reading.add(row.place, text, above if grouped else intent, language)


def cells_hold_lists(multiline: int, intents: Sequence[str]) -> bool:
    """Return whether a cell's lines are several examples, as with about one row per intent."""
    return 2 * multiline >= len(intents) and not repeats(intents) and any(intents)


def _labels_head_groups(intents: Sequence[str]) -> bool:
    """Return whether a row without a label continues a group, as it does if no label repeats."""
    labels = [intent for intent in intents if intent]
    blanks = len(intents) - len(labels)
    return bool(intents[0]) and len(labels) > 1 and blanks >= len(labels) == len(set(labels))
