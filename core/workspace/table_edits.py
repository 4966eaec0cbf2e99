"""Turn the running changes in an editable table into saved edits."""

from collections.abc import Mapping
from typing import Any

from .entries import TRAINING, Change, Edit, Entries, Entry
from .project import Project

Slot = tuple[str, int]  # ("shown", position) or ("added", position)


class TableEdits:
    """The rows that a table opened with, and what has been saved for each since.

    The table keeps its first rows while someone types, so that it does not lose their place.
    """

    def __init__(self, entries: Entries, ids: list[int], part: str = TRAINING) -> None:
        self.part = part
        self.rows = [entries.by_id[key] for key in ids]
        self.known = dict(entries.by_id)  # the project, if nobody else has changed it
        self.incomplete = 0
        self._ids: dict[Slot, int] = {("shown", row): key for row, key in enumerate(ids)}
        self._touched: set[Slot] = set()

    def save(self, project: Project, state: Mapping[str, Any]) -> None:
        """`state` is the table's account of every change since it opened."""
        cells: dict[Slot, Mapping[str, Any] | None] = {
            slot: self._original(slot) for slot in self._touched
        }
        for row, changed in state["edited_rows"].items():
            cells["shown", int(row)] = self.rows[int(row)]._asdict() | changed
        cells |= {("added", row): added for row, added in enumerate(state["added_rows"])}
        cells |= {("shown", row): None for row in state["deleted_rows"]}

        changes: dict[int, Change] = {}
        added: dict[Slot, Entry] = {}
        self.incomplete = 0
        for slot, row in cells.items():
            wanted = None if row is None else self._entry(row)
            if wanted and not (wanted.text and wanted.intent):
                self.incomplete += bool(wanted.text or wanted.intent)
            elif (key := self._ids.get(slot)) in self.known:
                changes[key] = Change(self.known[key], wanted)
            elif wanted:
                added[slot] = wanted

        ids = project.apply(Edit("the table edit", changes, added.values()))
        self._touched = set(cells)
        self._ids |= zip(added, ids, strict=True)
        self.known |= zip(ids, added.values(), strict=True)
        for key, change in changes.items():
            if change.wanted:
                self.known[key] = change.wanted
            else:
                del self.known[key]

    def _original(self, slot: Slot) -> Mapping[str, Any] | None:
        kind, row = slot
        return self.rows[row]._asdict() if kind == "shown" else None

    def _entry(self, row: Mapping[str, Any]) -> Entry:
        return Entry((row.get("text") or "").strip(), (row.get("intent") or "").strip(), self.part)
