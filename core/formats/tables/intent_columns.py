"""Read the columns that have one value for each intent: its reply and its description."""

from collections.abc import Collection, Sequence

from ...examples.example import OUT_OF_SCOPE
from ..reading import Reading, ReadOptions
from .grid import DESCRIPTION_NAMES, Row, is_reply_name, make_row, named_columns
from .layouts import TableLayout


def reply_columns(header: Row, options: ReadOptions) -> list[int]:
    """Return the columns that are named as replies, unless the user chose them for something else."""
    chosen = options.chosen_columns
    return [
        n
        for n, name in enumerate(header.cells)
        if is_reply_name(name) and chosen.isdisjoint([name.strip().casefold(), str(n + 1)])
    ]


def without_replies(rows: Sequence[Row], columns: Collection[int]) -> list[Row]:
    """Blank the replies, so that they are never taken for texts, and drop a refusal's own row."""
    blanked = (
        make_row(row.place, ["" if n in columns else cell for n, cell in enumerate(row.cells)])
        for row in rows
    )
    return [row for row in blanked if row and row.filled != [OUT_OF_SCOPE]]


def read_reply_column(
    header: Row, body: Sequence[Row], column: int, intent_column: int, reading: Reading
) -> None:
    name = header.cell(column) or f"Column {column + 1}"
    if (row_of := _row_by_intent(body, column, intent_column)) is None:  # as in a log of chats
        reading.note(f"“{name}” differs within an intent, so it was not read as replies.")
        return
    for intent, row in row_of.items():
        reply = row.cell(column)
        first = reply.splitlines()[0] if name.casefold().endswith("s") else reply
        reading.reply(row.place, first, intent)


def read_description_column(
    header: Row, body: Sequence[Row], layout: TableLayout, reading: Reading
) -> set[str]:
    """Return the intents that the column covers. One that varies within an intent holds remarks."""
    named = named_columns(header, DESCRIPTION_NAMES)
    if len(named) != 1 or named[0] in (*layout.texts, layout.intent):
        return set()
    if (described := _row_by_intent(body, named[0], layout.intent)) is None:
        return set()
    row_of = {intent: row for row in body if (intent := row.cell(layout.intent))} | described
    with_text = {row.cell(layout.intent) for row in body if any(map(row.cell, layout.texts))}
    for intent, row in row_of.items():
        if intent in described or intent not in with_text:
            reading.describe(row.place, row.cell(named[0]), intent)
    if reading.descriptions:
        reading.note("Each intent’s description counts as one more example of it.")
    return set(row_of)


def _row_by_intent(
    body: Sequence[Row], column: int, intent_column: int | None
) -> dict[str, Row] | None:
    """Return each intent's first row with a value in the column, or None if an intent has two."""
    row_of: dict[str, Row] = {}
    for row in body:
        intent, value = row.cell(intent_column), row.cell(column)
        if intent and value and row_of.setdefault(intent, row).cell(column) != value:
            return None
    return row_of
