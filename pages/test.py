"""On the Test page, the user tries one message, chats, or scores the test set."""

import streamlit as st

from core.jobs.task_names import tasks
from pages.widgets.common import controls, session, steps
from pages.widgets.test import answer, batch, chat

project = steps.begin(steps.TEST)
entries, run = session.entries(project), session.open_run(project)
if run:
    with controls.row():
        with st.container():
            steps.name_run(project, run)
        steps.link(steps.IMPROVE, "Next: Improve")
    steps.warn_if_outdated(run)
    session.preview(tasks.answer, run.model, "")  # loads the model while the user types
else:
    steps.ready_examples(project, names_suffice=True)

single_message, conversation, test_set = st.tabs(
    ["One message", "Chat", "Test set"], key="test_tab", on_change="rerun", bind="query-params"
)
with test_set if test_set.open else conversation if conversation.open else single_message:
    if test_set.open:
        batch.show(project, run)
        st.stop()
    run = steps.ready_run(project)
    colours = session.colours(entries.examples, run.learned())
    if conversation.open:
        chat.show(project, entries, run, colours)
    elif message := st.text_input(
        "What might someone say?",
        placeholder="Type a message and press Enter",
        key="message",
        persist_state="page",
    ).strip():
        answer.show(project, entries, run, message, colours)
