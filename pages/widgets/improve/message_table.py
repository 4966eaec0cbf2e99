"""Show the log and the labels as a table, in which to search for messages and label them."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import streamlit as st

from core.examples.example import OUT_OF_SCOPE
from core.model.traffic import MODEL, PICKED, Label
from core.text.sameness import wording
from core.workspace import label_edits
from core.workspace.entries import Entries
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import controls, intent_box, session, text, waiting

REFUSED, LISTED = "(refused)", 1000
# The table's own toolbar would cover the buttons above it.
NO_TOOLBAR = "<style>[class*=st-key-log_table] .stElementToolbar { display: none; }</style>"


class MessageRow(NamedTuple):
    message: str
    answer: str
    label: str
    times: int | None


def show(project: Project, entries: Entries, run: Run) -> None:
    rows = _rows(project, entries, run)
    filters: dict[str, Callable[[MessageRow], bool]] = {
        "All messages": lambda row: True,
        "Labelled": lambda row: bool(row.label),
        "Refused": lambda row: row.answer == REFUSED,
    }
    answers = {
        f"Answered: {row.answer}": row.answer for row in rows if row.answer not in ("", REFUSED)
    }
    with st.container(horizontal=True):
        words = controls.search_box("Search the messages", "log_search")
        options = [*filters, *sorted(answers)]
        name = st.selectbox(
            "Show", options, key="log_filter", label_visibility="collapsed", width=280
        )
    wanted = words.casefold().split()
    matches = (
        row
        for row in filter(filters.get(name, lambda row: row.answer == answers[name]), rows)
        if all(word in row.message.casefold() for word in wanted)
    )
    if not (rows := list(islice(matches, LISTED))):
        st.info("No message matches.")
        return
    bar = controls.row(height=42, border=False)
    cells = [(row.message, *map(text.shortened, row[1:3]), row.times) for row in rows]
    st.html(NO_TOOLBAR)
    event = controls.table(
        cells,
        ["Message", "Answer", "Label", "Times"],
        placeholder="",
        height=318 if len(rows) > 8 else "auto",
        column_config={"Message": st.column_config.TextColumn(width=360)},
        on_select="rerun",
        key=session.key_for("log_table", *rows),
    )
    with bar:
        if ticked := [rows[number].message for number in event["selection"]["rows"]]:
            _actions(project, entries, ticked)
        else:
            count = text.counted(len(rows), "message")
            st.caption(f"{'The first ' * (len(rows) == LISTED)}{count}. Tick any to label.")


def _rows(project: Project, entries: Entries, run: Run) -> list[MessageRow]:
    """Return the log's messages, the most frequent first, and then any others that have a label."""
    findings, names = waiting.log_findings(project, run)[0], entries.new_names(run)
    labels = {
        wording(message): MessageRow(
            message, "", (intent or "(skipped)") + " (model-labelled)" * (by == MODEL), None
        )
        for message, intent, by in entries.labels
    }
    rows = []
    for message, times, intent, _ in findings.answers if findings else ():
        labelled = labels.pop(wording(message), None)
        answer = names.get(intent, intent) if intent else REFUSED
        rows.append(MessageRow(message, answer, labelled.label if labelled else "", times))
    return [*rows, *labels.values()]


def _actions(project: Project, entries: Entries, ticked: list[str]) -> None:
    key, count = session.key_for("ticked", *ticked), text.counted(len(ticked), "message")

    def label(intent: str) -> None:
        labels = [Label(message, intent, PICKED) for message in ticked]
        edit = label_edits.labelling(entries, label_edits.LABELLING, labels)
        session.save(project, edit, f"Labelled {count} as “{entries.names.spelled(intent)}”.")

    intents = dict.fromkeys([*entries.intents, OUT_OF_SCOPE])
    intent_box.show("Their intent", intents, "log_intent", label_visibility="collapsed")
    controls.button(f"Label {count}", intent_box.saving("log_intent", label), key, type="primary")
    if (removal := label_edits.unlabelling(entries, label_edits.LABELLING, ticked)).changes:
        done = "Removed their labels."
        controls.edit_button(project, "Remove their labels", lambda: removal, done, key)
