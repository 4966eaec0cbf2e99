"""Add messages to the project's log, or empty it."""

from functools import partial

import streamlit as st

from core.examples.samples import sample_with
from core.formats.files import read_file
from core.text.stand_ins import count_in_words
from core.workspace.entries import Entries
from core.workspace.messages import MessageLog, Size

from ..common import controls, private_details, session, text, uploads

PREVIEWED = 3


def offer_first_upload(messages: MessageLog, size: Size, entries: Entries) -> None:
    st.markdown(
        "**Add messages that people really sent.** You then label a few with one key each, and "
        "the classifier learns from each at once. Until then, any score is only an estimate from "
        "your examples or your test set."
    )
    _upload(messages, size)
    if sample := sample_with(entries.intents):
        load = partial(read_file, sample.log_file, labelled=False)
        label, done = "Or load this sample’s model-written log", "Added the sample’s log."
        controls.button(label, lambda: messages.add(load().log), done=done, icon=":material/forum:")


def ask_about_stored_details(messages: MessageLog) -> bool:
    """Ask about private details that an earlier release stored, and return whether it asked."""
    if not (stored := messages.undecided()):
        return False
    found, left_alone = private_details.scan(stored)
    if not found:
        session.submit(partial(messages.decide, keep_details=False))
        return True
    st.markdown(
        f"**Your stored messages hold {count_in_words(found)}.** Training and downloads now get "
        "stand-ins in their place. A model that learned from these messages before holds pieces of "
        "the originals until you train again."
    )
    private_details.list_replacements(found)
    private_details.list_left_alone(left_alone)
    with st.container(horizontal=True):
        erase, keep = (partial(messages.decide, keep_details=kept) for kept in (False, True))
        label = "Erase the originals for good"
        controls.button(label, erase, done="Erased the originals.", type="primary")
        controls.button("Keep and use the originals", keep, done="Kept the originals.")
    return True


def toolbar(messages: MessageLog, size: Size) -> None:
    count = text.counted(size.messages, "message")
    st.caption(f"{count} in the log", width="content")
    if st.button("Add more", type="tertiary", icon=":material/add:"):
        _add_more_dialog(messages, size)
    with st.popover("Remove", type="tertiary", icon=":material/delete:"):
        st.markdown("Your labels stay. This cannot be undone.")
        clear, done = partial(messages.clear, size), f"Removed {count}."
        controls.button("Yes, remove all messages", clear, size, done=done, type="primary")


@st.dialog("Add more messages", width="medium")
def _add_more_dialog(messages: MessageLog, size: Size) -> None:
    if messages.size() != size or "problem" in st.session_state or "outcome" in st.session_state:
        st.rerun()
    _upload(messages, size)


def _upload(messages: MessageLog, size: Size) -> None:
    label = "A .txt file with a message on each line, or a table. Any intents in it are ignored."
    key = f"log_{messages.project.id}_{size.last_id}_{size.messages}"
    if reading := uploads.read_upload(label, key, labelled=False):
        texts = [row.text for row in reading.rows if row.text]
        count, keep = text.counted(len(texts), "message"), False
        done = f"Added {count}."
        found, left_alone = private_details.scan(texts)
        first = texts[: 1 if found else PREVIEWED]
        text.lines(f'<div class="faint">{text.typed(message[:200])}</div>' for message in first)
        if found:
            notice = st.empty()
            private_details.list_replacements(found)
            keep = st.checkbox("Keep the real details", key=f"{key}_keep")
            outcome = "be **kept**, and can end up in examples, models and downloads"
            outcome = outcome if keep else "get **stand-ins**. The originals are not stored"
            notice.markdown(f":material/privacy_tip: {count_in_words(found)} will {outcome}.")
            done = done if keep else f"Added {count}, with stand-ins for {count_in_words(found)}."
        private_details.list_left_alone(left_alone)

        def store() -> None:
            with st.spinner("Adding the messages…"):
                messages.add(reading.log, keep_details=keep)

        controls.button(f"Add {count}", store, key, keep, done=done, type="primary")
