"""The job in which a run reads the whole log. Improve and Ship share it."""

import streamlit as st

from core.discovery.findings import Findings
from core.jobs.interface import tasks
from core.jobs.worker import Job
from core.workspace.messages import MessageLog
from core.workspace.runs import Run

from . import session, waiting


def findings(messages: MessageLog, run: Run) -> tuple[Findings | None, bool]:
    """Return what the run finds in the log, and whether that is still being worked out."""
    if not (size := messages.size()).distinct:
        return None, False
    jobs, project, model = session.jobs(), messages.project, run.model
    slot, version = ("discover", project.id), (model, size)

    def start() -> Job[Findings]:
        return jobs.start(slot, version, project.device(), tasks.discover, model, messages)

    job = jobs.find(slot, version) or start()
    if waiting.finished(job):
        return job.result(), False
    if job.ended.is_set():
        st.button("Go on reading the log", type="tertiary", on_click=session.action(start))
    return None, not job.ended.is_set()
