"""Show the examples, or the test set, as a table that can be edited."""

from typing import Any, NamedTuple
from uuid import uuid4

import streamlit as st

from core.examples.example import GOAL_PER_INTENT, OUT_OF_SCOPE, count_by_intent
from core.workspace.entries import TRAINING, Entries
from core.workspace.project import OF_TEST_SET, Project
from core.workspace.table_edits import TableEdits

from ..common import controls, session, text, undo
from . import bulk_edit, descriptions, marking

View = tuple[int, str, str, str | None]  # project, part, search, intent

WIDE_NAMES = 300  # pixels, beyond which the table takes the whole page


class OpenTable(NamedTuple):
    key: str
    view: View
    edits: TableEdits
    frame: Any


def with_counts(project: Project, entries: Entries) -> list[int]:
    """Show the examples beside each intent's count. Return the ids of the rows that are shown."""
    is_wide = text.name_width(entries.intents) > WIDE_NAMES
    table, tally = [st.container(), st.container()] if is_wide else st.columns([5, 2], gap="large")
    counts = dict.fromkeys(entries.intents, 0) | count_by_intent(entries.examples)
    goal = GOAL_PER_INTENT
    bars = [(name, count / goal, f"{count:,} / {goal}") for name, count in counts.items()]
    with tally:
        st.markdown(f"**Examples per intent** &nbsp; :gray[goal: {GOAL_PER_INTENT}]")
        with st.container(height=400 if len(counts) > 11 else "content", border=False):
            text.bars(bars, session.colours(entries.examples))
        st.caption(f"Use the intent `{OUT_OF_SCOPE}` for messages that belong to none.")
    with table:
        return show(project, entries)


def show(project: Project, entries: Entries, part: str = TRAINING) -> list[int]:
    """Show the table of one part, and return the ids of its rows."""
    search, intent = _toolbar(project, entries, part)
    ids = [
        key
        for key, entry in entries.by_id.items()
        if entry.part == part
        and intent in (None, entry.intent)
        and (not search or search.casefold() in entry.text.casefold())
    ]
    table = _open_table(entries, ids, (project.id, part, search, intent))

    def save() -> None:
        session.announce(table.edits.save(project, st.session_state[table.key]), icon="new_label")
        if table.edits.marked_up:
            marking.open_on(table.edits.marked_up, part)

    intent_width = text.name_width(entries.intents)
    text_width = max(220, (420 if len(table.frame.columns) > 2 else 560) - intent_width)
    text_width = 380 if intent_width > WIDE_NAMES else text_width
    # Above the table, this line also leaves room for its toolbar, which would cover Redo.
    st.caption(
        "Double-click a cell to edit it. Add rows at the bottom; tick rows to delete."
        if len(table.frame)
        else "To type straight into the table, click its empty row."
    )
    st.data_editor(
        table.frame,
        key=table.key,
        num_rows="dynamic",
        hide_index=True,
        height=390 if len(table.frame) > 3 else "content",
        placeholder="",
        column_config={
            "text": st.column_config.TextColumn("What someone says", width=text_width),
            "intent": st.column_config.TextColumn("Intent", default=intent, width=intent_width),
            "entities": st.column_config.TextColumn("Entities", disabled=True, width=145),
            "source": st.column_config.TextColumn("Source", disabled=True, width=105),
        },
        on_change=session.action(save),
    )
    if table.edits.incomplete:
        unsaved = text.counted(table.edits.incomplete, "row")
        st.caption(f":orange[Not saved yet: {unsaved} without both a text and an intent.]")
    with st.container(horizontal=True, gap="xsmall"):
        if part == TRAINING:
            descriptions.offer_dialog(project, entries)
        if part == TRAINING and entries.intents:
            bulk_edit.intents(project, entries)
        if entries.of_part(part):
            bulk_edit.shown_rows(project, entries, ids, part)
    return ids


def _toolbar(project: Project, entries: Entries, part: str) -> tuple[str, str | None]:
    rows = entries.of_part(part)
    search, intent = "", None
    with controls.row(gap="xsmall"):
        if rows or (part == TRAINING and entries.intents):
            search = controls.search_box("Search")
            intent = st.selectbox(
                "Intent",
                entries.intents if part == TRAINING else count_by_intent(rows),
                index=None,
                placeholder="All intents",
                label_visibility="collapsed",
                key="shown_intent",
            )
        undo.buttons(project, lambda label: part == TRAINING or label.endswith(OF_TEST_SET))
    return search, intent


def _open_table(entries: Entries, ids: list[int], view: View) -> OpenTable:
    """Return the table that is on screen, or a new one if something else changed its rows."""
    table: OpenTable | None = st.session_state.get("table")
    is_current = table and table.view == view and table.edits.known == entries.by_id
    if table and table.edits.is_stale and not table.edits.incomplete:
        is_current = False
    if not (table and is_current and table.key in st.session_state):
        edits = TableEdits(entries, ids, view[1])
        frame = controls.frame([row[:2] for row in edits.rows], ["text", "intent"], "str")
        if any(entries.by_id[key].spans for key in ids):
            frame["entities"] = [text.entity_cell(*entries.by_id[key].marked) for key in ids]
        if any(row.model_written for row in edits.rows):
            frame["source"] = ["model-written" * row.model_written for row in edits.rows]
        table = st.session_state["table"] = OpenTable(f"table_{uuid4().hex}", view, edits, frame)
    return table
