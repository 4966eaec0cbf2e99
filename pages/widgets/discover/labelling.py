"""The labelling queue: one message at a time, one key for each."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.discovery.findings import Message
from core.examples.example import OUT_OF_SCOPE, Example
from core.workspace.entries import TEST, TRAINING

from ..common import intent_box, session, text
from .open_findings import LABEL, SKIP, OpenFindings


def show(pending: OpenFindings, *, offers_test_set: bool = False) -> None:
    queue = pending.findings.queue
    left = [message for message in queue if pending.is_open(message.text)]
    if left:
        st.caption(
            "These would teach the model most. Press a key for each, and stop when you like. "
            "Your answers become your own examples."
        )
        done = len(queue) - len(left)
        st.progress(done / len(queue), f"{done} of {len(queue)} done")
        question = st.container()
        to_test = offers_test_set and st.toggle(
            "Put my answers in the test set instead", key="label_to_test"
        )
        with question:
            _question(pending, left[0], to_test)
    else:
        st.info("The queue is empty. Train again for a new one.", icon=":material/check_circle:")


def _question(pending: OpenFindings, message: Message, to_test: bool) -> None:
    key, names = session.key_for("label", message.text), pending.entries.names
    quoted = text.quoted(message.text)

    def answer(intent: str) -> None:
        part, where = (TEST, ", in the test set") if to_test else (TRAINING, "")
        done = f"Labelled {quoted} as “{names.spelled(intent)}”{where}."
        pending.add(LABEL, [Example(message.text, intent)], part, done)

    def answer_if_known() -> None:
        if (typed := st.session_state[key]) and typed in names:
            answer(typed)

    def choice(label: str, shortcut: str, act: Callable[[], None]) -> None:
        st.button(label, f"{key}_{shortcut}", on_click=act, shortcut=shortcut)

    intents = [name for name in pending.entries.intents if name != OUT_OF_SCOPE]
    likely = [ranked.intent for ranked in message.ranking if ranked.intent in intents]
    with st.container(border=True, gap="medium", key="label_question"):  # clicks.js looks for it
        st.html(f'<div class="verdict">{text.message(message.text, message.frequency)}</div>')
        with st.container(horizontal=True):
            for number, intent in enumerate(likely, 1):
                choice(text.as_name(intent), str(number), session.action(partial(answer, intent)))
        with st.container(horizontal=True):
            choice("Off topic", "0", session.action(partial(answer, OUT_OF_SCOPE)))
            choice("Skip", "S", pending.dismissing(SKIP, [message.text], f"Skipped {quoted}."))
            intent_box.show(
                "Another intent",
                intents,
                key,
                placeholder="Another intent, or a new one",
                label_visibility="collapsed",
                on_change=session.action(answer_if_known),
                width=300,
            )
            if (typed := st.session_state[key]) and typed not in names:
                create = session.action(partial(answer, typed))
                st.button("Make it a new intent", session.key_for(key, typed), on_click=create)
        intent_box.warn_if_new(pending.entries, key)
