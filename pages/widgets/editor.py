"""The editable table of examples."""

from functools import partial
from typing import NamedTuple
from uuid import uuid4

import pandas as pd
import streamlit as st

from core.examples.example import count_by_intent
from core.workspace.entries import TRAINING, Entries
from core.workspace.project import Project
from core.workspace.sheet import Sheet

from . import bulk_edit, exporting, session, text


class OpenTable(NamedTuple):
    key: str
    view: tuple[int, str, str | None]
    sheet: Sheet
    frame: pd.DataFrame


def show(project: Project, entries: Entries) -> None:
    search, intent = _toolbar(project, entries)
    ids = [
        key
        for key, entry in entries.by_id.items()
        if entry.part == TRAINING
        and intent in (None, entry.intent)
        and (not search or search.casefold() in entry.text.casefold())
    ]
    table = _open_table(entries, ids, (project.id, search, intent))
    st.data_editor(
        table.frame,
        key=table.key,
        num_rows="dynamic",
        hide_index=True,
        height=390 if len(table.frame) > 3 else "content",
        placeholder="",
        column_config={
            "text": st.column_config.TextColumn("What someone says", width="large"),
            "intent": st.column_config.TextColumn("Intent", default=intent),
        },
        on_change=session.action(lambda: table.sheet.save(project, st.session_state[table.key])),
    )
    if table.sheet.incomplete:
        rows = text.counted(table.sheet.incomplete, "row")
        st.caption(f":orange[Not saved yet: {rows} without both a text and an intent.]")
    elif ids:
        st.caption("Double-click a cell to edit it. Add rows at the bottom; tick rows to delete.")
    if entries.examples:
        with st.container(horizontal=True):
            bulk_edit.intents(project, entries)
            bulk_edit.shown_rows(project, entries, ids)
            if st.button("Export", icon=":material/download:"):
                exporting.show(project, entries.examples)


def _toolbar(project: Project, entries: Entries) -> tuple[str, str | None]:
    history = project.history()
    search, intent = "", None
    with st.container(horizontal=True, vertical_alignment="center"):
        if entries.examples:
            search = st.text_input(
                "Search",
                placeholder="Search",
                icon=":material/search:",
                label_visibility="collapsed",
            )
            intent = st.selectbox(
                "Intent",
                count_by_intent(entries.examples),
                index=None,
                placeholder="All intents",
                label_visibility="collapsed",
                key="shown_intent",
            )
        if any(history):
            for name, step, reverse in [
                ("Undo", history.undo, project.undo),
                ("Redo", history.redo, project.redo),
            ]:
                st.button(
                    name,
                    icon=f":material/{name.lower()}:",
                    disabled=step is None,
                    help=step and f"{name} {step.label}",
                    on_click=session.action(partial(reverse, step)) if step else None,
                )
    return search, intent


def _open_table(entries: Entries, ids: list[int], view: tuple[int, str, str | None]) -> OpenTable:
    """The table that is already on screen, unless something other than itself changed its rows."""
    table: OpenTable | None = st.session_state.get("table")
    is_current = table and table.view == view and table.sheet.known == entries.by_id
    if not (table and is_current and table.key in st.session_state):
        sheet = Sheet(entries, ids)
        frame = pd.DataFrame(
            [row[:2] for row in sheet.rows], columns=["text", "intent"], dtype="str"
        )
        table = st.session_state["table"] = OpenTable(f"table_{uuid4().hex}", view, sheet, frame)
    return table
