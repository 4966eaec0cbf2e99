import streamlit as st

from core.jobs.interface import tasks
from pages.widgets.common import session, steps
from pages.widgets.ship import shipping
from pages.widgets.test import answer, batch

project = steps.begin(steps.TEST)
run = steps.ready_run(project)
entries = project.entries()
colours = session.colours(entries.examples, run.learned())
steps.name_run(project, run)
steps.warn_if_outdated(run, entries.examples)

one_text, many_texts = st.tabs(["One message", "Many messages"])
with one_text:
    message = st.text_input(
        "What might someone say?", placeholder="Type a message and press Enter", key="message"
    )
    if message.strip():
        answer.show(project, entries, run, message, colours)
    else:
        session.preview(tasks.answer, run.folder, "")  # loads the model while the user types
with many_texts:
    batch.show(project, run)

st.divider()
with st.container(horizontal=True, vertical_alignment="center"):
    shipping.model_download(run, "Download the model")
    st.caption('Unzip it, then run `tenshot predict tenshot-model "a message"`.')
    steps.link(steps.QUALITY, "Next: Quality")
