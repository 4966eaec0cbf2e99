"""A table's column of replies, which is set aside so that it is never taken for texts or intents."""

from collections.abc import Collection, Sequence

from ...examples.example import OUT_OF_SCOPE
from ..reading import Reading, ReadOptions
from .grid import Row, is_reply_name, make_row


def reply_columns(header: Row, options: ReadOptions) -> list[int]:
    """Those that are named so, unless the user chose them for something else."""
    chosen = {name.casefold() for name in (options.text_column, options.intent_column) if name}
    return [
        n
        for n, name in enumerate(header.cells)
        if is_reply_name(name) and chosen.isdisjoint([name.strip().casefold(), str(n + 1)])
    ]


def without_replies(rows: Sequence[Row], columns: Collection[int]) -> list[Row]:
    """The other cells keep their places. A row that only gives a refusal's reply is dropped."""
    blanked = (
        make_row(row.place, ["" if n in columns else cell for n, cell in enumerate(row.cells)])
        for row in rows
    )
    return [row for row in blanked if row and row.filled != [OUT_OF_SCOPE]]


def read_replies(
    header: Row, body: Sequence[Row], column: int, intent_column: int, reading: Reading
) -> None:
    """A column that varies within an intent answers single messages, as in a log."""
    rows = [row for row in body if row.cell(intent_column) and row.cell(column)]
    pairs = {(row.cell(intent_column), row.cell(column)) for row in rows}
    name = header.cell(column) or f"Column {column + 1}"
    if len(pairs) > len(dict(pairs)):
        reading.note(f"“{name}” differs within an intent, so it was not read as replies.")
        return
    for row in rows:
        reply = row.cell(column)
        first = reply.splitlines()[0] if name.casefold().endswith("s") else reply
        reading.reply(row.place, first, row.cell(intent_column))
