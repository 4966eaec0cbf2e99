"""List the examples whose labels came from the model, apart from a person's."""

from functools import partial

import streamlit as st

from core.workspace import example_edits
from core.workspace.entries import MODEL_LABELLED, Entries
from core.workspace.project import Project

from ..common import controls, text


def show(project: Project, entries: Entries) -> None:
    ids = [key for key, entry in entries.by_id.items() if entry.part == MODEL_LABELLED]
    if not ids:
        return
    count = text.counted(len(ids), "model-labelled example")
    with st.expander(count, icon=":material/smart_toy:", key="model_labels"):
        st.caption("They are trained on, but never enter a test set or a quality estimate.")
        ticked = controls.table(
            entries.model_labelled,
            ["What someone says", "Intent"],
            on_select="rerun",
            key=f"model_labels_{hash(tuple(ids))}",
        )["selection"]["rows"]
        chosen = [ids[row] for row in ticked]
        with st.container(horizontal=True):
            plan = partial(
                example_edits.deleting, entries, example_edits.REMOVING_MODEL_LABELS, chosen
            )
            label, done = "Remove the ticked", f"Removed {len(chosen):,} of the {count}."
            controls.edit_button(project, label, plan, done, *chosen, disabled=not chosen)
            plan = partial(example_edits.without_model_labels, entries)
            label, done = "Remove them all", f"Removed {count}."
            controls.edit_button(project, label, plan, done, *ids, icon=":material/delete:")
