"""Train when the examples have changed, so that nobody has to press Train."""

import streamlit as st

from core.workspace.entries import Entries
from core.workspace.project import Project
from core.workspace.runs import Run, Status, finished_runs, list_runs

from ..common import session, steps
from ..train import run_views


def latest_run(project: Project, entries: Entries, *, retrain: bool) -> Run | None:
    """Return the latest finished run, and start a training if one is needed and was not stopped."""
    runs, finished = list_runs(project), finished_runs(project)
    latest = finished[0] if finished else None
    is_wanted = latest is None or (retrain and not steps.is_current(latest, entries.examples))
    if active := [run for run in runs if run.status == Status.ACTIVE]:
        st.markdown(
            f"**Training on your examples.** {'Your labels are kept.' * bool(entries.labels)}"
        )
        run_views.live(active[-1], with_details=False)
    elif is_wanted and runs and steps.is_current(runs[0], entries.examples):
        run_views.explain_unfinished(runs[0])
        st.button("Train again", on_click=session.action(lambda: session.train(project)))
    elif is_wanted:
        session.submit(lambda: session.train(project))
    return latest and entries.taught(latest)
