"""Turn a card, which is an intent's name and a box of lines, into an edit."""

from collections.abc import Mapping
from difflib import get_close_matches

from ..examples.example import OUT_OF_SCOPE, Example
from .entries import DESCRIPTION, TRAINING, Change, Edit, Entries, Entry
from .example_edits import describing
from .table_edits import with_typed_spans

MAX_CARDS, MAX_LINES = 12, 30


def fits_on_cards(entries: Entries) -> bool:
    """Return whether the project is small enough, and has no example of several lines."""
    cards = [rows_of(entries, intent).values() for intent in entries.intents[: MAX_CARDS + 1]]
    return len(cards) <= MAX_CARDS and all(
        len(rows) <= MAX_LINES and all(lines_of(row.text) == [row.text] for row in rows)
        for rows in cards
    )


def rows_of(entries: Entries, intent: str) -> dict[int, Entry]:
    return {key: row for key, row in entries.rows(TRAINING).items() if row.intent == intent}


def lines_of(typed: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, typed.splitlines()))))


def editing_card(entries: Entries, intent: str, seen: Mapping[int, Entry], typed: str) -> Edit:
    """Return an edit that turns the rows which the card showed into the typed lines.

    A line that resembles a removed one is taken for its correction, and keeps its entities.
    """
    lines = lines_of(typed)
    present = {row.text for row in [*seen.values(), *rows_of(entries, intent).values()]}
    new = [line for line in lines if line not in present]
    changes = {}
    for key, row in seen.items():
        if row.text not in lines:
            changes[key] = Change(row, None)
            for line in get_close_matches(row.text, new, 1):
                new.remove(line)
                changes[key] = Change(row, with_typed_spans(row._replace(text=line), row))
    blank = Entry("", intent)
    added = [with_typed_spans(Entry(line, intent), blank) for line in new]
    edit = Edit("editing examples", changes, added, entries.by_id)
    # An intent without examples lives on as an empty description, for which examples take over.
    if not lines and intent != OUT_OF_SCOPE:
        return describing(entries, edit, [Example("", intent)], only=False)
    for key, row in entries.by_id.items():
        if row.unmarked == Entry("", intent, DESCRIPTION) and added:
            changes[key] = Change(row, None)
    return edit
