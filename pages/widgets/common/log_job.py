"""The job in which a run reads the whole log. Improve and Ship share it."""

from functools import partial

import streamlit as st

from core.discovery.findings import Findings
from core.jobs.task_names import tasks
from core.workspace.entries import Entries
from core.workspace.messages import MessageLog
from core.workspace.project import Project
from core.workspace.runs import Run

from . import session, waiting


def findings(project: Project, entries: Entries, run: Run) -> tuple[Findings | None, bool]:
    """Return what the run finds in the log, and whether that is still being worked out."""
    if not (log := MessageLog(project).version(entries)).size.distinct:
        return None, False
    key = "discover", project.id
    start = partial(session.start, key, tasks.discover, run.model, log)
    job = session.jobs().find(key, run.model, log) or start()
    if waiting.finished(job):
        return job.result(), False
    if job.ended.is_set():
        st.button("Go on reading the log", type="tertiary", on_click=session.action(start))
    return None, not job.ended.is_set()
