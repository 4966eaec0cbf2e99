"""The project's saved test set, which is never trained on."""

import streamlit as st

from core.evaluation.scores import split_overlap
from core.workspace.entries import TEST
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import model_written, text
from ..examples import editor, importing
from ..test import batch


def show(project: Project, run: Run | None) -> None:
    entries = project.entries()
    st.markdown(
        "Keep real messages here with their right intents. They are never trained on, "
        "so they show how each run does on text that it has not seen."
    )
    fair, overlap = split_overlap(entries.test_set, run.learned() if run else entries.examples)
    if overlap:
        st.warning(
            f"Left out of the score, because they are also among the examples: "
            f"{text.counted(len(overlap), 'test message')}."
        )
        with st.expander("Which ones?"):
            text.lines(text.typed(row.text) for row in overlap[:100])
    if run and fair:
        st.caption(f"Scores of run {run.number}")
        model_written.caption(fair)
        batch.results(run, fair)
    elif fair:
        st.info("Train a classifier to see its score on these messages.")
    label = f"Edit the test set ({text.counted(len(entries.test_set), 'message')})"
    with st.expander(label, icon=":material/edit:", expanded=not entries.test_set):
        importing.sources(project, entries, TEST)
        editor.show(project, entries, TEST)
