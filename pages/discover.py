from collections.abc import Callable

import streamlit as st

from core.model.folder import stored_strictness
from core.workspace import model_tasks
from core.workspace.messages import Messages
from core.workspace.worker import Job
from pages.widgets import model_labels, session, steps, waiting
from pages.widgets.discover import coverage, labelling, log, missing, suggestions
from pages.widgets.discover.desk import Desk, slot_of

project = steps.begin(steps.DISCOVER)
messages, entries, studio = Messages(project), project.entries(), session.studio()
size = messages.size()
if not size.distinct:
    log.begin(messages, size, entries)
    st.stop()
toolbar = st.container(horizontal=True, vertical_alignment="center")
with toolbar:
    log.toolbar(messages, size)
run = steps.ready_run(project)
slot, version = slot_of(messages), (run.key, size, stored_strictness(run.folder))


def start() -> Job[model_tasks.Discovery]:
    return studio.start(slot, version, model_tasks.discover, run.folder, messages)


def train() -> None:
    studio.train(project)
    st.session_state.pop("run", None)
    st.session_state["go_to_train"] = True


if st.session_state.pop("go_to_train", False):
    st.switch_page(steps.TRAIN.file)
job = studio.started(slot, version) or start()
if not waiting.finished(job):
    if job.ended.is_set():
        st.caption("Stopped. The messages that were read so far need not be read again.")
        st.button("Go on", type="primary", on_click=session.action(start))
    st.stop()

findings, layout = job.result()
desk = Desk(messages, entries, findings, session.colours(entries.examples, run.examples()))
if steps.is_current(run, entries.examples):
    st.caption(f"This is what run {run.number} makes of them.")
else:
    st.caption(f"This is what run {run.number} makes of them. **Train again** to use your changes.")
    toolbar.button("Train again", type="primary", on_click=session.action(train))
views: dict[str, Callable[[], None]] = {
    "Coverage": lambda: coverage.show(findings, layout, desk.colours),
    "Missing intents": lambda: missing.show(desk),
    "Suggested examples": lambda: suggestions.show(desk),
    "Label": lambda: labelling.show(desk),
}
tabs = st.tabs(list(views), key="discover_tab", on_change="rerun")
for tab, show in zip(tabs, views.values(), strict=True):
    if tab.open:
        with tab:
            show()
model_labels.show(project, entries)
if desk.dismissed:
    label = f"Bring back the messages that you set aside ({len(desk.dismissed):,})"
    st.button(
        label, type="tertiary", icon=":material/undo:", on_click=session.action(desk.bring_back)
    )
