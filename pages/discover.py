from collections.abc import Callable

import streamlit as st

from core.workspace.messages import MessageLog
from pages.widgets.common import session, steps, waiting
from pages.widgets.common.log_job import LogJob
from pages.widgets.discover import coverage, labelling, log, message_table, missing
from pages.widgets.discover.open_findings import OpenFindings

project = steps.begin(steps.DISCOVER)
messages, entries = MessageLog(project), project.entries()
size = messages.size()
if not size.distinct:
    log.begin(messages, size, entries)
    st.stop()
if log.ask_about_stored_details(messages):
    st.stop()
toolbar = st.container(horizontal=True, vertical_alignment="center")
with toolbar:
    log.toolbar(messages, size)
run = steps.ready_run(project)
log_job = LogJob(messages, run)


def train() -> None:
    session.train(project)
    st.session_state["go_to_train"] = True


if st.session_state.pop("go_to_train", False):
    st.switch_page(steps.TRAIN.file)
job = log_job.find() or log_job.start()
if not waiting.finished(job):
    if job.ended.is_set():
        st.caption("Stopped. The messages that were read so far need not be read again.")
        st.button("Go on", type="primary", on_click=session.action(log_job.start))
    st.stop()

findings, layout = job.result()
pending = OpenFindings(
    messages, entries, findings, session.colours(entries.examples, run.examples())
)
if steps.is_current(run, entries.examples):
    st.caption(f"This is what run {run.number} makes of them.")
else:
    st.caption(f"This is what run {run.number} makes of them. **Train again** to use your changes.")
    toolbar.button("Train again", type="primary", on_click=session.action(train))


def overview() -> None:
    table, side = st.columns([11, 4], gap="medium")
    with table:
        message_table.show(pending)
    with side:
        coverage.shares(findings, pending.colours)
    coverage.draw_map(findings, layout, pending.colours)


views: dict[str, Callable[[], None]] = {
    message_table.TAB: overview,
    "Missing intents": lambda: missing.show(pending),
    "Label": lambda: labelling.show(pending, offers_test_set=True),
}
tabs = st.tabs(list(views), key="discover_tab", on_change="rerun")
for tab, show in zip(tabs, views.values(), strict=True):
    if tab.open:
        with tab:
            show()
if pending.dismissed:
    label = f"Bring back the messages that you set aside ({len(pending.dismissed):,})"
    st.button(
        label, type="tertiary", icon=":material/undo:", on_click=session.action(pending.bring_back)
    )
