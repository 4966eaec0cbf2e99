"""Read examples from rows of cells, in whichever layout they are."""

from collections.abc import Sequence
from dataclasses import replace

from ...errors import TenshotError
from ..reading import LAYOUTS, AmbiguousFileError, Reading, ReadOptions
from .columns import Columns, find_columns
from .first_row import check_first_row
from .grid import (
    DESCRIPTION_NAMES,
    INTENT_NAMES,
    SAMPLE_ROWS,
    Row,
    column,
    find_header,
    first_table_row,
    is_worded,
    mean_words,
    names_both_columns,
    plain_name,
    repeats,
)
from .lists import find_list_mark, is_plural, listed_replies, with_lists_as_lines
from .plausible import check_intent_column
from .replies import read_replies, reply_columns, without_replies

ROW_PER_EXAMPLE, COLUMN_PER_INTENT, ROW_PER_INTENT = LAYOUTS


def read_table(rows: Sequence[Row], options: ReadOptions, labelled: bool, reading: Reading) -> None:
    if not rows:
        raise TenshotError("The file is empty; add one row per example, with a text and an intent.")
    header_at = find_header(rows, options)
    start = first_table_row(rows) if header_at is None else header_at
    if header_at is None and not labelled and not options.layout:
        start = 0  # every line is owed an answer
    for row in rows[:start]:
        reading.skip(row.place, " ".join(row.filled), "It is above the table.")
    header = None if header_at is None else rows[header_at]
    body = [row for row in rows[start:] if not header or row.cells != header.cells]
    replies = (
        reply_columns(header, options) if header and options.layout != COLUMN_PER_INTENT else []
    )
    whole = body
    if header and replies:
        header, *body = without_replies([header, *body], replies) or [header]
    if not body:
        raise TenshotError("The file has a header but no rows; add one row per example.")

    layout = options.layout or _find_layout(header, body, options, labelled)
    intent_column = None
    if layout == COLUMN_PER_INTENT:
        names, *below = [header, *body] if header else rows[start:]
        _read_columns(names, below, reading)
    elif layout == ROW_PER_INTENT:
        intent_column = _left_edge(body)
        _read_intent_rows(body, intent_column, reading)
    else:
        columns = find_columns(header.cells if header else [], body, options, labelled)
        if not header and not options.header:
            check_first_row(body, columns, labelled, reading)
        if labelled and (mark := find_list_mark(header, body, columns, options)):
            body = with_lists_as_lines(body, columns.texts, mark, reading)
            if replies:
                listed = listed_replies(rows[start], whole, mark)
                whole = with_lists_as_lines(whole, listed, mark, reading)
            options = replace(options, cell_lines="split")
        _read_example_rows(header, body, columns, options, reading)
        intent_column = columns.intent
        is_settled = options.intent_column or options.test_set or reading.descriptions
        if labelled and intent_column is not None and not is_settled:
            check_intent_column(header, body, intent_column, reading.examples)
    if replies and labelled and intent_column is not None:
        read_replies(rows[start], whole, replies[0], intent_column, reading)


def _left_edge(rows: Sequence[Row]) -> int:
    return min(next(n for n, cell in enumerate(row.cells) if cell.strip()) for row in rows)


def _find_layout(
    header: Row | None, body: Sequence[Row], options: ReadOptions, labelled: bool
) -> str:
    """Intents are short or come again; texts are longer, and do not."""
    sample = body[:SAMPLE_ROWS]
    width = max(len(row.cells) for row in sample)
    if options.text_column or options.intent_column or width == 1:
        return ROW_PER_EXAMPLE
    left = _left_edge(sample)
    side = column(sample, left)
    if header and names_both_columns(header):
        overflows = 2 * sum(len(row.cells) > len(header.cells) for row in sample) >= len(sample)
        is_list = len(header.filled) == 2 and plain_name(header.filled[0]) in INTENT_NAMES
        return ROW_PER_INTENT if is_list and overflows and not repeats(side) else ROW_PER_EXAMPLE
    if header and not labelled:
        return ROW_PER_EXAMPLE
    top, rest = (header, sample) if header else (sample[0], sample[1:])
    columns = [cells for n in range(left, width) if (cells := column(body[: 5 * SAMPLE_ROWS], n))]
    if len(columns) < 2 or any(repeats(cells) or not is_worded(cells) for cells in columns):
        return ROW_PER_EXAMPLE
    if _has_gaps(body, left) and len(columns) == 2:
        return ROW_PER_EXAMPLE  # a label on each group's first row

    inner = mean_words([cell for row in rest for cell in row.cells[left + 1 :] if cell.strip()])
    top_is_short = _are_names(top.filled, min(inner, mean_words(column(rest, left))))
    side_is_short = _are_names(side, inner)
    if inner < 1.5 and len(columns) == 2:
        return ROW_PER_EXAMPLE
    if side_is_short and (header or not top_is_short):
        return ROW_PER_INTENT if len(columns) > 2 else ROW_PER_EXAMPLE
    if top_is_short and not side_is_short and len(top.filled) >= len(columns):
        return COLUMN_PER_INTENT
    if not labelled or mean_words(columns[0]) >= 1.5 * max(map(mean_words, columns[1:])):
        return ROW_PER_EXAMPLE
    raise AmbiguousFileError("It is not clear where the intents are", "layout", LAYOUTS)


