from functools import partial

import streamlit as st

from core.model.folder import zipped
from core.workspace import tasks
from pages.widgets import answer, batch, session, steps

project = steps.begin(steps.TEST)
run = steps.ready_run(project)
entries = project.entries()
learned = run.examples()
colours = session.colours(entries.examples, learned, run.recipe.descriptions)
steps.warn_if_outdated(run, entries.examples)
studio = session.studio()

one_text, many_texts = st.tabs(["One message", "Many messages"])
with one_text:
    message = st.text_input(
        "What might someone say?", placeholder="Type a message and press Enter", key="message"
    )
    if message.strip():
        answer.show(project, entries, run, message, colours)
    else:
        studio.preview(tasks.answer, run.folder, "")  # loads the model while the user types
with many_texts:
    batch.show(run, entries.test_set)

st.divider()
with st.container(horizontal=True, vertical_alignment="center"):
    st.download_button(
        "Download the model",
        partial(zipped, run.folder),
        "tenshot-model.zip",
        icon=":material/download:",
        on_click="ignore",
    )
    st.caption('Unzip it, then run `tenshot predict tenshot-model "a message"`.')
    steps.link(steps.QUALITY, "Next: Quality")
