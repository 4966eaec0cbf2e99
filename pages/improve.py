"""The Improve page: label real messages, review what is wrong, and decide when to ship."""

import streamlit as st

from core.workspace.messages import MessageLog
from pages.widgets.common import session, steps
from pages.widgets.improve import labelling, log, ready, review, training

project = steps.begin(steps.IMPROVE)
if log.ask_about_stored_details(MessageLog(project)):
    st.stop()
steps.ready_examples(project, names_suffice=True)
entries, notice = session.entries(project), st.container()
views = {"Label": labelling.show, "Review": review.show, "Ready?": ready.show}
tabs = st.tabs(list(views), key="improve_tab", on_change="rerun", bind="query-params")
for tab, show in zip(tabs, views.values(), strict=True):
    if tab.open:
        with notice:  # fixes come in a row, so Review leaves the training for afterwards
            run = training.latest_run(project, entries, retrain=show is not review.show)
        if run:
            with tab:
                show(project, run)