def _are_names(cells: Sequence[str], words_per_text: float) -> bool:
    words = mean_words(cells)
    return words_per_text > 1 if words == 1 else 1.5 * words <= words_per_text


def _has_gaps(rows: Sequence[Row], index: int) -> bool:
    filled = [bool(row.cell(index)) for row in rows]
    return filled != sorted(filled, reverse=True)


def _read_columns(names: Row, body: Sequence[Row], reading: Reading) -> None:
    reading.note("Each column was read as one intent, named in its first row.")
    cells = [(n, row) for row in body for n, cell in enumerate(row.cells) if cell.strip()]
    for index, row in sorted(cells, key=lambda cell: cell[0]):
        for line in row.cell(index).splitlines():
            if line.strip():
                reading.add(row.place, line, names.cell(index))


def _read_intent_rows(body: Sequence[Row], left: int, reading: Reading) -> None:
    reading.note("Each row was read as one intent, named in its first cell.")
    for row in body:
        lines = [
            line for cell in row.cells[left + 1 :] for line in cell.splitlines() if line.strip()
        ]
        for line in lines or [""]:
            reading.add(row.place, line, row.cell(left))


def _read_example_rows(
    header: Row | None,
    body: Sequence[Row],
    columns: Columns,
    options: ReadOptions,
    reading: Reading,
) -> None:
    intents = [row.cell(columns.intent) for row in body]
    texts = [[text for n in columns.texts if (text := row.cell(n))] for row in body]
    # Dialogflow CX names an intent only in its first row, and again for each language.
    is_cx = header and header.cell(columns.intent).casefold() == "intent display name"
    if grouped := _labels_head_groups(intents) or bool(is_cx and intents[0] and not all(intents)):
        reading.note("Rows without an intent took the one above them.")
    multiline = sum("\n" in text for cells in texts for text in cells)
    name = header.cell(columns.texts[0]) if header else ""
    is_list = is_plural(name) or (not grouped and cells_hold_lists(multiline, intents))
    split = options.cell_lines == "split" if options.cell_lines else is_list
    if multiline:
        outcome = "gave one example per line" if split else "was kept as one example"
        reading.note(f"Each cell with several lines {outcome}.")

    described = _read_descriptions(header, body, columns, reading) if header else set()
    above = language = ""
    for row, cells, intent in zip(body, texts, intents, strict=True):
        above = intent or above
        language = row.cell(columns.language) or (language if grouped and not intent else "")
        if not cells and intent in described:
            continue
        if split:
            cells = [line for text in cells for line in text.splitlines() if line.strip()]
        if not cells and not intent:
            reading.skip(row.place, " ".join(row.filled), "It has no text and no intent.")
        for text in cells or [""] * (not grouped):
            reading.add(row.place, text, above if grouped else intent, language)


def _read_descriptions(
    header: Row, body: Sequence[Row], columns: Columns, reading: Reading
) -> set[str]:
    """Returns the intents that the column covers. One that varies within an intent holds remarks."""
    named = [n for n, name in enumerate(header.cells) if plain_name(name) in DESCRIPTION_NAMES]
    if len(named) != 1 or named[0] in (*columns.texts, columns.intent):
        return set()
    found: dict[str, Row] = {}  # each intent's row with its description, or else its first
    for row in body:
        if intent := row.cell(columns.intent):
            known, description = found.setdefault(intent, row).cell(named[0]), row.cell(named[0])
            if known and description and description != known:
                return set()
            if description:
                found[intent] = row
    with_text = {row.cell(columns.intent) for row in body if any(map(row.cell, columns.texts))}
    for intent, row in found.items():
        if row.cell(named[0]) or intent not in with_text:
            reading.describe(row.place, row.cell(named[0]), intent)
    if reading.descriptions:
        reading.note("Each intent’s description counts as one more example of it.")
    return set(found)


def cells_hold_lists(multiline: int, intents: Sequence[str]) -> bool:
    """With about one row per intent, a cell's lines are its examples and not one long message."""
    return 2 * multiline >= len(intents) and not repeats(intents) and any(intents)


def _labels_head_groups(intents: Sequence[str]) -> bool:
    """Where labels repeat, a row without one is unlabelled; where they do not, it continues a group."""
    labels = [intent for intent in intents if intent]
    blanks = len(intents) - len(labels)
    return bool(intents[0]) and len(labels) > 1 and blanks >= len(labels) == len(set(labels))
