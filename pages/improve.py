"""On the Improve page, the user labels real messages, reviews faults and decides when to ship."""

import streamlit as st

from core.workspace.messages import MessageLog
from core.workspace.runs import Run, Status, finished_runs, list_runs
from pages.widgets.common import controls, session, steps
from pages.widgets.improve import labelling, log, ready, review
from pages.widgets.train import run_views

project = steps.begin(steps.IMPROVE)
if log.ask_about_stored_details(MessageLog(project)):
    st.stop()
steps.ready_examples(project, names_suffice=True)
entries, notice = session.entries(project), st.container()


def latest_run(*, retrain: bool) -> Run | None:
    """Return the latest finished run, and start a training if one is needed and was not stopped."""
    runs, finished = list_runs(project), finished_runs(project)
    latest = finished[0] if finished else None
    is_wanted = latest is None or (retrain and not steps.is_current(latest))
    if active := [run for run in runs if run.status == Status.ACTIVE]:
        st.markdown(
            f"**Training on your examples.** {'Your labels are kept.' * bool(entries.labels)}"
        )
        run_views.show_training(active[-1], with_details=False)
    elif is_wanted and runs and steps.is_current(runs[0]):
        run_views.explain_unfinished(runs[0])
        controls.button("Train again", lambda: session.train(project))
    elif is_wanted:
        session.submit(lambda: session.train(project))
    return latest and entries.taught(latest)


views = {"Label": labelling.show, "Review": review.show, "Ready?": ready.show}
tabs = st.tabs(list(views), key="improve_tab", on_change="rerun", bind="query-params")
for tab, show in zip(tabs, views.values(), strict=True):
    if tab.open:
        with notice:  # fixes come in a row, so Review leaves the training for afterwards
            run = latest_run(retrain=show is not review.show)
        if run:
            with tab:
                show(project, run)
