"""Change many examples at once. Every change here is one step that Undo takes back."""

from collections.abc import Callable

import streamlit as st

from core.workspace.entries import Edit, Entries
from core.workspace.project import Project

from ..common import session, text


def intents(project: Project, entries: Entries) -> None:
    names = entries.intents
    with st.popover("Edit intents", icon=":material/label:"):
        chosen = st.selectbox("Intent to change", names)
        ids = entries.ids_of(chosen)
        with st.form("rename_intent", border=False, clear_on_submit=True):
            st.text_input("New name", key="new_name", help="Another intent’s name merges the two.")
            _submit(
                "Rename",
                project,
                lambda: entries.moving("renaming an intent", ids, st.session_state["new_name"]),
            )
        if others := [name for name in names if name != chosen]:
            with st.form("merge_intent", border=False):
                st.selectbox("Or merge it into", others, key="merge_target")
                _submit(
                    "Merge",
                    project,
                    lambda: entries.moving(
                        "merging two intents", ids, st.session_state["merge_target"]
                    ),
                )
        _delete("Delete this intent", project, entries.deleting("deleting an intent", ids))


def shown_rows(project: Project, entries: Entries, ids: list[int]) -> None:
    rows = text.counted(len(ids), "row")
    with st.popover(f"Edit the {rows} shown", icon=":material/checklist:", disabled=not ids):
        st.caption("Search or pick an intent first, to narrow down the rows.")
        with st.form("move_rows", border=False):
            names = entries.intents
            st.selectbox("Move them to", names, accept_new_options=True, key="move_target")
            _submit(
                "Move",
                project,
                lambda: entries.moving(
                    f"moving {rows}", ids, st.session_state["move_target"] or ""
                ),
            )
        with st.form("reword_rows", border=False):
            old, new = st.columns(2)
            old.text_input("Find", key="find")
            new.text_input("Replace with", key="replacement")
            _submit(
                "Replace",
                project,
                lambda: entries.rewording(
                    "replacing words",
                    ids,
                    st.session_state["find"],
                    st.session_state["replacement"],
                ),
            )
        _delete(f"Delete {rows}", project, entries.deleting(f"deleting {rows}", ids))


def _submit(label: str, project: Project, plan: Callable[[], Edit]) -> None:
    st.form_submit_button(label, on_click=session.editing(project, plan, "Saved."))


def _delete(label: str, project: Project, edit: Edit) -> None:
    deleted = session.editing(project, lambda: edit, "Deleted. Undo brings it back.")
    st.button(label, icon=":material/delete:", type="tertiary", on_click=deleted)
