"""The examples whose labels came from the model, kept apart from a person's."""

from functools import partial

import streamlit as st

from core.workspace import example_edits
from core.workspace.entries import MODEL_LABELLED, Entries
from core.workspace.project import Project

from ..common import controls, session, text


def show(project: Project, entries: Entries) -> None:
    ids = [key for key, entry in entries.by_id.items() if entry.part == MODEL_LABELLED]
    if not ids:
        return
    label = text.counted(len(ids), "model-labelled example")
    with st.expander(label, icon=":material/smart_toy:", key="model_labels"):
        st.caption("They are trained on, but never enter a test set or a quality estimate.")
        ticked = controls.table(
            entries.model_labelled,
            ["What someone says", "Intent"],
            on_select="rerun",
            key=f"model_labels_{hash(tuple(ids))}",
        )["selection"]["rows"]
        removal = example_edits.deleting(
            entries, example_edits.REMOVING_MODEL_LABELS, [ids[row] for row in ticked]
        )
        with st.container(horizontal=True):
            st.button(
                "Remove the ticked",
                key=session.key_for("remove_ticked", *removal.changes),
                disabled=not ticked,
                on_click=session.editing(
                    project, lambda: removal, f"Removed {len(ticked):,} of the {label}."
                ),
            )
            st.button(
                "Remove them all",
                icon=":material/delete:",
                key=session.key_for("remove_model_labels", *ids),
                on_click=session.editing(
                    project,
                    partial(example_edits.without_model_labels, entries),
                    f"Removed {label}.",
                ),
            )
