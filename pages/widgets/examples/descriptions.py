"""Describe intents, write their replies, and add ones that have only a name so far."""

import streamlit as st

from core.examples.example import OUT_OF_SCOPE, Example, count_by_intent
from core.workspace import example_edits
from core.workspace.entries import DESCRIPTION, REPLY, Edit, Entries
from core.workspace.project import Project

from ..common import controls, session, text


def offer_dialog(project: Project, entries: Entries) -> None:
    if st.button("Descriptions and replies", icon=":material/description:"):
        _dialog(project, entries)


@st.dialog("Descriptions and replies", width="large")
def _dialog(project: Project, entries: Entries) -> None:
    st.markdown(
        "A name such as `track_order`, and a description if you give one, each count as an example. "
        "So you can **add an intent here and test it at once**, and write its examples later. "
        "A **reply** is what the bot says back; it needs no training."
    )
    described = count_by_intent(entries.descriptions)
    rows = [(intent, words) for words, intent in entries.descriptions]
    rows += [(name, "") for name in entries.intents if name not in (*described, OUT_OF_SCOPE)]
    rows.sort(key=lambda row: entries.intents.index(row[0]))
    replies = dict(entries.replies)
    cells = [(name, words, replies.pop(name, "")) for name, words in rows]
    with st.form("descriptions", border=False):
        table = st.data_editor(
            controls.frame(cells, ["intent", "description", "reply"], "str"),
            num_rows="dynamic",
            hide_index=True,
            placeholder="",
            height=285 if len(cells) > 6 else "auto",
            column_config={
                "intent": st.column_config.TextColumn(
                    "Intent", width=text.name_width(entries.intents)
                ),
                "description": st.column_config.TextColumn("What the person wants", width="medium"),
                "reply": st.column_config.TextColumn("Reply", width="large"),
            },
        )
        refusal = st.text_area(
            "Reply to a refused message",
            entries.replies.get(OUT_OF_SCOPE, ""),
            height=68,
            placeholder="Sorry, I did not get that.",
        )
        drafted = [
            text.counted(count, *nouns)
            for part, nouns in {DESCRIPTION: ["description"], REPLY: ["reply", "replies"]}.items()
            if (count := entries.count_model_written(entries.of_part(part), part))
        ]
        marks = f" Model-written: {' and '.join(drafted)}." * bool(drafted)
        st.caption(f"Changing a name here adds an intent. It does not rename one.{marks}")
        if not st.form_submit_button("Save", type="primary"):
            return
    typed = [[cell.strip() for cell in row] for row in table.fillna("").to_numpy()]
    edit = _plan_edit(entries, typed, refusal.strip())
    session.submit(lambda: session.save(project, edit, "Saved the descriptions and replies."))


def _plan_edit(entries: Entries, typed: list[list[str]], refusal: str) -> Edit:
    has_examples = count_by_intent(entries.examples)
    described = [
        Example(words, name)
        for name, words, _ in typed
        if words or (name and entries.names.spelled(name) not in (*has_examples, OUT_OF_SCOPE))
    ]
    replies = {name: reply for name, _, reply in [*typed, [OUT_OF_SCOPE, "", refusal]] if reply}
    edit = example_edits.describing(
        entries, Edit("editing descriptions and replies"), described, only=True
    )
    return example_edits.replying(entries, edit, replies, only=True)
