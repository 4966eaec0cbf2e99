"""Change many examples at once. Every change here is one step that Undo takes back."""

from collections import Counter
from functools import partial

import streamlit as st

from core.errors import TenshotError
from core.workspace import example_edits
from core.workspace.entries import LABEL_PARTS, MODEL_LABELLED, TEST, TRAINING, Entries
from core.workspace.project import Project

from ..common import controls, intent_box, session, text

DELETE_ICON = ":material/delete:"


def intents(project: Project, entries: Entries) -> None:
    with st.popover("Edit intents", icon=":material/label:"):
        # After a merge or a deletion the box is empty, and not on an intent that nobody chose.
        key = session.key_for("intent_to_change", project.id, *entries.intents)
        chosen = st.selectbox("Intent to change", entries.intents, index=None, key=key, width=340)
        if chosen is not None:
            _edit_intent(project, entries, chosen)


def rename(project: Project, entries: Entries, intent: str, typed: str) -> str:
    """Rename an intent, or merge it into the one that has the name. Return the name as saved."""
    if not typed.strip():
        raise TenshotError("An intent needs a name; type one.")
    name = entries.names_without(entries.ids_of(intent)).spelled(typed)
    label, done = "renaming an intent", f"Renamed “{intent}” to “{name}”."
    if name in entries.intents and name != intent:
        label, done = "merging two intents", f"Merged “{intent}” into “{name}”."
    session.save(project, example_edits.renaming(entries, label, intent, typed), done)
    return name


def _edit_intent(project: Project, entries: Entries, chosen: str) -> None:
    key = session.key_for("intent", chosen, *entries.ids_of(chosen))
    move = partial(rename, project, entries, chosen)
    with st.form(f"{key}_rename", border=False, width=340):
        st.text_input("New name", key=f"{key}_name", help="Another intent’s name merges the two.")
        submit = session.action(lambda: move(st.session_state[f"{key}_name"]))
        st.form_submit_button("Rename", on_click=submit)
    if targets := [name for name in entries.intents if name != chosen]:
        target = st.selectbox("Or merge it into", targets, index=None, key=f"{key}_into", width=340)
        controls.button("Merge", lambda: move(target or ""), key, target, disabled=not target)
    delete_intent(project, entries, chosen)


def delete_intent(
    project: Project, entries: Entries, chosen: str, *, is_brief: bool = False
) -> None:
    ids = entries.ids_of(chosen)
    parts = Counter(entries.by_id[row].part for row in ids)
    lost = text.counted(parts[TRAINING] + parts[MODEL_LABELLED], "example")
    if labels := sum(parts[part] for part in LABEL_PARTS):
        lost += f" and {text.counted(labels, 'label')}"
    if parts[TEST]:
        lost += f" and {text.counted(parts[TEST], 'test message')}"
    done = f"Deleted “{chosen}”, with {lost}."
    label, icon = ("Delete", None) if is_brief else (f"Delete it, with {lost}", DELETE_ICON)
    plan = partial(example_edits.deleting, entries, "deleting an intent", ids)
    controls.edit_button(project, label, plan, done, chosen, *ids, icon=icon, type="tertiary")


def shown_rows(project: Project, entries: Entries, ids: list[int], part: str) -> None:
    rows, key = text.counted(len(ids), "row"), session.key_for("rows", *ids)

    def move(typed: str) -> None:
        done = f"Moved {rows} to “{entries.names_without(ids, part).spelled(typed)}”."
        session.save(project, example_edits.moving(entries, f"moving {rows}", ids, typed), done)

    def reword() -> None:
        old, new = st.session_state["find"], st.session_state["replacement"]
        edit = example_edits.rewording(entries, "replacing words", ids, old, new)
        done = f"Replaced “{old}” with “{new}” in {text.counted(len(edit.changes), 'row')}."
        session.save(project, edit, done, f"Nothing changed: no row shown has “{old}” to replace.")

    with st.popover(f"Edit the {rows} shown", icon=":material/checklist:", disabled=not ids):
        st.caption("Search or pick an intent first, to narrow down the rows.")
        intent_box.show("Move them to", entries.intents, f"{key}_target")
        intent_box.warn_if_new(entries, f"{key}_target", part)
        st.button("Move", f"{key}_move", on_click=intent_box.saving(f"{key}_target", move))
        with st.form("reword_rows", border=False):
            old, new = st.columns(2)
            old.text_input("Find", key="find", help="In upper or lower case.")
            new.text_input("Replace with", key="replacement")
            st.form_submit_button("Replace", key=f"{key}_replace", on_click=session.action(reword))
        label, plan = (
            f"Delete {rows}",
            partial(example_edits.deleting, entries, f"deleting {rows}", ids),
        )
        done = f"Deleted {rows}."
        controls.edit_button(project, label, plan, done, key, icon=DELETE_ICON, type="tertiary")
