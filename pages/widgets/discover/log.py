"""Add messages to the project's log, or empty it."""

from functools import partial

import streamlit as st

from core.examples.samples import sample_with
from core.formats.files import read_file
from core.workspace.entries import Entries
from core.workspace.messages import MessageLog, Size

from ..common import session, text, undo, uploads
from .open_findings import EDITS

PREVIEWED = 3
PROMISES = {
    "Coverage": "How much of the traffic each intent answers, and how much is refused.",
    "Missing intents": "What people keep asking for that you have no intent for yet.",
    "Suggested examples": "Real wordings to add to your intents, with one click.",
    "Label": "The few messages that would teach the model most, a key press each.",
}


def begin(messages: MessageLog, size: Size, entries: Entries) -> None:
    _upload(messages, size)
    if sample := sample_with(entries.intents):
        load = partial(read_file, sample.log_file, labelled=False)
        st.button(
            "Or load this sample’s model-written log",
            icon=":material/forum:",
            on_click=session.action(lambda: messages.add(load().log), "Added the sample’s log."),
        )
    st.subheader("What you will see", anchor=False)
    for column, (title, promise) in zip(st.columns(len(PROMISES)), PROMISES.items(), strict=True):
        column.container(border=True, height="stretch").markdown(f"**{title}**  \n:gray[{promise}]")


def toolbar(messages: MessageLog, size: Size) -> None:
    counts = (
        f"**{text.counted(size.messages, 'message')}** &nbsp; :gray[{size.distinct:,} distinct]"
    )
    st.markdown(counts, width="stretch")
    undo.buttons(messages.project, lambda label: label in EDITS)
    if st.button("Add more", icon=":material/add:"):
        _dialog(messages, size)
    with st.popover("Remove", icon=":material/delete:"):
        st.markdown("Examples that you took from them stay. This cannot be undone.")
        clear = session.action(
            partial(messages.clear, size), f"Removed {text.counted(size.messages, 'message')}."
        )
        st.button(
            "Yes, remove all messages",
            session.key_for("clear_log", size),
            type="primary",
            on_click=clear,
        )


@st.dialog("Add more messages", width="medium")
def _dialog(messages: MessageLog, size: Size) -> None:
    if messages.size() != size or "problem" in st.session_state or "outcome" in st.session_state:
        st.rerun()
    _upload(messages, size)


def _upload(messages: MessageLog, size: Size) -> None:
    label = "A .txt file with a message on each line, or a table. Any intents in it are ignored."
    key = f"log_{messages.project.id}_{size.last_id}_{size.messages}"
    if reading := uploads.read_upload(label, key, labelled=False):
        texts = [row.text for row in reading.rows if row.text]
        text.lines(f'<div class="faint">{text.typed(one[:200])}</div>' for one in texts[:PREVIEWED])
        count = text.counted(len(texts), "message")
        add = session.action(lambda: messages.add(reading.log), f"Added {count}.")
        st.button(f"Add {count}", f"{key}_add", type="primary", on_click=add)
