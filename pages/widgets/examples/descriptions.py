"""Describe intents, and add ones that have only a name so far."""

import pandas as pd
import streamlit as st

from core.examples.example import OUT_OF_SCOPE, Example, count_by_intent
from core.workspace.entries import DESCRIPTION, Edit, Entries
from core.workspace.project import Project

from ..common import session, text


def button(project: Project, entries: Entries) -> None:
    label = "Describe intents" if entries.intents else "Start from intent names"
    if st.button(label, icon=":material/description:"):
        _dialog(project, entries)


@st.dialog("Intents and their descriptions", width="large")
def _dialog(project: Project, entries: Entries) -> None:
    st.markdown(
        "A name such as `track_order`, and a description if you give one, each count as an example. "
        "So you can **add an intent here and test it at once**, and write its examples later."
    )
    described = count_by_intent(entries.descriptions)
    rows = [(intent, words) for words, intent in entries.descriptions]
    rows += [(name, "") for name in entries.intents if name not in (*described, OUT_OF_SCOPE)]
    rows.sort(key=lambda row: entries.intents.index(row[0]))
    with st.form("descriptions", border=False):
        table = st.data_editor(
            pd.DataFrame(rows, columns=["intent", "description"], dtype="str"),
            num_rows="dynamic",
            hide_index=True,
            placeholder="",
            column_config={
                "intent": st.column_config.TextColumn("Intent"),
                "description": st.column_config.TextColumn("What the person wants", width="large"),
            },
        )
        if drafted := entries.count_model_written(entries.descriptions, DESCRIPTION):
            st.caption(f"Model-written: {text.counted(drafted, 'description')}.")
        st.caption("Changing a name here adds a new intent. To rename one, use **Edit intents**.")
        if not st.form_submit_button("Save", type="primary"):
            return
    has_examples = count_by_intent(entries.examples)
    typed = [Example(words.strip(), name.strip()) for name, words in table.fillna("").to_numpy()]
    wanted = [one for one in typed if one.text or (one.intent and one.intent not in has_examples)]
    edit = entries.describing(Edit("describing intents"), wanted, only=True)
    session.submit(lambda: session.save(project, edit, "Saved the descriptions."))
